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
        rule=traces.RULE,
        settings=traces.SETTINGS,
        memory=traces.blank_traces,
        after_episode=traces.cut_at_the_end,
        drop_episode=traces.cut,
        chooses_ahead=True,
        replays=traces.usual_length,
        count_updates=traces.count_updates,
        picture=traces.PICTURE,
        recipes=TRACED,
        place=9,
    )
)
