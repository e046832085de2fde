"""Value iteration, in the order of work that suits a level's size. Every order ends in the same values."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from tui_explorer.planning import backups
from tui_explorer.planning.backups import PLAIN_SECONDS
from tui_explorer.planning.strips import Strips
from tui_explorer.progress import Progress
from tui_explorer.world.model import GOES_ON, Floats, Ints, Model, Outcomes

BACKUPS_PER_SLICE = 20_000_000
FEW_OUTCOMES, FEW_BACKUPS = 50_000, 3_000_000  # NumPy alone does so many in the time that Numba takes to load
MANY_BACKUPS = 50_000_000  # from here on, a shortcut is worth setting up
WAVE_DEPTH = 48  # moves: a slip seldom carries the robot further back than this
STRIPS_HASTE = 20  # sweeps over strips, in the time of an ordinary one
MOST_ROUNDS, SWEEPS_PER_ROUND = 40, 10

Sweeps = tuple[int, bool]  # how many ran, and whether the last left the values as they were


def factored(onward: Any) -> Any:
    """For solving V = r + onward × V. Its diagonal needs no pivoting, which would fill the factors in."""
    from scipy import sparse
    from scipy.sparse.linalg import splu

    system = (sparse.eye_array(onward.shape[0]) - onward).tocsc()
    return splu(system, "MMD_AT_PLUS_A", 0, relax=1, panel_size=1, options={"SymmetricMode": True})


class ValueIteration:
    """Its methods change `values` in place. `world` is the model's outcomes, or those with other rewards."""

    def __init__(self, model: Model, world: Outcomes, gamma: float, progress: Progress) -> None:
        self._model, self._world, self._progress = model, world, progress
        self._gamma, self._size = gamma * model.turn_sign, len(world.reward)
        self._numpy_seconds = 1.5e-5 + 8e-9 * self._size  # for a sweep

    @cached_property
    def _strips(self) -> Strips | None:
        return (
            Strips.of(self._model, self._world) if self._size > FEW_OUTCOMES and self._gamma > 0.5 else None
        )

    @cached_property
    def _at_once(self) -> backups.AllAtOnce:
        return backups.AllAtOnce(self._world, self._gamma, len(self._model.actions))

    def table(self, values: Floats) -> Floats:
        if backups.fill_table.stays_plain(self._numpy_seconds):
            return self._at_once.by_action(values).T.copy()
        return self._rows(values, 0, len(values))

    def row(self, values: Floats, state: int) -> Floats:
        return self._rows(values, state, 1).ravel()

    def _rows(self, values: Floats, first: int, count: int) -> Floats:
        q = np.empty((count, len(self._model.actions)))
        seconds = PLAIN_SECONDS * self._size * count / len(values)
        backups.fill_table(seconds, self._world, self._gamma, values, first, q)
        return q

    def look_ahead(self, values: Floats, most: int) -> Sweeps:
        """Each sweep looks one move further."""
        playable, done = self._model.playable_states, 0
        if most * self._size > MANY_BACKUPS and self._strips:
            return self._in_slices(partial(self._strips.sweep, self._gamma, values), most, STRIPS_HASTE)
        at_least = self._numpy_seconds * min(most, self._model.depth)
        while done < most and backups.sweep.stays_plain(self._numpy_seconds, at_least):
            before, after = values[playable], self._at_once.by_action(values).max(axis=0)[playable]
            values[playable], done = after, done + 1
            if backups.is_settled(before, after).all():
                return done, True
        sweeps, settled = self._in_slices(partial(self._sweep, playable, values, values.copy()), most - done)
        return done + sweeps, settled

    def _sweep_along(self, order: Ints, values: Floats, most: int) -> bool:
        """Each state sees the new values of those before it. Returns whether they have settled."""
        return self._in_slices(partial(self._sweep, order, values, values), most)[1]

    def settle(self, order: Ints, values: Floats, most: int, distance: Ints | None = None) -> bool:
        """Give each state's `distance` from an ending only if any first guess leads to the same values."""
        few = min(most, FEW_BACKUPS // self._size)
        is_small = self._size <= FEW_OUTCOMES and self._model.depth < few
        if is_small and len(order) == len(self._model.playable_states) and self.look_ahead(values, few)[1]:
            return True
        if distance is None and self._strips:
            return self.look_ahead(values, most)[1] and self._sweep_along(order, values, most // STRIPS_HASTE)
        if distance is None or self._model.two_player:
            return self._sweep_along(order, values, most)
        is_slippery = not self._model.deterministic
        if is_slippery and not self._strips:
            self._wave(order, values, distance[order])
        sweeps = max(MANY_BACKUPS // self._size, SWEEPS_PER_ROUND)
        for _ in range(MOST_ROUNDS):
            if is_slippery and self._strips:
                is_near = self.look_ahead(values, max(3 * self._model.depth, STRIPS_HASTE * sweeps))[1]
                sweeps = SWEEPS_PER_ROUND if is_near else 1
            if self._sweep_along(order, values, sweeps):
                return True
            self._evaluate_greedy(values)
            sweeps = SWEEPS_PER_ROUND
        return self._sweep_along(order, values, most)

    def _wave(self, order: Ints, values: Floats, distance: Ints) -> None:
        """Sweep a band of states that moves out from the endings, leaving settled values behind it.

        Whole sweeps would need one for every slip on the longest way, and spend most of each on old news.
        """
        edges = np.flatnonzero(np.diff(distance, prepend=-1, append=-1))
        starts, stops = (
            np.pad(edges[:-1], (WAVE_DEPTH - 1, 0)),
            np.pad(edges[1:], (0, WAVE_DEPTH - 1), "edge"),
        )
        slices = WAVE_DEPTH * self._size // BACKUPS_PER_SLICE + 1
        for done, part in enumerate(np.array_split(np.arange(len(starts)), slices)):
            if done:
                self._progress(done / slices / 2)
            backups.sweep_stretches(
                np.inf, self._world, self._gamma, order, values, starts[part], stops[part]
            )

    def _evaluate_greedy(self, values: Floats) -> None:
        """Policy iteration's step: solve for the values of the best moves, where sweeps would only creep."""
        from scipy import sparse

        self._progress(0.5)
        world, q = self._world, self.table(values)
        states = self._model.playable_states
        moves = states * q.shape[1] + q.argmax(axis=1)[states]
        odds = self._gamma * world.probability * (world.ending == GOES_ON)
        onward = sparse.csr_array((odds, world.next_state, world.first), (q.size, len(q)))[moves][:, states]
        try:
            factors = factored(onward)
        except (RuntimeError, MemoryError):  # the moves go round for ever, and sweeps will change them
            return
        gain = factors.solve(q.ravel()[moves] - values[states])
        if np.isfinite(gain).all():
            values[states] += gain

    def _sweep(self, order: Ints, values: Floats, after: Floats, most: int) -> Sweeps:
        seconds = PLAIN_SECONDS * self._size * most
        sweeps: Sweeps = backups.sweep(seconds, self._world, self._gamma, order, values, after, most)
        return sweeps

    def _in_slices(self, sweep: Callable[[int], Sweeps], most: int, haste: int = 1) -> Sweeps:
        sweeps, settled = 0, False
        while sweeps < most and not settled:
            if sweeps:  # most levels settle long before the limit, so this is a guess that only rises
                self._progress(max(sweeps / most, sweeps / (sweeps + self._model.depth)))
            count, settled = sweep(min(most - sweeps, haste * BACKUPS_PER_SLICE // self._size + 1))
            sweeps += count
        return sweeps, settled
