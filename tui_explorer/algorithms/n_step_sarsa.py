"""n-step SARSA (Sutton & Barto, section 7.2)."""

from typing import Annotated

from msgspec import Meta

from tui_explorer.algorithms import diary
from tui_explorer.algorithms.diary import close, learn_return, write_down
from tui_explorer.algorithms.learner import Learner, Transition
from tui_explorer.algorithms.recipes import FAR_SIGHTED
from tui_explorer.algorithms.registry import Algorithm, Picture, Setting, register
from tui_explorer.compiler import inlined


@inlined
def n_step_sarsa(agent: Learner, move: Transition) -> None:
    """Once n rewards have followed a move, learn it from those and from the move that comes next."""
    write_down(agent, move)
    marks = agent.memory.marks[0]
    if marks["length"] - marks["learned"] == agent.memory.n_steps:
        learn_the_oldest(agent, move)


@inlined
def learn_the_oldest(agent: Learner, latest: Transition) -> None:
    marks = agent.memory.marks[0]
    returned = 0.0 if latest.ends else agent.q[latest.next_state, latest.next_action]
    for place in range(marks["length"] - 1, marks["learned"] - 1, -1):
        returned = agent.memory.moves[place]["reward"] + agent.gamma * returned
    learn_return(agent, marks["learned"], returned, latest.is_shown)
    marks["until"] = marks["learned"] = marks["learned"] + 1


@inlined
def learn_the_rest(agent: Learner, last_move: Transition) -> None:
    while agent.memory.marks[0]["learned"] < agent.memory.marks[0]["length"]:
        learn_the_oldest(agent, last_move)
    close(agent.memory)


N_STEPS = Annotated[int, Meta(ge=1, le=1000)]
register(
    Algorithm(
        "n-step-sarsa",
        n_step_sarsa,
        worth="r + γ×r' + … + γ^n×Q(s',a')",
        summary="Each move learns from the next `n_steps` rewards, and from the move after them",
        note="A move waits until n rewards have followed it, or the episode is over.",
        settings=(Setting("n_steps", N_STEPS, "The n of n-step SARSA.", "rewards that a move waits for", 4),),
        memory=diary.blank_diary,
        after_episode=learn_the_rest,
        drop_episode=close,
        chooses_ahead=True,
        waits=True,
        replays=lambda settings: settings["n_steps"] // 4,
        count_updates=diary.count_updates,
        picture=Picture("Returns", diary.returns),
        recipes=FAR_SIGHTED,
        place=7,
    )
)
