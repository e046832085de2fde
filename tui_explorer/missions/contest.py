"""The contest: a duel on a map that is made to order, or on any grid."""

import random

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.missions.catalogue import check_playable
from tui_explorer.missions.kinds.duel import Duel, DuelSpec
from tui_explorer.missions.mission import Mission
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level
from tui_explorer.world.options import Options
from tui_explorer.world.tiles import TileSpec

GROUNDS = ("cave", "maze", "ice", "ghosts")
# From zeros, a rival makes the most of a short life.
ON_FIRM_GROUND, WITH_LUCK = Options(alpha=1.0, epsilon=0.0), Options(alpha=0.3, alpha_end=0.05, epsilon=0.1)


def contest_map(ground: str, number: int) -> GridLevel:
    if ground == "ghosts":
        return _haunted(number)
    spec = generate("lake" if ground == "ice" else ground, 7, number)
    rows = [list(row) for row in spec.map.split()]
    floor = [(row, column) for row in rows for column, symbol in enumerate(row) if symbol == "."]
    dice = random.Random(number)
    floor.sort(key=lambda _: dice.random())
    for row, column in floor[: {"cave": len(floor) // 4, "ice": 2}.get(ground, 0)]:
        row[column] = "H" if ground == "ice" else "~"
    made = replace(
        spec,
        name=f"{ground.title()} {number}",
        map="\n".join(map("".join, rows)),
        step_reward=-1.0,
        max_moves=80,
        tiles={"G": TileSpec(reward=40.0), "H": TileSpec("hole", -30.0)},
        training=WITH_LUCK if ground == "ice" else ON_FIRM_GROUND,
    )
    try:
        return GridLevel(f"{ground}-{number}", made)
    except ExplorerError:  # the holes have cut the goal off
        return contest_map(ground, number + 10**6)


def _haunted(number: int) -> GridLevel:
    """Blocks to run round, and two ghosts somewhere on the far side."""
    dice = random.Random(number)
    blocks = (".#.#.#.", ".##.##.", ".#.###.", ".###.#.")[int(4 * dice.random())]
    rows = [list("S......"), list(blocks), list("......G")]
    floor = [(row, column) for row in rows for column in range(3, 7) if row[column] == "."]
    for row, column in sorted(floor, key=lambda _: dice.random())[:2]:
        row[column] = "M"
    tiles = {"G": TileSpec(reward=40.0), "M": TileSpec(reward=-30.0, effect="ghost", chase=0.9)}
    spec = GridSpec(
        name=f"Ghosts {number}",
        map="\n".join(map("".join, rows)),
        max_moves=60,
        tiles=tiles,
        training=WITH_LUCK,
    )
    return GridLevel(f"ghosts-{number}", spec)


def contest_on(level: Level) -> Mission[DuelSpec]:
    if not isinstance(grid := level, GridLevel):
        raise ExplorerError("contests are played on grids", "Use a level with a map.")
    check_playable(grid)
    cells = sum(len(row) - row.count("#") for row in grid.rows)
    spec = DuelSpec(
        kind="duel",
        title=grid.name,
        chapter="Contest",
        brief="Explore the map, and then play one game that counts, with the same dice as five rivals.",
        hints=["Practice games cost nothing: use them to find the goal, and what to avoid."],
        stars=[2, 4, 5],
        level=grid.id,
        moves=200 if grid.ghosts else min(-(-2 * cells // 10) * 10, 400),
        fog=not grid.ghosts,
    )
    return Mission("contest", spec, grid, Duel)
