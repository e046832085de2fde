"""What an algorithm sees, and what it can do to its table."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from tui_explorer.compiler import inlined

Table = NDArray[np.float64]  # states × actions, with minus infinity for moves that are not allowed

TIED = 0xFFFF
NO_ACTION = -1

# Numba need not test an unsigned index for counting from the end, which makes it faster.
index: Callable[[Any], int] = cast(Any, np.uint32)


class Transition(NamedTuple):
    """One move, as the agent lived it."""

    state: int
    action: int
    reward: float
    next_state: int
    ends: bool  # at an ending, and not at a cut-off
    next_action: int  # or NO_ACTION
    expected_value: float  # of the next state
    is_shown: bool  # the step view will show its update


class Learner(NamedTuple):
    q: Table  # read-only: change it with `nudge` or `write`
    actions: int
    gamma: float  # negative in a two-player game, where the next state is the opponent's
    memory: Any  # the algorithm's own
    visits: NDArray[np.int64]
    alpha_fade: float  # how fast alpha falls with each visit
    clock: NDArray[np.void]  # one record, with the alpha and epsilon of this episode
    last: NDArray[np.void]  # one record: the latest update that was shown
    dice: NDArray[np.uint64]
    best: NDArray[np.uint16]  # each state's greedy action, or TIED
    daring: float  # softmax's temperature, or UCB's c
    writable_q: Table


@inlined
def replayed(state: int, action: int, reward: float, next_state: int, ends: bool) -> Transition:
    """A move from an algorithm's memory."""
    return Transition(state, action, reward, next_state, ends, NO_ACTION, 0.0, False)


@inlined
def nudge(agent: Learner, move: Transition, future: float) -> None:
    """Q(s,a) <- Q(s,a) + alpha * (r + gamma * future - Q(s,a))"""
    write(agent, move.state, move.action, nudged(agent, move, agent.q[move.state, move.action], future))


@inlined
def nudge_towards(agent: Learner, state: int, action: int, target: float, is_shown: bool) -> None:
    """Q(s,a) <- Q(s,a) + alpha * (target - Q(s,a)), for any move."""
    nudge(agent, Transition(state, action, target, state, True, NO_ACTION, 0.0, is_shown), 0.0)
    if is_shown:
        last = agent.last[0]
        last["changed_state"], last["changed_action"], last["target"] = state, action, target


@inlined
def rate(agent: Learner, state: int, action: int) -> float:
    """Alpha, for this move."""
    alpha: float = agent.clock[0]["alpha"]
    if agent.alpha_fade:
        alpha /= 1 + agent.alpha_fade * agent.visits[state, action]
    return alpha


@inlined
def nudged(agent: Learner, move: Transition, old: float, future: float) -> float:
    alpha = rate(agent, move.state, move.action)
    new: float = old + alpha * (move.reward + agent.gamma * future - old)
    if move.is_shown:
        last = agent.last[0]
        last["old"], last["future"], last["alpha"], last["new"] = old, future, alpha, new
    return new


@inlined
def best_value(agent: Learner, state: int) -> float:
    """max Q(s,a) over the actions."""
    best = agent.best[state]
    return highest(agent.q, state, agent.actions) if best == TIED else float(agent.q[state, best])


@inlined
def write(agent: Learner, state: int, action: int, value: float) -> None:
    """The one way to change the table, so that the best moves are always up to date."""
    q, actions, best = agent.writable_q, agent.actions, agent.best[state]
    q[state, action] = value
    if best != TIED and count_at_least(q, state, actions, q[state, best]) == 1:
        return  # as is usual; a needless write would stall the next step
    top = highest(q, state, actions)
    is_tied = count_at_least(q, state, actions, top) > 1
    agent.best[state] = TIED if is_tied else draw_action(q, state, actions, top, 0.0)


@inlined
def highest(table: Table, state: int, actions: int) -> float:
    top: float = table[state, 0]
    for action in range(1, actions):
        top = table[state, action] if table[state, action] > top else top
    return top


@inlined
def count_at_least(table: Table, state: int, actions: int, value: float) -> int:
    count = 0
    for action in range(actions):
        count += int(table[state, action] >= value)
    return count


@inlined
def draw_action(table: Table, state: int, actions: int, at_least: float, pick: float) -> int:
    """Let `pick`, from 0 up to 1, choose evenly among the actions worth `at_least` or more."""
    wanted, passed, chosen = int(pick * count_at_least(table, state, actions, at_least)), 0, 0
    for action in range(actions - 1):
        passed += int(table[state, action] >= at_least)
        chosen += int(passed <= wanted)
    return index(chosen)


@inlined
def draw_best(table: Table, state: int, actions: int, pick: float) -> int:
    return draw_action(table, state, actions, highest(table, state, actions), pick)


@inlined
def roll(agent: Learner) -> tuple[float, float, float]:
    """Three independent numbers from 0 up to 1, cut from 64 bits of SplitMix64."""
    counter, bits = agent.dice[0] + np.uint64(0x9E3779B97F4A7C15), np.int64(agent.dice[1])
    # The next roll's bits are made now, so that no step waits for its own.
    mixed = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    agent.dice[0], agent.dice[1] = counter, mixed ^ (mixed >> np.uint64(31))
    return (
        float(bits >> 42 & 0x3FFFFF) / 2**22,
        float(bits >> 26 & 0xFFFF) / 2**16,
        float(bits & 0x3FFFFFF) / 2**26,
    )


@inlined
def random(agent: Learner) -> float:
    return roll(agent)[2]
