"""The rules of a grid, worked out for every state at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tui_explorer.errors import ExplorerError, located
from tui_explorer.world.model import (
    FAILS,
    GOES_ON,
    SUCCEEDS,
    Flags,
    Floats,
    Ints,
    Model,
    Outcomes,
    check_size,
    distances,
    repeated,
)
from tui_explorer.world.tiles import Tile, read_cell

ACTIONS = ("up", "right", "down", "left")
STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])
TOO_LARGE = "Use a smaller map, or fewer gems: each gem, and the key, doubles the states."


class Landings(NamedTuple):
    """What comes of really going each way from each place. Every array is places × directions."""

    place: Ints
    reward: Floats
    ending: Ints
    restarts: Flags


class GridRules:
    """Cells are the tiles that are not walls. A place is held * len(cells) + cell."""

    def __init__(
        self,
        rows: Sequence[str],
        tiles: Mapping[str, Tile],
        step_reward: float,
        wind: Sequence[int],
        bump_reward: float | None,
        last_gem_reward: float | None,
    ) -> None:
        symbols = np.array(rows).view("U1").reshape(len(rows), -1)
        is_open = ~np.isin(symbols, [symbol for symbol, tile in tiles.items() if tile.effect == "wall"])
        check_size(int(is_open.sum()), 0, TOO_LARGE)
        if wind and len(wind) != symbols.shape[1]:
            problem = f"there are {len(wind)} numbers for {symbols.shape[1]} columns"
            raise ExplorerError(problem, "Give one number for each column.", "wind")
        self.wind = np.array(wind or [0] * symbols.shape[1])
        self.step_reward, self.bump_reward, self.last_gem_reward = step_reward, bump_reward, last_gem_reward
        self.positions = np.argwhere(is_open)
        self.index = np.full(symbols.shape, -1)
        self.index[is_open] = np.arange(len(self.positions))

        self._symbols = symbols[is_open]
        used, self._tile_of = np.unique(self._symbols, return_inverse=True)
        self._tiles = {str(symbol): tiles[symbol] for symbol in used}
        self.starts = np.flatnonzero(self._symbols == "S")
        self.goals = self._choose_goals()
        self.gems = int(self._has("collect").sum())
        has_key = bool(self._has("key").any())
        self.key_bit = has_key << self.gems
        self.layers = 1 << (self.gems + has_key)
        check_size(len(self.positions) * self.layers, 0, TOO_LARGE)
        self.pickup = np.where(self._has("key"), self.key_bit, 0)
        self.pickup[self._has("collect")] = 1 << np.arange(self.gems)

        self._after_leaving = np.arange(len(self.positions))
        for symbol, tile in self._tiles.items():
            if tile.effect == "jump":
                with located(f"tiles, {symbol}, to"):
                    row, column = read_cell(tile.to, rows)
                    if tiles[rows[row][column]].effect not in ("none", "exit", "jump"):
                        raise ExplorerError(
                            f"a jump cannot land on the {tiles[rows[row][column]].name}", "Choose floor."
                        )
                self._after_leaving[self._symbols == symbol] = self.index[row, column]

        # With a border of walls round the map, its edge needs no rule of its own.
        locked = np.where(self._has("door")[self.index], -1, self.index)
        self._passable = [np.pad(index, 1, constant_values=-1) for index in (locked, self.index)]
        self._rows, self._columns = (self.positions + 1).T

    def _has(self, *effects: str) -> Flags:
        return np.array([tile.effect in effects for tile in self._tiles.values()], bool)[self._tile_of]

    def _choose_goals(self) -> frozenset[str]:
        """The endings that count as a success: G and any that pays, or else the best that is not a pit."""
        if not len(self.starts):
            raise ExplorerError("there is no start", "Put an S on the map.", "map")
        if self._tiles["S"].effect != "none":
            raise ExplorerError("the start cannot have an effect", "Use another letter for it.", "tiles, S")
        endings = {symbol: tile.reward for symbol, tile in self._tiles.items() if tile.ends}
        goals = {symbol for symbol, reward in endings.items() if symbol == "G" or reward > 0}
        others = {symbol: reward for symbol, reward in endings.items() if symbol not in "XH"}
        return frozenset(goals or sorted(others, key=others.__getitem__)[-1:])

    def destinations(self, cells: Ints, has_key: bool) -> Ints:
        """Where each direction leads from these cells: one step, then the wind of the column left."""
        passable = self._passable[has_key]

        def step(start: Ints, by: Ints) -> Ints:
            ahead = passable[self._rows[start] + by[..., 0], self._columns[start] + by[..., 1]]
            return np.where(ahead < 0, start, ahead)

        reached, gust = step(cells[:, None], STEPS), self.wind[self.positions[cells, 1], None]
        for push in range(min(gust.max(), len(self.index))):
            reached = np.where(gust > push, step(reached, STEPS[0]), reached)
        return reached

    def ghost_steps(self) -> Ints:
        """Cells × directions: the neighbour that a ghost may step to, or -1. It feels no wind."""
        ahead = self._passable[False][self._rows[:, None] + STEPS[:, 0], self._columns[:, None] + STEPS[:, 1]]
        return np.where(self._has("end", "exit", "restart")[ahead], -1, ahead)

    def _landings(self) -> Landings:
        cells = len(self.positions)
        held, cell = (part[:, None] for part in np.divmod(np.arange(cells * self.layers), cells))
        target = self.destinations(np.arange(cells), False)[cell[:, 0]]
        if self.key_bit:
            unlocked = self.destinations(np.arange(cells), True)[cell[:, 0]]
            target = np.where(held & self.key_bit, unlocked, target)

        pays = np.array([tile.reward for tile in self._tiles.values()])[self._tile_of]
        result = np.where(np.isin(self._symbols, list(self.goals)), SUCCEEDS, FAILS).astype(np.uint8)
        is_exit, pays_later = self._has("exit"), self._has("exit", "jump")
        spent = (held & self.pickup[target]) > 0
        reward = np.where(spent | pays_later[target], self.step_reward, pays[target])
        ending = np.where(self._has("end"), result, GOES_ON)[target]

        if self.bump_reward is not None:
            ahead = self._rows[cell] + STEPS[:, 0], self._columns[cell] + STEPS[:, 1]
            locked, unlocked = (passable[ahead] < 0 for passable in self._passable)
            reward = np.where(np.where(held & self.key_bit, unlocked, locked), self.bump_reward, reward)

        # From an exit, every move pays the tile and ends the game. From a jump, it pays and goes on elsewhere.
        leaving = pays_later[cell]
        target = np.where(leaving, self._after_leaving[cell], target)
        reward = np.where(leaving, pays[cell], reward)
        ending = np.where(leaving, np.where(is_exit, result, GOES_ON)[cell], ending)

        restarts = self._has("restart")[target]
        place = (held | self.pickup[target]) * cells + np.where(restarts, self.starts[0], target)
        if self.last_gem_reward is not None:
            clears = self._is_cleared(place)
            reward, ending = reward + clears * self.last_gem_reward, np.where(clears, SUCCEEDS, ending)
        return Landings(place, reward, ending, restarts)

    def _is_cleared(self, places: Ints) -> Flags:
        """Whether every gem is held, where that ends the game."""
        every = (1 << self.gems) - 1
        has_all = (places // len(self.positions) & every) == every
        return np.asarray(has_all & (self.last_gem_reward is not None and self.gems > 0))

    def _is_over(self, places: Ints) -> Flags:
        return np.asarray(self._has("end")[places % len(self.positions)] | self._is_cleared(places))

    def _distances(self, landings: Landings) -> Ints:
        stuck = self._is_over(places := np.arange(len(landings.place)))
        leads = np.where(stuck[:, None], places[:, None], landings.place)
        counts, successors = np.full(len(places), 4), leads.ravel()
        if len(self.starts) > 1:  # a restart reaches every start, not only the first
            restarts = (landings.restarts & ~stuck[:, None]).ravel()
            source, successors = self._over_starts(successors, restarts)
            counts = np.bincount(source // 4)
        return distances(np.concatenate([[0], np.cumsum(counts)]), successors, self.starts)

    def _over_starts(self, place: Ints, restarts: Flags) -> tuple[Ints, Ints]:
        """Repeat each restart once for each start. Returns every new entry's old index, and its place."""
        copies = np.where(restarts, len(self.starts), 1)
        check_size(0, int(copies.sum()), "Use fewer starts or fewer cliffs.")
        source, copy = repeated(copies)
        return source, place[source] + self.starts[copy] - self.starts[0]

    def compile(self, slip: float, slip_to: str, max_moves: int | None) -> tuple[Model, Ints]:
        """The model over the places that the robot can reach, and the place of each of its states."""
        landings = self._landings()
        distance = self._distances(landings)
        places = np.flatnonzero(distance >= 0)
        moving = ~self._is_over(places)

        # The intended direction comes first, so that equal dice give equal slips in every state.
        astray = (-1, 1) if slip_to == "sides" else (-1, 1, 2)
        turns = {0: 1 - slip} | dict.fromkeys(astray, slip / len(astray))
        turns = {turn: odds for turn, odds in turns.items() if odds > 0}
        direction = (np.arange(4)[:, None] + np.array(list(turns), int)).ravel() % 4
        chosen = np.ix_(places[moving], direction)
        place, restarts = landings.place[chosen].ravel(), landings.restarts[chosen].ravel()
        reward, ending = landings.reward[chosen].ravel(), landings.ending[chosen].ravel()
        probability = np.tile(list(turns.values()), int(moving.sum()) * 4)
        taken = np.tile(direction.astype(np.uint16), int(moving.sum()))
        counts = np.repeat(moving * len(turns), 4)
        if len(self.starts) > 1:
            source, place = self._over_starts(place, restarts)
            probability = np.where(restarts, probability / len(self.starts), probability)[source]
            reward, ending, taken = reward[source], ending[source], taken[source]
            counts[counts > 0] = np.bincount(source // len(turns))

        state_of = (np.cumsum(distance >= 0) - 1).astype(np.uint32)
        repeatable = [
            tile.reward for tile in self._tiles.values() if tile.effect in ("none", "restart", "door", "jump")
        ]
        has_jumps = self._has("jump").any()
        if self.layers > 1 or has_jumps:
            repeatable.append(self.step_reward)
        if self.bump_reward is not None:
            repeatable.append(self.bump_reward)
        is_one_way = (
            bool(self.wind.any() or has_jumps) or len(self.starts) > 1
        )  # or else moves can be taken back
        tours = 4 + self.layers.bit_length() - 1  # one more trip over the map for each thing to fetch
        model = Model(
            Outcomes.pack(counts, probability, state_of[place], reward, ending, taken),
            ACTIONS,
            state_of[self.starts],
            max_moves or -(-len(self.positions) * tours // 100) * 100,
            depth=int(distance.max()),
            best_repeatable_reward=max(repeatable),
            collectable=sum(max(self._tiles[symbol].reward, 0) for symbol in self._symbols[self.pickup > 0]),
            may_trap=is_one_way or not ending.any(),
        )
        return model, places
