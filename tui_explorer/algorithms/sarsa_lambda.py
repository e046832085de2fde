"""SARSA(λ) (Sutton & Barto, section 12.7)."""

from tui_explorer.algorithms import traces
from tui_explorer.algorithms.learner import Learner, Transition
from tui_explorer.algorithms.recipes import FAR_SIGHTED
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.algorithms.traces import spread
from tui_explorer.compiler import inlined


@inlined
def sarsa_lambda(agent: Learner, move: Transition) -> None:
    """As SARSA, but the moves that led here share in the surprise."""
    future = 0.0 if move.ends else agent.q[move.next_state, move.next_action]
    spread(agent, move, future)


register(
    Algorithm(
        "sarsa-lambda",
        sarsa_lambda,
        worth="Q(s',a')",
        summary="As SARSA, and each earlier move gets the error times its trace, which fades by gamma × `lambda`",
        note="The moves that led here share in each error.",
        recipes=FAR_SIGHTED,
        place=8,
        **traces.PARTS,
    )
)
