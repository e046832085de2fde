"""Double Q-learning (Sutton & Barto, section 6.7)."""

import numpy as np

from tui_explorer.algorithms.learner import Learner, Transition, draw_best, index, nudged, random, write
from tui_explorer.algorithms.recipes import CAUTIOUS
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.compiler import inlined


@inlined
def double_q(agent: Learner, move: Transition) -> None:
    """One table picks the next move and the other values it, so that luck is not mistaken for merit."""
    heads = index(random(agent) < 0.5)
    picker, judge = agent.memory[heads], agent.memory[index(1 - heads)]
    picked, future = move.next_action, 0.0
    if not move.ends:
        picked = draw_best(picker, move.next_state, agent.actions, random(agent))
        future = judge[move.next_state, index(picked)]
    entry = move.state, move.action
    picker[entry] = nudged(agent, move, picker[entry], future)
    write(agent, move.state, move.action, (picker[entry] + judge[entry]) / 2)
    if move.is_shown:
        agent.last[0]["table"], agent.last[0]["next_action"] = heads + 1, picked


register(
    Algorithm(
        "double-q",
        double_q,
        worth="Q_other(s',a*)",
        summary="One of two tables picks a* and the other values it. The shown table is their mean",
        note="s' is {next_state}; {table} picks a* = {next_action}. The table shows the mean of Q1 and Q2.",
        memory=lambda q, settings: np.stack([q, q]),
        recipes=CAUTIOUS,
        place=4,
    )
)
