"""Grid levels: a map, its tiles and its weather."""

from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from tui_explorer.errors import ExplorerError
from tui_explorer.world import tiles
from tui_explorer.world.grid_rules import STEPS, GridRules
from tui_explorer.world.level import Level, Spec
from tui_explorer.world.model import Chance, Ints, Reward
from tui_explorer.world.tiles import Tile, TileSpec

ARROWS = "↑→↓←"
Cell = tuple[int, int]


class GridSpec(Spec, frozen=True, kw_only=True):
    step_reward: Reward = -1.0
    slip: Chance = 0.0
    wind: list[Annotated[int, Meta(ge=0, le=1000)]] = []
    map: str
    tiles: dict[str, TileSpec] = {}


class GridLevel(Level):
    """A state is a cell together with what the robot holds: one bit for each gem, and one for the key."""

    spec: GridSpec

    def __init__(self, level_id: str, spec: GridSpec, draft_limit: int | None = None) -> None:
        """A draft need not be winnable yet, and has this lower limit on its states."""
        changes = tiles.match_case(spec.tiles, spec.map)
        self.tiles = tiles.resolve(changes, spec.step_reward)
        self.rows = tiles.read_map(spec.map, self.tiles)
        self.height, self.width = len(self.rows), len(self.rows[0])
        self._rules = GridRules(self.rows, self.tiles, spec.step_reward, spec.wind)
        if draft_limit and (states := len(self._rules.positions) * self._rules.layers) > draft_limit:
            problem = f"the editor's limit is {draft_limit:,} states, and this has {states:,}"
            raise ExplorerError(problem, "Use a smaller map or fewer gems, or edit the file.")
        model, self._places = self._rules.compile(spec.slip, spec.max_moves)
        self.goals, self.symbols = self._rules.goals, frozenset("".join(self.rows))
        self.pickups = self._rules.gems + bool(self._rules.key_bit)
        tidy = msgspec.structs.replace(spec, map="\n".join(self.rows) + "\n", tiles=changes)
        super().__init__(level_id, tidy, model)
        if not draft_limit:
            self._check_goal()

    def check_winnable(self) -> None:
        self._check_goal()
        super().check_winnable()

    def _check_goal(self) -> None:
        if not self.goals:
            raise ExplorerError("there is no goal", "Put a G on the map.", "map")
        if not self.model.has_goal:
            row, column = self.first_goal
            cure = "Open a way to it: check the walls, pits, doors and wind."
            raise ExplorerError("the goal cannot be reached", cure, f"map row {row}, column {column}")

    @cached_property
    def first_goal(self) -> Cell:
        return divmod(min(map("".join(self.rows).index, self.goals)), self.width)

    def tile(self, cell: Cell) -> Tile:
        return self.tiles[self.rows[cell[0]][cell[1]]]

    def cell(self, state: int) -> Cell:
        row, column = self.cells[state].tolist()
        return row, column

    @cached_property
    def cells(self) -> Ints:
        """Every state's row and column."""
        return self._rules.positions[self._places % len(self._rules.positions)]

    def held(self, state: int) -> int:
        return int(self._places[state]) // len(self._rules.positions)

    def is_gone(self, cell: Cell, held: int) -> bool:
        """Whether this gem or key has been picked up, or this door is open."""
        if self.tile(cell).effect == "door":
            return bool(held & self._rules.key_bit)
        index = self._rules.index[cell]
        return bool(index >= 0 and held & self._rules.pickup[index])

    def route(self, state: int, direction: int) -> tuple[Cell | None, Cell]:
        """The neighbour that a move heads for, if it is on the map, and the cell that the move lands on."""
        here, rules = self.cell(state), self._rules
        row, column = (STEPS[direction] + here).tolist()
        landed = rules.destinations(rules.index[here][None], bool(self.held(state) & rules.key_bit))[
            0, direction
        ]
        on_map = 0 <= row < self.height and 0 <= column < self.width
        return (row, column) if on_map else None, tuple(rules.positions[landed].tolist())

    def facts(self) -> dict[str, np.ndarray]:
        """What a person would notice about each state, by name."""
        rules, symbols = self._rules, np.array(self.rows).view("U1").reshape(self.height, -1)
        held, cell = np.divmod(self._places, len(rules.positions))
        has_key = (held & rules.key_bit) > 0
        landed = np.where(has_key[:, None], rules.destinations(cell, True), rules.destinations(cell, False))
        worse = [
            s
            for s, tile in self.tiles.items()
            if s not in self.goals and (tile.ends or tile.reward < self.spec.step_reward)
        ]
        is_bad = np.isin(symbols, worse)[tuple(rules.positions.T)]
        facts: dict[str, np.ndarray] = {"row": self.cells[:, 0], "column": self.cells[:, 1]}
        facts |= {f"wall {name}": landed[:, way] == cell for way, name in enumerate(self.model.actions)}
        facts |= {f"danger {name}": is_bad[landed[:, way]] for way, name in enumerate(self.model.actions)}
        return (
            facts
            | {"has key": has_key}
            | {f"has gem {gem + 1}": held >> gem & 1 for gem in range(rules.gems)}
        )

    def states_in(self, rows: slice, columns: slice, held: int) -> Ints:
        """The state of each cell in a part of the map, or -1 where the robot can never be."""
        index = self._rules.index[rows, columns]
        places = held * len(self._rules.positions) + index
        states = np.searchsorted(self._places, places).clip(max=len(self._places) - 1)
        return np.where((index >= 0) & (self._places[states] == places), states, -1)

    def state_name(self, state: int) -> str:
        row, column = self.cell(state)
        if not (held := self.held(state)):
            return f"{row},{column}"
        key = "K" if held & self._rules.key_bit else ""
        gems = "".join("$" if held >> gem & 1 else "-" for gem in range(self._rules.gems))
        return f"{row},{column}+{key}{gems}"

    def state_names(self, states: Ints) -> list[str]:
        if self._rules.layers > 1:
            return super().state_names(states)
        return [f"{row},{column}" for row, column in self.cells[states].tolist()]

    def action_symbol(self, action: int) -> str:
        return ARROWS[action]
