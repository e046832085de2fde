"""Watkins's Q(λ) (Sutton & Barto, section 12.10)."""

from tui_explorer.algorithms import traces
from tui_explorer.algorithms.learner import Learner, Transition, best_value
from tui_explorer.algorithms.recipes import TRACED
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.algorithms.traces import cut, spread
from tui_explorer.compiler import inlined


@inlined
def q_lambda(agent: Learner, move: Transition) -> None:
    """As Q-learning with traces. What follows a move that was not the best says nothing about the best."""
    if not agent.memory.was_best[move.action]:
        cut(agent.memory)
    future = 0.0 if move.ends else best_value(agent, move.next_state)
    for action in range(agent.actions):
        agent.memory.was_best[action] = agent.q[move.next_state, action] == future
    spread(agent, move, future)


register(
    Algorithm(
        "q-lambda",
        q_lambda,
        worth="max Q(s',·)",
        summary="As Q-learning with those traces, which a move that is not the best wipes out",
        note="The moves that led here share in each error, back to the last that explored.",
        recipes=TRACED,
        place=9,
        **traces.PARTS,
    )
)
