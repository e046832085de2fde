"""SARSA (Sutton & Barto, section 6.4)."""

from tui_explorer.algorithms.learner import Learner, Transition, nudge
from tui_explorer.algorithms.recipes import ON_POLICY
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.compiler import inlined


@inlined
def sarsa(agent: Learner, move: Transition) -> None:
    """Learn from the move that really comes next, even if it is a random one."""
    future = 0.0 if move.ends else agent.q[move.next_state, move.next_action]
    nudge(agent, move, future)


register(
    Algorithm(
        "sarsa",
        sarsa,
        worth="Q(s',a')",
        summary="The move a' that it makes next",
        note="s' is {next_state}, and a' is {next_action}, its next choice.",
        chooses_ahead=True,
        recipes=ON_POLICY,
        place=2,
    )
)
