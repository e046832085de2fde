"""Sweeps over open ground, eight cells at a time.

Where moves are free, par takes a sweep for every move of the limit. On open ground, long strips of states have
their four neighbours at the same offsets, so a sweep needs no look-ups and the processor can use its vectors.
"""

from typing import NamedTuple

import numpy as np

from tui_explorer.compiler import Kernel, inlined
from tui_explorer.planning.backups import Indices, is_settled
from tui_explorer.world.model import GOES_ON, Flags, Floats, Model, Outcomes

Four = tuple[float, float, float, float]
SHORTEST_MEAN = 12  # states in a strip


class Strips(NamedTuple):
    bounds: Indices  # a row for each: its first state, the one after its last, and its four offsets
    odds: tuple[Four, ...]  # for each action, the chance of going each way
    arrival: Floats  # the reward for landing in each state
    playable: Flags

    @classmethod
    def of(cls, model: Model, world: Outcomes) -> "Strips | None":
        """None unless the strips say exactly what the outcomes do."""
        if len(model.actions) != 4 or not model.width or not model.allowed[model.playable].all():
            return None
        states, arrival = model.playable_states, np.zeros(model.states)
        ways, targets = (each.reshape(len(states), -1) for each in (world.taken, world.next_state))
        arrival[world.next_state] = world.reward
        neighbours = np.zeros((len(states), 4), np.int64)
        neighbours[:, ways[0]] = targets
        if not (
            (ways == ways[0]).all()
            and len(set(ways[0])) == 4
            and np.array_equal(neighbours[:, ways[0]], targets)
            and np.array_equal(arrival[world.next_state], world.reward)
            and np.array_equal(model.playable[world.next_state], world.ending == GOES_ON)
        ):
            return None
        offsets = neighbours - states[:, None]
        firsts = np.flatnonzero(np.r_[True, np.diff(offsets, axis=0).any(axis=1)])
        if SHORTEST_MEAN * len(firsts) > len(states):
            return None
        odds = np.zeros((4, 4))
        np.add.at(odds, (np.arange(4).repeat(model.width), ways[0]), world.probability[: 4 * model.width])
        stops = states[np.r_[firsts[1:], len(states)] - 1] + 1
        bounds = np.column_stack([states[firsts], stops, offsets[firsts]])
        return cls(
            bounds,
            tuple((up, right, down, left) for up, right, down, left in odds.tolist()),
            arrival,
            model.playable,
        )

    def sweep(self, gamma: float, values: Floats, most: int) -> tuple[int, bool]:
        """As `backups.sweep`, but it looks only after the last whether they have settled."""
        worths = np.stack([self.arrival + gamma * values] * 2)
        _sweep_strips(np.inf, *self, gamma, worths, most)
        values[:] = (worths[most % 2] - self.arrival) / gamma
        return most, bool(is_settled(worths[1 - most % 2], worths[most % 2]).all())


@inlined
def _mean(odds: Four, up: float, right: float, down: float, left: float) -> float:
    return odds[0] * up + odds[1] * right + odds[2] * down + odds[3] * left


@Kernel
def _sweep_strips(
    bounds: Indices,
    odds: tuple[Four, ...],
    arrival: Floats,
    playable: Flags,
    gamma: float,
    worths: Floats,
    sweeps: int,
) -> None:
    """A state's worth is the reward for landing in it, plus its discounted value. The two rows take turns."""
    for sweep in range(sweeps):
        before, after = worths[sweep % 2], worths[1 - sweep % 2]
        for strip in bounds:
            start, stop = strip[0], strip[1]
            ups, rights = before[start + strip[2] :], before[start + strip[3] :]
            downs, lefts = before[start + strip[4] :], before[start + strip[5] :]
            rewards, goes_on, results = arrival[start:stop], playable[start:stop], after[start:stop]
            for place in range(len(results)):
                around = ups[place], rights[place], downs[place], lefts[place]
                best = max(
                    max(_mean(odds[0], *around), _mean(odds[1], *around)),
                    max(_mean(odds[2], *around), _mean(odds[3], *around)),
                )
                results[place] = rewards[place] + goes_on[place] * gamma * best
