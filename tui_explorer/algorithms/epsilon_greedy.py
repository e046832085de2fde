"""Epsilon-greedy exploration (Sutton & Barto, section 2.2)."""

import numpy as np

from tui_explorer.algorithms.learner import TIED, Learner, best_value, draw_action, draw_best, index, random
from tui_explorer.algorithms.registry import Exploration, register
from tui_explorer.compiler import inlined


@inlined
def choose(agent: Learner, state: int, urge: float, pick: float) -> tuple[int, bool]:
    """With chance epsilon any allowed action, the best included. Otherwise the best, with ties drawn."""
    explores, greedy = urge < agent.clock[0]["epsilon"], agent.best[state]
    action = index(greedy + explores * (int(pick * agent.actions) - greedy))  # an `if` would be mispredicted
    if action == TIED:
        return draw_best(agent.q, state, agent.actions, pick), explores
    if agent.q[state, action] == -np.inf:  # not allowed
        return draw_action(agent.q, state, agent.actions, -1e300, random(agent)), explores
    return action, explores


@inlined
def expected_value(agent: Learner, state: int) -> float:
    total, count = 0.0, 0
    for action in range(agent.actions):
        if agent.q[state, action] > -np.inf:
            total, count = total + agent.q[state, action], count + 1
    epsilon: float = agent.clock[0]["epsilon"]
    return (1 - epsilon) * best_value(agent, state) + epsilon * (total / count)


register(Exploration("epsilon-greedy", choose, expected_value))
