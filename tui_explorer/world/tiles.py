"""The tiles of a grid, and reading a map of them."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.text import plain
from tui_explorer.world.model import Chance, Reward

Effect = Literal["none", "end", "exit", "restart", "collect", "wall", "key", "door", "ghost", "jump"]
GHOST_REWARD = -10.0


class TileSpec(Struct, frozen=True, omit_defaults=True):
    """A [tiles.X] table."""

    name: str | None = None
    reward: Reward | None = None
    effect: Effect | None = None
    chase: Chance | None = None
    to: str | None = None


class Tile(NamedTuple):
    name: str
    reward: float
    effect: Effect
    chase: float = 0.0  # a ghost's chance of stepping towards the robot
    to: str = ""  # where a jump lands

    @property
    def ends(self) -> bool:
        return self.effect in ("end", "exit")

    @property
    def pays_on_leaving(self) -> bool:
        return self.effect in ("exit", "jump")


BUILT_IN = {
    ".": TileSpec("floor"),
    "F": TileSpec("floor"),
    "S": TileSpec("start"),
    "#": TileSpec("wall", effect="wall"),
    "G": TileSpec("goal", 10, "end"),
    "X": TileSpec("pit", -10, "end"),
    "H": TileSpec("pit", -10, "end"),
    "C": TileSpec("cliff", -100, "restart"),
    "~": TileSpec("mud", -5),
    "$": TileSpec("gem", 5, "collect"),
    "K": TileSpec("key", effect="key"),
    "D": TileSpec("door", effect="door"),
}
NAME_OF_EFFECT = {"none": "tile", "end": "ending", "restart": "trap", "collect": "prize"}


def match_case(changes: Mapping[str, TileSpec], text: str) -> dict[str, TileSpec]:
    """Key each [tiles.X] table by the tile that it means: `g` is `G`, unless it defines a tile of its own."""
    matched: dict[str, TileSpec] = {}
    for typed, change in changes.items():
        if len(typed) != 1 or typed.isspace() or plain(typed) != typed:
            raise ExplorerError(
                "a tile is one visible character", "Write it as [tiles.A].", f"tiles, {typed}"
            )
        other = typed.swapcase()
        apart = other in changes or (typed in text and other in text)
        symbol = (
            other if not apart and (other in BUILT_IN or (other in text and typed not in BUILT_IN)) else typed
        )
        matched[symbol] = change
    return dict(sorted(matched.items()))


def resolve(changes: Mapping[str, TileSpec], step_reward: float) -> dict[str, Tile]:
    """The built-in tiles with a level's own changes laid over them."""
    tiles = {}
    for symbol in BUILT_IN | dict(changes):
        base, change = BUILT_IN.get(symbol, TileSpec()), changes.get(symbol, TileSpec())
        effect = change.effect or base.effect or "none"
        if change.chase is not None and effect != "ghost":
            cure = 'Add effect = "ghost", or take chase out.'
            raise ExplorerError("only a ghost can chase", cure, f"tiles, {symbol}")
        if (change.to is None) == (effect == "jump"):
            cure = 'A jump has both effect = "jump" and a cell, such as to = "4,1".'
            raise ExplorerError("only half of a jump is here", cure, f"tiles, {symbol}")
        if effect == "ghost":
            base = TileSpec(reward=GHOST_REWARD)
        reward = next(each for each in (change.reward, base.reward, step_reward) if each is not None)
        name = change.name or base.name or NAME_OF_EFFECT.get(effect, effect)
        tiles[symbol] = Tile(
            plain(name, limit=16), float(reward), effect, change.chase or 0.0, change.to or ""
        )
    return tiles


def read_cell(typed: str, rows: Sequence[str]) -> tuple[int, int]:
    if not (match := re.fullmatch(r"[\s(]*(\d{1,9})\s*,\s*(\d{1,9})[\s)]*", typed)):
        raise ExplorerError(f"'{typed}' is not a cell", "Write row,column, counted from 0.")
    row, column = int(match[1]), int(match[2])
    if row >= len(rows) or column >= len(rows[row]):
        raise ExplorerError(
            f"{typed} is off the map", f"It has {len(rows)} rows of {len(rows[0])}, counted from 0."
        )
    return row, column


def read_map(text: str, tiles: Mapping[str, Tile]) -> list[str]:
    """The map's rows, without indentation, blank lines or spaces between the tiles."""
    rows = [line.strip() for line in text.splitlines() if line.strip()]
    if not rows:
        raise ExplorerError("the map is empty", "Draw rows of tiles, such as S..G.", "map")
    if all(len(token) == 1 for row in rows for token in row.split()):
        rows = ["".join(row.split()) for row in rows]
    recased = {
        other: symbol for symbol in tiles if len(other := symbol.swapcase()) == 1 and other not in tiles
    }
    table = str.maketrans(recased)
    rows = [row.translate(table) for row in rows]
    for index, row in enumerate(rows):
        if unknown := set(row).difference(tiles):
            column = min(map(row.index, unknown))
            cure = f"Use one of {' '.join(tiles)} or define it in a [tiles] table of a .toml level."
            raise ExplorerError(f"unknown tile {row[column]!r}", cure, f"map row {index}, column {column}")
        if len(row) != len(rows[0]):
            problem = f"this row has {len(row)} tiles, but row 0 has {len(rows[0])}"
            raise ExplorerError(problem, "Make all rows the same length.", f"map row {index}")
    return rows
