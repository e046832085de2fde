"""A grid that is being edited."""

from itertools import islice
from string import ascii_uppercase
from typing import Any

import msgspec

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.world.grid import Cell, GridLevel, GridSpec
from tui_explorer.world.tiles import TileSpec, resolve

EDITOR_STATES = 50_000  # every edit compiles the level, and must do so between two keys
UNDO_STEPS = 500
STEP_REWARDS = (-10, -5, -2, -1, -0.5, -0.2, -0.1, -0.04, -0.02, -0.01, 0, 0.01, 0.1, 1)
GHOST = TileSpec(effect="ghost", chase=0.6)
SLIPS = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 2 / 3, 0.8, 1)


class Draft:
    """It may lack a way to the goal for a while, but it always has a start."""

    def __init__(self, level: GridLevel, most_states: int) -> None:
        self._most_states = most_states
        self.level = self._compile(level.id, level.spec)
        self.saved = self.level.spec
        self._undo: list[GridSpec] = []
        self._redo: list[GridSpec] = []

    @property
    def is_saved(self) -> bool:
        return self.level.spec == self.saved

    def _compile(self, level_id: str, spec: GridSpec) -> GridLevel:
        level = GridLevel(level_id, spec, draft_limit=min(self._most_states, EDITOR_STATES))
        level.check_fits(self._most_states)
        # No built-in letter is a ghost, so a spare one waits among the tiles. Painting it adds it to the file.
        if all(tile.effect != "ghost" for tile in level.tiles.values()):
            free = (each for each in "MWYZ" + ascii_uppercase if {each, each.lower()}.isdisjoint(level.tiles))
            level.tiles |= {each: resolve({each: GHOST}, 0)[each] for each in islice(free, 1)}
        return level

    def change(self, merge: bool = False, **keys: Any) -> None:
        """With `merge`, it is undone together with the change before."""
        before = self.level.spec
        self.level = self._compile(self.level.id, forms.convert(msgspec.to_builtins(before) | keys, GridSpec))
        if self.level.spec != before:
            self._undo = self._undo if merge and self._undo else [*self._undo[-UNDO_STEPS:], before]
            self._redo = []

    def paint(self, cell: Cell, symbol: str, merge: bool = False) -> None:
        """Painting a start moves the start, unless the map has several."""
        rows, (row, column) = list(self.level.rows), cell
        starts = self.level.spec.map.count("S")
        if rows[row][column] == "S" != symbol and starts == 1:
            raise ExplorerError("That is the start", "Paint S somewhere else first.")
        if symbol == "S" and starts == 1:
            rows = [line.replace("S", ".") for line in rows]
        rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
        self.change(merge, map="\n".join(rows), tiles=self.tiles_with({symbol: {}}))

    def tiles_with(self, changes: dict[str, dict[str, Any]]) -> dict[str, Any]:
        """The file's [tiles] tables, with these keys changed."""
        tables: dict[str, Any] = msgspec.to_builtins(self.level.spec.tiles)
        for symbol, keys in changes.items():
            spare = msgspec.to_builtins(GHOST) if self.level.tiles[symbol].effect == "ghost" else {}
            if table := tables.get(symbol, spare) | keys:
                tables[symbol] = table
        return tables

    def resized(self, height: int, width: int) -> dict[str, Any]:
        """The keys for a map that is cut, or padded with floor, at the bottom and the right."""
        rows, wind = [*self.level.rows, *[""] * height][:height], self.level.spec.wind
        padded = "\n".join(row.ljust(width, ".")[:width] for row in rows)
        return {"map": padded, "wind": wind and [*wind, *[0] * width][:width]}

    def nudge(self, key: str, way: int) -> None:
        """Go to the next usual step_reward or slip."""
        now, ladder = getattr(self.level.spec, key), SLIPS if key == "slip" else STEP_REWARDS
        self.change(False, **{key: next((rung for rung in ladder[::way] if (rung - now) * way > 1e-9), now)})

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, source: list[GridSpec], sink: list[GridSpec]) -> None:
        if source:
            sink.append(self.level.spec)
            self.level = self._compile(self.level.id, source.pop())
