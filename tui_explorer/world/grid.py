"""Grid levels: a map, its tiles and its weather."""

import re
from functools import cached_property
from typing import Annotated, Literal, Protocol

import msgspec
import numpy as np
from msgspec import Meta

from tui_explorer.errors import ExplorerError
from tui_explorer.world import tiles
from tui_explorer.world.ghosts import Ghosts
from tui_explorer.world.grid_rules import STEPS, GridRules
from tui_explorer.world.level import Level, Spec
from tui_explorer.world.model import Chance, Ints, Model, Reward
from tui_explorer.world.tiles import Tile, TileSpec

ARROWS = "↑→↓←"
Cell = tuple[int, int]
DRAFT_OUTCOMES = 12  # for each state that a draft may have: as many as slipping makes


class Leading(Protocol):
    """A game's move, or a learner's update."""

    @property
    def next_state(self) -> int: ...


class GridSpec(Spec, frozen=True, kw_only=True):
    step_reward: Reward = -1.0
    bump_reward: Reward | None = None
    last_gem_reward: Reward | None = None
    slip: Chance = 0.0
    slip_to: Literal["sides", "any"] = "sides"
    wind: list[Annotated[int, Meta(ge=0, le=1000)]] = []
    map: str
    tiles: dict[str, TileSpec] = {}


