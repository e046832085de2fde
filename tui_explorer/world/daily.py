"""The map of the day.

It must be the same everywhere, so it uses only whole numbers and Random.random, which Python never changes.
"""

import random
from datetime import UTC, date, datetime
from typing import NamedTuple

import msgspec
import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.world.game import Game
from tui_explorer.world.grid import Cell, GridLevel, GridSpec
from tui_explorer.world.tiles import TileSpec

HEIGHT, WIDTH, MAX_MOVES = 5, 7, 35
ROUTE_LENGTHS = range(9, 19)
TILES = {"G": TileSpec(reward=30.0), "C": TileSpec("trapdoor", -5.0)}


class Kind(NamedTuple):
    name: str
    clue: str
    walls: int
    twist: str = ""  # the tiles to scatter
    slip: float = 0.0
    is_windy: bool = False


KINDS = (  # from Monday
    Kind("Maze", "Walls are in the way, and you find them by bumping.", 10),
    Kind("Swamp", "Mud is costly. Wade through it, or go round?", 5, "~" * 8),
    Kind("Treasure", "There are gems, but is each worth the walk?", 7, "$$$"),
    Kind("Locked door", "The goal is behind a door, and the key is somewhere.", 3, "KD"),
    Kind("Trapdoors", "A trapdoor sends you back to the start.", 6, "CCCC"),
    Kind("Gale", "In some columns the wind blows you upwards.", 6, is_windy=True),
    Kind("Ice", "You will slip, but on the same turns in every attempt.", 8, slip=0.2),
)


class Puzzle(NamedTuple):
    day: date
    kind: Kind
    level: GridLevel
    seed: int  # of every attempt
    best: float  # the highest score that those dice allow


def today() -> date:
    return datetime.now(UTC).date()


def puzzle_for(day: date) -> Puzzle:
    """Draws maps until one needs a detour, and has a twist that matters."""
    kind, dice = KINDS[day.weekday()], random.Random(day.toordinal())
    while True:
        (spec, distance), seed = _draw(kind, dice), int(dice.random() * 10_000)
        spec = msgspec.structs.replace(spec, name=f"Daily {day}: {kind.name}", description=kind.clue)
        try:
            level = GridLevel(f"daily-{day}", spec)
        except ExplorerError:  # the goal is walled off
            continue
        best, route = best_game(level, seed)
        is_worthy = best > 0 and len(route) in ROUTE_LENGTHS and len(route) >= distance + 2
        if not is_worthy:
            continue
        plain_best, plain_route = best_game(_without_twist(spec, kind), seed)
        if kind.slip:  # a slip that is foreseen costs nothing, but it does change the moves
            plain_best = Game(level, seed, plain_route).score
        if best != plain_best:
            return Puzzle(day, kind, level, seed, best)


def _draw(kind: Kind, dice: random.Random) -> tuple[GridSpec, int]:
    """A map, and how far its goal is from its start as a rook walks."""

    def below(count: int) -> int:
        return int(dice.random() * count)

    start, goal = (below(HEIGHT), below(2)), (below(HEIGHT), WIDTH - 1 - below(2))
    placed: dict[Cell, str] = {start: "S", goal: "G"}
    if "D" in kind.twist:
        column = 3 + below(2)
        placed |= {(row, column): "#" for row in range(HEIGHT)} | {(below(HEIGHT), column): "D"}
    free = [(row, column) for row in range(HEIGHT) for column in range(WIDTH) if (row, column) not in placed]
    for symbol in "#" * kind.walls + kind.twist.replace("D", ""):
        placed[free.pop(below(len(free)))] = symbol
    across, down = (1 - 2 * below(2) for _ in range(2))  # so that the goal may be on any side
    rows = [
        "".join(placed.get((row, column), ".") for column in range(WIDTH))[::across] for row in range(HEIGHT)
    ]
    spec = GridSpec(
        map="\n".join(rows[::down]),
        max_moves=MAX_MOVES,
        slip=kind.slip,
        wind=[below(2) for _ in range(WIDTH)] if kind.is_windy else [],
        tiles={symbol: tile for symbol, tile in TILES.items() if symbol in placed.values()},
    )
    return spec, abs(start[0] - goal[0]) + abs(start[1] - goal[1])


def _without_twist(spec: GridSpec, kind: Kind) -> GridLevel:
    has_weather = kind.slip or kind.is_windy
    removed = kind.twist if kind.twist or has_weather else "#"
    rows = "".join("." if symbol in removed else symbol for symbol in spec.map)
    return GridLevel("plain", msgspec.structs.replace(spec, map=rows, slip=0.0, wind=[]))


def best_game(level: GridLevel, seed: int) -> tuple[float, list[int]]:
    """The best score and its moves, for a player who knows every roll of the dice. The level has one start."""
    model, world, dice = level.model, level.model.outcomes, random.Random(seed).random
    first = world.first[:-1].reshape(model.states, -1)[model.playable]
    odds = world.until[: world.first[np.flatnonzero(world.first)[0]]]  # on a grid, every move has the same
    dice()  # for the start
    turns = [first + int((odds <= dice()).sum()) for _ in range(model.max_moves)]
    values, plans = np.zeros(model.states), []
    for entries in reversed(turns):
        worth = world.reward[entries] + values[world.next_state[entries]]
        values[model.playable] = worth.max(axis=1)
        plans.append(worth.argmax(axis=1))
    row_of, game = np.cumsum(model.playable) - 1, Game(level, seed)
    game.play_out(lambda game: int(plans.pop()[row_of[game.state]]))
    return game.score, game.actions
