"""The solver's inner loops. They read the rules, which the learner never does.

A Kernel's first argument is a guess at the seconds that plain Python would take.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_explorer.compiler import Kernel, inlined
from tui_explorer.world.model import GOES_ON, SUCCEEDS, Flags, Floats, Outcomes

Indices = NDArray[np.int64]

SETTLED = 1e-14
PLAIN_SECONDS = 4e-7  # for one outcome


class Search(NamedTuple):
    order: Indices  # the states that were found, nearest first
    way: Indices  # the action by which each state was found, or -1
    distance: Indices  # each state's, from the ending


@inlined
def worth(world: Outcomes, move: int, gamma: float, values: Floats) -> float:
    """The Bellman backup: the sum over a move's outcomes of p * (r + gamma * V(s'))."""
    total = 0.0
    for entry in range(world.first[move], world.first[move + 1]):
        future = values[world.next_state[entry]] if world.ending[entry] == GOES_ON else 0.0
        total += world.probability[entry] * (world.reward[entry] + gamma * future)
    return total if world.first[move] < world.first[move + 1] else -np.inf


@Kernel
def fill_table(world: Outcomes, gamma: float, values: Floats, first_state: int, q: Floats) -> None:
    for row in range(len(q)):
        for action in range(q.shape[1]):
            q[row, action] = worth(world, (first_state + row) * q.shape[1] + action, gamma, values)


class AllAtOnce:
    """`worth` for every move, in the same sums. For a level that is too small to wait for the compiler."""

    def __init__(self, world: Outcomes, gamma: float, actions: int) -> None:
        counts = np.diff(world.first)
        state, action = np.divmod(np.arange(len(counts)), actions)
        self._slots = (action * (len(counts) // actions) + state).repeat(counts)
        self._blank = np.where(counts, 0.0, -np.inf).reshape(-1, actions).T.copy()
        self._world, self._next_state = world, world.next_state.astype(np.intp)
        self._gammas = gamma * (world.ending == GOES_ON)

    def by_action(self, values: Floats) -> Floats:
        """A row for each action, as NumPy finds maxima across a few long rows quickly."""
        terms = self._world.probability * (self._world.reward + self._gammas * values[self._next_state])
        return self._blank + np.bincount(self._slots, terms, self._blank.size).reshape(self._blank.shape)


@inlined
def is_settled(before: Any, after: Any) -> Any:
    return abs(after - before) <= SETTLED * abs(after) + 1e-300


@inlined
def sweep_once(world: Outcomes, gamma: float, order: Indices, values: Floats, after: Floats) -> bool:
    """With the same array twice, news travels along `order` within the sweep."""
    actions, settled = (len(world.first) - 1) // len(values), True
    for state in order:
        best = -np.inf
        for move in range(state * actions, (state + 1) * actions):
            best = max(best, worth(world, move, gamma, values))
        settled &= is_settled(values[state], best)
        after[state] = best
    return settled


@Kernel
def sweep(
    world: Outcomes, gamma: float, order: Indices, values: Floats, after: Floats, most: int
) -> tuple[int, bool]:
    """Value iteration: how many sweeps ran, and whether the last left the values as they were."""
    for count in range(1, most + 1):
        settled = sweep_once(world, gamma, order, values, after)
        for state in range(len(values)):
            values[state] = after[state]
        if settled:
            return count, True
    return most, False


@Kernel
def sweep_stretches(
    world: Outcomes, gamma: float, order: Indices, values: Floats, starts: Indices, stops: Indices
) -> None:
    for place in range(len(starts)):
        sweep_once(world, gamma, order[starts[place] : stops[place]], values, values)


@Kernel
def follow(
    world: Outcomes, policy: Indices, moves: int, chance: Floats, present: Indices, count: int
) -> tuple[float, float, int]:
    """Carry the chance of being in each state forward: the expected score, P(success), and the new `count`.

    Both arrays have two rows, for this move and the next. Only states in `present` are visited.
    """
    actions = (len(world.first) - 1) // len(policy)
    score = success = 0.0
    for turn in range(moves):
        now, then, reached = turn % 2, 1 - turn % 2, 0
        for state in present[now, :count]:
            here, move = chance[now, state], state * actions + policy[state]
            chance[now, state] = 0.0
            for entry in range(world.first[move], world.first[move + 1]):
                flow, target = here * world.probability[entry], world.next_state[entry]
                score += flow * world.reward[entry]
                if world.ending[entry] == SUCCEEDS:
                    success += flow
                elif world.ending[entry] == GOES_ON and flow > 1e-22:  # less is lost in rounding anyway
                    if chance[then, target] == 0:
                        present[then, reached] = target
                        reached += 1
                    chance[then, target] += flow
        count = reached
        if count == 0:
            break
    return score, success, count


@Kernel
def walk_back(
    world: Outcomes, usable: Flags, head: Indices, link: Indices, owner: Indices, search: Search
) -> int:
    """Search backwards from the endings, successes first, over the usable moves.

    Returns how many states it finds. `head`, `link` and `owner` are room for lists of the outcomes into each.
    """
    order, way, distance = search
    states = len(order)
    actions = len(usable) // states
    for move in range(len(usable)):
        for entry in range(world.first[move], world.first[move + 1] if usable[move] else world.first[move]):
            ending = int(world.ending[entry])
            target = int(world.next_state[entry]) if ending == GOES_ON else states + int(ending != SUCCEEDS)
            owner[entry], link[entry] = move, head[target]
            head[target] = entry
    found = searched = 0
    for root in (states, states + 1):
        target = root
        while True:
            entry = head[target]
            while entry >= 0:
                state = owner[entry] // actions
                if way[state] < 0:
                    way[state], order[found] = owner[entry] % actions, state
                    distance[state] = distance[target] + 1 if target < states else 0
                    found += 1
                entry = link[entry]
            if searched == found:
                break
            target = order[searched]
            searched += 1
    return found
