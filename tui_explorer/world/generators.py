"""Seeded levels that always have a way to the goal."""

import math
import random
from collections.abc import Callable

import numpy as np

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.world.grid import GridSpec
from tui_explorer.world.model import MAX_STATES, Flags, distances
from tui_explorer.world.tiles import TileSpec

MIN_SIZE, MAX_SIZE = 4, math.isqrt(MAX_STATES)


def generate(kind: str, size: int, seed: int) -> GridSpec:
    if kind not in GENERATORS:
        raise ExplorerError(f"unknown kind '{kind}'", suggest(kind, GENERATORS))
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise ExplorerError(
            f"{size} is out of range", f"Give a number from {MIN_SIZE} to {MAX_SIZE}.", "size"
        )
    return GENERATORS[kind](size, random.Random(seed), f"{kind.title()} {size}, seed {seed}")


def _maze(size: int, dice: random.Random, name: str) -> GridSpec:
    """A depth-first walk over every second cell, which knocks down the walls that it crosses."""
    is_open = [[False] * size for _ in range(size)]
    is_open[0][0], path = True, [(0, 0)]
    while path:
        row, column = path[-1]
        around = ((row - 2, column), (row, column + 2), (row + 2, column), (row, column - 2))
        if fresh := [(r, c) for r, c in around if 0 <= r < size and 0 <= c < size and not is_open[r][c]]:
            r, c = fresh[int(dice.random() * len(fresh))]
            is_open[r][c] = is_open[(r + row) // 2][(c + column) // 2] = True
            path.append((r, c))
        else:
            path.pop()
    description = "One way through, and many dead ends to rule out."
    return GridSpec(name=name, description=description, map=_draw_walled(np.array(is_open)))


def _lake(size: int, dice: random.Random, name: str) -> GridSpec:
    """Holes anywhere but on a lane, wide enough that the best way is not a gamble against the clock."""
    ice, trail = _noise(size, dice) > 0.15, np.pad(_trail(size, dice), 1)
    ice |= trail[1:-1, 1:-1] | trail[1:-1, :-2] | trail[2:, 1:-1]
    if size >= 10:
        ice |= trail[1:-1, 2:] | trail[:-2, 1:-1]
    return GridSpec(
        name=name,
        description="Slippery ice with holes in it: keep your distance.",
        step_reward=0.0,
        slip=0.2,
        max_moves=max(400, 20 * size),
        map=_draw(ice, "H", (size - 1, size - 1)),
        tiles={"G": TileSpec(reward=1.0), "H": TileSpec("hole", 0.0)},
    )


def _cave(size: int, dice: random.Random, name: str) -> GridSpec:
    """Noise, smoothed by letting each cell follow the majority around it."""
    floor = _noise(size, dice) > 0.46
    for _ in range(3):
        around = np.lib.stride_tricks.sliding_window_view(np.pad(floor, 1, mode="edge"), (3, 3))
        floor = around.sum(axis=(2, 3)) >= 5
    description = "Wide chambers give many equally good routes."
    return GridSpec(name=name, description=description, map=_draw_walled(floor | _trail(size, dice)))


def _empty(size: int, dice: random.Random, name: str) -> GridSpec:
    return GridSpec(name=name, map=_draw(np.ones((size, size), bool), "#", (size - 1, size - 1)))


def _noise(size: int, dice: random.Random) -> np.ndarray:
    return np.array([dice.random() for _ in range(size * size)]).reshape(size, size)


def _trail(size: int, dice: random.Random) -> Flags:
    """A random staircase from corner to corner."""
    downs = np.array(sorted([0, 1] * (size - 1), key=lambda _: dice.random()))
    trail = np.zeros((size, size), bool)
    trail[0, 0] = trail[np.cumsum(downs), np.cumsum(1 - downs)] = True
    return trail


def _draw_walled(floor: Flags) -> str:
    """The floor that the start can reach, with the goal at its far end."""
    index = np.pad(np.where(floor, np.arange(floor.size).reshape(floor.shape), 0), 1)
    around = np.stack([index[:-2, 1:-1], index[2:, 1:-1], index[1:-1, :-2], index[1:-1, 2:]], axis=-1)
    distance = distances(np.arange(floor.size + 1) * 4, around.ravel(), np.array([0])).reshape(floor.shape)
    return _draw(distance >= 0, "#", divmod(int(distance.argmax()), len(floor)))


def _draw(is_open: Flags, blocked: str, goal: tuple[int, int]) -> str:
    symbols = np.where(is_open, ".", blocked)
    symbols[0, 0], symbols[goal] = "S", "G"
    return "".join("".join(row) + "\n" for row in symbols.tolist())


GENERATORS: dict[str, Callable[[int, random.Random, str], GridSpec]] = {
    "maze": _maze,
    "lake": _lake,
    "cave": _cave,
    "empty": _empty,
}
