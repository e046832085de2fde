"""Expected SARSA (Sutton & Barto, section 6.6)."""

from tui_explorer.algorithms.learner import Learner, Transition, nudge
from tui_explorer.algorithms.recipes import ON_POLICY
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.compiler import inlined


@inlined
def expected_sarsa(agent: Learner, move: Transition) -> None:
    """Learn from every move that could come next, each weighted by its chance."""
    future = 0.0 if move.ends else move.expected_value
    nudge(agent, move, future)


register(
    Algorithm(
        "expected-sarsa",
        expected_sarsa,
        worth="E[Q(s',·)]",
        summary="The mean over the next moves, each by its chance",
        note="s' is {next_state}; E is the mean over its next moves, each by its chance.",
        averages=True,
        recipes=ON_POLICY,
        place=3,
    )
)