class GridLevel(Level):
    """A state is a cell, what the robot holds (a bit for each gem, and for the key), and where any ghosts are."""

    spec: GridSpec

    def __init__(self, level_id: str, spec: GridSpec, draft_limit: int | None = None) -> None:
        """A draft need not be winnable yet, and has this lower limit on its states."""
        changes = tiles.match_case(spec.tiles, spec.map)
        self.tiles = tiles.resolve(changes, spec.step_reward)
        self.rows = tiles.read_map(spec.map, self.tiles)
        self.height, self.width = len(self.rows), len(self.rows[0])
        floor = Tile("floor", spec.step_reward, "none")
        self._ground = {
            symbol: floor if tile.effect == "ghost" and symbol != "S" else tile
            for symbol, tile in self.tiles.items()
        }
        self._rules = GridRules(
            self.rows, self._ground, spec.step_reward, spec.wind, spec.bump_reward, spec.last_gem_reward
        )
        if draft_limit:
            _check_draft(len(self._rules.positions) * self._rules.layers, draft_limit, "states")
        model, self._places = self._rules.compile(spec.slip, spec.slip_to, spec.max_moves)
        model = self._add_ghosts(model, draft_limit)
        self.goals, self.symbols = self._rules.goals, frozenset("".join(self.rows))
        self.pickups = self._rules.gems + bool(self._rules.key_bit)
        tidy = msgspec.structs.replace(spec, map="\n".join(self.rows) + "\n", tiles=changes)
        super().__init__(level_id, tidy, model)
        if not draft_limit:
            self._check_goal()

    def _add_ghosts(self, model: Model, draft_limit: int | None) -> Model:
        rules, text = self._rules, "".join(self.rows)
        starts = [
            (tile, int(rules.index.flat[found.start()]))
            for symbol, tile in self.tiles.items()
            if tile.effect == "ghost"
            for found in re.finditer(re.escape(symbol), text)
        ]
        self.ghosts: list[Tile] = []  # in the order of ghost_cells
        self._ghosts_at: Ints = np.zeros((model.states, 0), int)
        self._keys = self._places  # rising: formation, then what is held, then the cell
        if not starts:
            return model
        ghosts = Ghosts(starts, rules.ghost_steps())
        if draft_limit:
            _check_draft(model.states * ghosts.formation_count, draft_limit, "states")
            _check_draft(ghosts.most_outcomes(model), DRAFT_OUTCOMES * draft_limit, "outcomes")
        model, alone, self._ghosts_at = ghosts.compile(model, self._places % len(rules.positions))
        self.ghosts, self._places = ghosts.tiles, self._places[alone]
        formation = np.cumsum(np.diff(self._ghosts_at, axis=0, prepend=self._ghosts_at[:1]).any(axis=1))
        self._keys = formation * len(rules.positions) * rules.layers + self._places
        return model

    def check_winnable(self) -> None:
        self._check_goal()
        super().check_winnable()

    def _check_goal(self) -> None:
        if self.spec.last_gem_reward is not None and not self.goals and not self.model.has_goal:
            raise ExplorerError(
                "not every gem can be reached", "Put gems on the map, with a way to each.", "map"
            )
        if self.goals and not self.model.has_goal:
            row, column = self.first_goal
            cure = "Open a way to it: check the walls, pits, doors, wind and ghosts."
            raise ExplorerError("the goal cannot be reached", cure, f"map row {row}, column {column}")
        if not self.model.has_goal and any(self.tiles[symbol].ends for symbol in self.symbols):
            raise ExplorerError("there is no goal", "Put a G on the map.", "map")

    @cached_property
    def first_goal(self) -> Cell:
        return divmod(min(map("".join(self.rows).index, self.goals)), self.width)

    def tile(self, cell: Cell) -> Tile:
        """What the robot lands on there. Where a ghost starts, that is floor."""
        return self._ground[self.rows[cell[0]][cell[1]]]

    def cell(self, state: int) -> Cell:
        row, column = self.cells[state].tolist()
        return row, column

    @cached_property
    def cells(self) -> Ints:
        """Every state's row and column."""
        return self._rules.positions[self._places % len(self._rules.positions)]

    def held(self, state: int) -> int:
        return int(self._places[state]) // len(self._rules.positions)

    def ghost_cells(self, state: int) -> list[Cell]:
        return [(row, column) for row, column in self._rules.positions[self._ghosts_at[state]].tolist()]

    def was_caught(self, move: Leading) -> bool:
        return self.cell(move.next_state) in self.ghost_cells(move.next_state)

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
            for s, tile in self._ground.items()
            if s not in self.goals and (tile.ends or tile.reward < self.spec.step_reward)
        ]
        is_bad = np.isin(symbols, worse)[tuple(rules.positions.T)]
        facts: dict[str, np.ndarray] = {"row": self.cells[:, 0], "column": self.cells[:, 1]}
        facts |= {f"wall {name}": landed[:, way] == cell for way, name in enumerate(self.model.actions)}
        facts |= {f"danger {name}": is_bad[landed[:, way]] for way, name in enumerate(self.model.actions)}
        for ghost, cells in enumerate(self._ghosts_at.T, 1):
            down, right = (rules.positions[cells] - self.cells).T
            facts |= {f"ghost {ghost} rows down": down, f"ghost {ghost} columns right": right}
        if self.ghosts:
            gaps = rules.positions[landed][:, :, None] - rules.positions[self._ghosts_at][:, None]
            is_near = (np.abs(gaps).sum(axis=3) <= 1).any(axis=2)
            facts |= {f"ghost near {name}": is_near[:, way] for way, name in enumerate(self.model.actions)}
        return (
            facts
            | {"has key": has_key}
            | {f"has gem {gem + 1}": held >> gem & 1 for gem in range(rules.gems)}
        )

    def states_like(self, state: int, rows: slice, columns: slice) -> Ints:
        """The state of each cell with the same things held and the ghosts where they are, or -1 if there is none."""
        return self._layer(self._corner(state), rows, columns)

    def _corner(self, state: int) -> int:
        """The key that this state would have in the first cell."""
        key = int(self._keys[state])
        return key - key % len(self._rules.positions)

    def _layer(self, corner: int, rows: slice, columns: slice) -> Ints:
        index = self._rules.index[rows, columns]
        states = np.searchsorted(self._keys, corner + index).clip(max=len(self._keys) - 1)
        return np.where((index >= 0) & (self._keys[states] == corner + index), states, -1)

    def state_name(self, state: int) -> str:
        name = _named(self.cell(state))
        if held := self.held(state):
            key = "K" if held & self._rules.key_bit else ""
            gems = "".join("$" if held >> gem & 1 else "-" for gem in range(self._rules.gems))
            name += f"+{key}{gems}"
        return "/".join([name, *map(_named, self.ghost_cells(state))])

    def state_label(self, state: int) -> str:
        """Such as "2,1 key gem 2+4", or "2,1 vs 0,3" with a ghost at 0,3."""
        words, held = [_named(self.cell(state))], self.held(state)
        if held & self._rules.key_bit:
            words.append("key")
        if gems := [str(gem + 1) for gem in range(self._rules.gems) if held >> gem & 1]:
            words.append("gem" if self._rules.gems == 1 else f"gem {'+'.join(gems)}")
        if self.ghosts:
            words += ["vs", *map(_named, self.ghost_cells(state))]
        return " ".join(words)

    def state_names(self, states: Ints) -> list[str]:
        if self._rules.layers > 1 or self.ghosts:
            return super().state_names(states)
        return [f"{row},{column}" for row, column in self.cells[states].tolist()]

    def action_symbol(self, action: int) -> str:
        return ARROWS[action]


def _named(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def _check_draft(count: int, most: int, noun: str) -> None:
    if count > most:
        problem = f"the editor's limit is {most:,} {noun}, and this has {count:,}"
        raise ExplorerError(problem, "Use a smaller map, fewer gems or fewer ghosts, or edit the file.")
