"""Softmax, or Boltzmann, exploration (Sutton & Barto, section 2.8, over action values)."""

import math
from typing import Annotated

from msgspec import Meta

from tui_explorer.algorithms.learner import Learner, best_value, index
from tui_explorer.algorithms.registry import Exploration, Setting, register
from tui_explorer.compiler import inlined


@inlined
def weight(agent: Learner, state: int, action: int, top: float) -> float:
    """exp(Q / temperature). Taking off the top value keeps it from overflowing, and changes no chance."""
    return math.exp((agent.q[state, action] - top) / agent.daring)


@inlined
def total_weight(agent: Learner, state: int, top: float) -> float:
    total = 0.0
    for action in range(agent.actions):
        total += weight(agent, state, action, top)
    return total


@inlined
def choose(agent: Learner, state: int, urge: float, pick: float) -> tuple[int, bool]:
    """The better a move looks, the likelier it is."""
    top = best_value(agent, state)
    left, chosen = urge * total_weight(agent, state, top), 0
    for action in range(agent.actions):
        share = weight(agent, state, action, top)
        if left >= 0 and share > 0:
            chosen = action
        left -= share
    return index(chosen), agent.q[state, chosen] < top


@inlined
def expected_value(agent: Learner, state: int) -> float:
    top, total = best_value(agent, state), 0.0
    for action in range(agent.actions):
        share = weight(agent, state, action, top)
        total += share * agent.q[state, action] if share else 0.0
    return total / total_weight(agent, state, top)


def chance(agent: Learner, state: int, action: int) -> float:
    top = best_value(agent, state)
    return weight(agent, state, action, top) / total_weight(agent, state, top)


TEMPERATURE = Setting(
    "temperature",
    Annotated[float, Meta(ge=1e-9, le=1e9)],
    "For softmax: higher is more random.  [default: suits the level]",
    "softmax: higher is more random",
)
register(
    Exploration(
        "softmax", choose, expected_value, "τ", TEMPERATURE, 1.0, "chance = exp(Q/τ) / Σ exp(Q/τ)", chance
    )
)
