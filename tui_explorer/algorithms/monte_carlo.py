"""On-policy first-visit Monte Carlo control (Sutton & Barto, section 5.4), with a step size alpha."""

import numpy as np

from tui_explorer.algorithms import diary
from tui_explorer.algorithms.diary import close, learn_return, write_down
from tui_explorer.algorithms.learner import Learner, Transition, best_value
from tui_explorer.algorithms.recipes import FROM_RETURNS
from tui_explorer.algorithms.registry import Algorithm, Picture, register
from tui_explorer.compiler import inlined


@inlined
def remember(agent: Learner, move: Transition) -> None:
    """Nothing is learned until the episode is over."""
    memory, place = agent.memory, agent.memory.marks[0]["length"]
    earlier = memory.first_try[move.state, move.action]
    past = memory.moves[earlier]
    if earlier >= place or past["state"] != move.state or past["action"] != move.action:
        memory.first_try[move.state, move.action] = place  # what stood there was from another episode
    write_down(agent, move)


@inlined
def monte_carlo(agent: Learner, last_move: Transition) -> None:
    """Go back through the episode, and learn each move from all that really followed it."""
    memory = agent.memory
    returned = 0.0 if last_move.ends else best_value(agent, last_move.next_state)  # a cut-off is no ending
    for place in range(memory.marks[0]["length"] - 1, -1, -1):
        move = memory.moves[place]
        returned = move["reward"] + agent.gamma * returned
        if memory.first_try[move["state"], move["action"]] == place:
            learn_return(agent, place, returned, place == 0)
        else:
            move["returned"] = np.nan
    close(memory)


register(
    Algorithm(
        "monte-carlo",
        remember,
        worth="r + γ×r' + γ²×r'' + … to the end",
        summary="After each episode, every move that it made learns the return that followed its first try",
        note="It waits for the episode to end, and then learns each move's return G.",
        memory=diary.blank_diary,
        after_episode=monte_carlo,
        drop_episode=close,
        waits=True,
        count_updates=diary.count_updates,
        picture=Picture("Returns", diary.returns),
        recipes=FROM_RETURNS,
        place=6,
    )
)
