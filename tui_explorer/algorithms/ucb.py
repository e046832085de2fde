"""Upper-confidence-bound exploration (Sutton & Barto, section 2.7), in each state."""

import math
from typing import Annotated

from msgspec import Meta

from tui_explorer.algorithms.learner import Learner, best_value, index
from tui_explorer.algorithms.registry import Exploration, Setting, register
from tui_explorer.compiler import inlined


@inlined
def log_of_visits(agent: Learner, state: int) -> float:
    total = 0
    for action in range(agent.actions):
        total += agent.visits[state, action]
    return math.log(max(total, 1))


@inlined
def bound(agent: Learner, state: int, action: int, log_visits: float) -> float:
    """Q + c * sqrt(ln N / n): the most that the move may well be worth. An untried one could be worth anything."""
    value: float = agent.q[state, action]
    if value == -math.inf:
        return value
    tries = agent.visits[state, action]
    return value + agent.daring * math.sqrt(log_visits / tries) if tries else math.inf


@inlined
def choose(agent: Learner, state: int, urge: float, pick: float) -> tuple[int, bool]:
    """The highest bound, with ties drawn."""
    log_visits, top, ties, chosen = log_of_visits(agent, state), -math.inf, 0, 0
    for action in range(agent.actions):
        height = bound(agent, state, action, log_visits)
        if height > top:
            top, ties, chosen = height, 1, action
        elif height == top:
            ties += 1
    for _ in range(int(pick * ties)):
        chosen += 1
        while bound(agent, state, chosen, log_visits) < top:
            chosen += 1
    return index(chosen), agent.q[state, chosen] < best_value(agent, state)


@inlined
def expected_value(agent: Learner, state: int) -> float:
    log_visits, total, ties = log_of_visits(agent, state), 0.0, 0
    top = bound(agent, state, choose(agent, state, 0.0, 0.0)[0], log_visits)
    for action in range(agent.actions):
        if bound(agent, state, action, log_visits) == top:
            total, ties = total + agent.q[state, action], ties + 1
    return total / ties


def bound_of(agent: Learner, state: int, action: int) -> float:
    return bound(agent, state, action, log_of_visits(agent, state))


UCB_C = Setting(
    "ucb_c",
    Annotated[float, Meta(ge=0, le=1e9)],
    "For UCB: the bonus for doubt.  [default: suits the level]",
    "ucb: the bonus for doubt",
)
register(Exploration("ucb", choose, expected_value, "c", UCB_C, 1.0, "bound = Q + c×√(ln N / n)", bound_of))
