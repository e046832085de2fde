"""Ghosts. Their turn is folded into each outcome of the robot's move, so the result is a plain Model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.world.model import (
    FAILS,
    GOES_ON,
    SUCCEEDS,
    Floats,
    Ints,
    Model,
    Outcomes,
    check_size,
    distances,
    repeated,
)
from tui_explorer.world.tiles import Tile

MOST_GHOSTS = 12
TOO_LARGE = "Use a smaller map, or fewer ghosts: each one multiplies the states by the cells it can walk on."
NOBODY = np.inf


class Turns(NamedTuple):
    """Every way that the ghosts can step together, formation by formation."""

    counts: Ints  # how many each formation has
    formation: Ints  # where each leads
    probability: Floats  # turns × the robot's cells


class Ghosts:
    """A formation is where all the ghosts are. Ghosts of one kind are not told apart, which saves states."""

    def __init__(self, starts: Sequence[tuple[Tile, int]], steps: Ints) -> None:
        """`steps` is cells × directions: where a ghost gets to, or -1."""
        if len(starts) > MOST_GHOSTS:
            raise ExplorerError(
                f"there are {len(starts):,} ghosts, and the limit is {MOST_GHOSTS}", TOO_LARGE
            )
        # A ghost with no step stays.
        self._steps = steps.copy()
        shut_in = np.flatnonzero((steps < 0).all(axis=1))
        self._steps[shut_in, 0] = shut_in
        self._counts = (self._steps >= 0).sum(axis=1)
        self._first = np.concatenate([[0], np.cumsum(self._counts)])
        self._leads = self._steps[self._steps >= 0]

        # A haunt is all the cells that a ghost can walk to.
        haunt_of: dict[int, tuple[int, ...]] = {}
        for _, cell in starts:
            if cell not in haunt_of:
                haunt = tuple(np.flatnonzero(self._walk(cell) >= 0).tolist())
                haunt_of |= dict.fromkeys(haunt, haunt)
        ghosts = sorted((haunt_of[cell], tile, cell) for tile, cell in starts)
        self._haunts = [haunt for haunt, _, _ in ghosts]
        self.tiles = [tile for _, tile, _ in ghosts]
        self._start = np.array([[cell for _, _, cell in ghosts]])
        self._kinds = Counter((haunt, tile) for haunt, tile, _ in ghosts)
        self.formation_count = prod(comb(len(haunt) + n - 1, n) for (haunt, _), n in self._kinds.items())

    def _walk(self, cell: int) -> Ints:
        return distances(self._first, self._leads, np.array([cell]))

    def _formations(self) -> Ints:
        """Formations × ghosts, in rising order of their codes."""
        each = (combinations_with_replacement(haunt, n) for (haunt, _), n in self._kinds.items())
        cells = chain.from_iterable(chain.from_iterable(product(*each)))
        return np.fromiter(cells, int).reshape(-1, len(self.tiles))

    def _codes(self, formations: Ints) -> Ints:
        """One number for each row, whichever way round its like ghosts are."""
        kinds = np.split(formations, np.cumsum(list(self._kinds.values()))[:-1], axis=1)
        ordered = np.hstack([np.sort(kind, axis=1) for kind in kinds])
        places = [np.searchsorted(haunt, cells) for haunt, cells in zip(self._haunts, ordered.T, strict=True)]
        return np.asarray(np.ravel_multi_index(places, [len(haunt) for haunt in self._haunts]))

    def _odds(self, haunt: Ints, chase: float, robots: Ints) -> Floats:
        """The haunt's cells × directions × the robot's cells. Out of reach, every step is as near."""
        steps = self._steps[haunt]
        is_open = (steps >= 0)[..., None]
        away = np.zeros((len(haunt), len(robots)))
        if chase:
            for column in np.flatnonzero(np.isin(robots, haunt)):
                away[:, column] = self._walk(robots[column])[haunt]
        after = np.where(is_open, away[np.searchsorted(haunt, steps)], np.inf)
        nearest = after == after.min(axis=1, keepdims=True)
        chasing, roaming = (steps / steps.sum(axis=1, keepdims=True) for steps in (nearest, is_open))
        return np.asarray(chase * chasing + (1 - chase) * roaming)

    def _turns(self, formations: Ints, robots: Ints) -> Turns:
        odds = {kind: self._odds(np.array(kind[0]), kind[1].chase, robots) for kind in self._kinds}
        source, cells = np.arange(len(formations)), formations
        probability = np.ones((len(formations), len(robots)))
        for ghost, (haunt, tile) in enumerate(zip(self._haunts, self.tiles, strict=True)):
            row, direction = np.nonzero(self._steps[cells[:, ghost]] >= 0)
            source, cells = source[row], cells[row]
            place = np.searchsorted(haunt, cells[:, ghost])
            probability = probability[row] * odds[haunt, tile][place, direction]
            cells[:, ghost] = self._steps[cells[:, ghost], direction]
        return Turns(
            np.bincount(source), self._codes(formations).searchsorted(self._codes(cells)), probability
        )

    def most_outcomes(self, alone: Model) -> int:
        return int(self._counts[self._formations()].prod(axis=1).sum()) * len(alone.outcomes.reward)

    def compile(self, alone: Model, cell_of: Ints) -> tuple[Model, Ints, Ints]:
        """Add the ghosts to the model of the robot alone, given the cell of each of its states.

        Returns the new model and, for each of its states, the old state and the cell of every ghost.
        """
        check_size(alone.states * self.formation_count, 0, TOO_LARGE)
        check_size(0, self.most_outcomes(alone), TOO_LARGE)
        formations, old, actions = self._formations(), alone.outcomes, len(alone.actions)
        robots, robot_of = np.unique(cell_of, return_inverse=True)
        turns = self._turns(formations, robots)

        # A situation is formation * alone.states + old state. Where two ghosts catch the robot, the worse counts.
        catch = np.full((len(formations), alone.states), NOBODY)
        for tile, cells in zip(self.tiles, formations.T, strict=True):
            catch = np.minimum(catch, np.where(cells[:, None] == cell_of, tile.reward, NOBODY))

        # First the robot moves, in every situation in which it is still free.
        old_move = np.repeat(np.arange(alone.allowed.size), np.diff(old.first))
        formation, entry = np.nonzero(catch[:, old_move // actions] == NOBODY)
        goes_on = (old.ending[entry] == GOES_ON) & (catch[formation, old.next_state[entry]] == NOBODY)

        # Then each outcome that goes on becomes one for each turn of the ghosts.
        source, nth = repeated(np.where(goes_on, turns.counts[formation], 1))
        formation, entry, goes_on = formation[source], entry[source], goes_on[source]
        turn, landed = (np.cumsum(turns.counts) - turns.counts)[formation] + nth, old.next_state[entry]
        probability = old.probability[entry] * np.where(goes_on, turns.probability[turn, robot_of[landed]], 1)
        after = np.where(goes_on, turns.formation[turn], formation) * alone.states + landed
        move = formation * alone.allowed.size + old_move[entry]

        # Only what can be reached is kept.
        possible, situation = probability > 0, move // actions
        start = self._codes(formations).searchsorted(self._codes(self._start)) * alone.states + alone.starts
        first = np.concatenate([[0], np.cumsum(np.bincount(situation[possible], minlength=catch.size))])
        distance = distances(first, after[possible], start)
        reached = distance >= 0
        kept, state_of = possible & reached[situation], (np.cumsum(reached) - 1).astype(np.uint32)
        entry, after = entry[kept], after[kept]
        counts = np.bincount(move[kept], minlength=catch.size * actions).reshape(-1, actions)[reached]
        paid = catch.ravel()[after]
        outcomes = Outcomes.pack(
            counts.ravel(),
            probability[kept],
            state_of[after],
            np.where(paid == NOBODY, old.reward[entry], paid),
            np.where(paid == NOBODY, old.ending[entry], np.where(paid > 0, SUCCEEDS, FAILS)),
            old.taken[entry],
        )
        formation, state = np.divmod(np.flatnonzero(reached), alone.states)
        model = replace(
            alone, outcomes=outcomes, starts=state_of[start], depth=int(distance.max()), has_ghosts=True
        )
        return model, state, formations[formation]
