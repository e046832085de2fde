"""The solver's compiled inner loops. They read the rules, which the learner never does."""

import numpy as np
from numpy.typing import NDArray

from tui_explorer.compiler import compiled, inlined
from tui_explorer.world.model import GOES_ON, SUCCEEDS, Flags, Floats, Outcomes

Indices = NDArray[np.int64]


@inlined
def worth(world: Outcomes, move: int, gamma: float, values: Floats) -> float:
    """The Bellman backup: the sum over a move's outcomes of p * (r + gamma * V(s'))."""
    total = 0.0
    for entry in range(world.first[move], world.first[move + 1]):
        future = values[world.next_state[entry]] if world.ending[entry] == GOES_ON else 0.0
        total += world.probability[entry] * (world.reward[entry] + gamma * future)
    return total if world.first[move] < world.first[move + 1] else -np.inf


@compiled
def fill_table(world: Outcomes, gamma: float, values: Floats, first_state: int, q: Floats) -> None:
    for row in range(len(q)):
        for action in range(q.shape[1]):
            q[row, action] = worth(world, (first_state + row) * q.shape[1] + action, gamma, values)


@compiled
def sweep(
    world: Outcomes, gamma: float, order: Indices, values: Floats, after: Floats, most: int, tolerance: float
) -> tuple[int, bool]:
    """Value iteration: how many sweeps ran, and whether the last left the values as they were.

    With two arrays, each sweep looks one move further. With the same array twice, news travels along
    `order` within a sweep.
    """
    actions = (len(world.first) - 1) // len(values)
    for count in range(1, most + 1):
        settled = True
        for state in order:
            best = -np.inf
            for move in range(state * actions, (state + 1) * actions):
                best = max(best, worth(world, move, gamma, values))
            settled &= abs(best - values[state]) <= tolerance * abs(best) + 1e-300
            after[state] = best
        for state in range(len(values)):
            values[state] = after[state]
        if settled:
            return count, True
    return most, False


@compiled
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


@compiled
def walk_back(
    world: Outcomes, usable: Flags, head: Indices, link: Indices, owner: Indices, order: Indices, way: Indices
) -> int:
    """Search backwards from the endings, successes first, over the usable moves.

    Fills `order` with the states found, nearest first, and `way` with the move by which each was found.
    Returns how many there are. `head`, `link` and `owner` are room for lists of the outcomes into each state.
    """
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
                    found += 1
                entry = link[entry]
            if searched == found:
                break
            target = order[searched]
            searched += 1
    return found
