"""Q-learning (Sutton & Barto, section 6.5)."""

from tui_explorer.algorithms.learner import Learner, Transition, best_value, nudge
from tui_explorer.algorithms.registry import Algorithm, register
from tui_explorer.compiler import inlined


@inlined
def q_learning(agent: Learner, move: Transition) -> None:
    """Learn as if the best move came next, whatever the agent does next."""
    future = 0.0 if move.ends else best_value(agent, move.next_state)
    nudge(agent, move, future)  # Q(s,a) <- Q(s,a) + alpha * (r + gamma * future - Q(s,a))


register(Algorithm("q-learning", q_learning, "max Q(s',·)", "The best move from s'", place=1))
