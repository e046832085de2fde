"""The file that `learner new` writes."""

from tui_explorer.homework.functions import SARSA_UPDATE, UPDATE

TEMPLATE = '''\
"""My {title}.

Check it:  tui-explorer learner check {path}
Watch it:  tui-explorer cliff --learner {path}     (each save starts it again)
"""

import numpy as np


def update({arguments}):
    """Learn from one move, by changing one number in q. Nothing is returned.

    q            the table, a NumPy array. q[state, action] is a number, and q[state] a row of them
    state        where the robot was, as a row's number
    action       what it did there, as a column's number
    reward       what that move paid
    next_state   where it arrived{next_action}
    done         True if the move ended the game. next_state then means nothing
    alpha        how far to move the old value towards what the move suggests, from 0 to 1
    gamma        what later rewards are worth beside this one, from 0 to 1
    """
    # 1. What is the rest of the game worth, from where the robot arrived?
    # 2. So what does this move seem to be worth in all?
    # 3. Move the table's old value part of the way there.


# Optional: take away the # marks to choose the moves too.
#
# def choose(q, state, epsilon, rng):
#     """Return an action's number: with chance epsilon any action, and otherwise one of the best.
#
#     There are q.shape[1] actions. rng.random() is a number from 0 up to 1, rng.integers(n) a whole
#     number below n, and rng.choice(items) one of the items.
#     """
'''


def template(path: str, is_sarsa: bool) -> str:
    return TEMPLATE.format(
        title="SARSA" if is_sarsa else "Q-learning",
        path=path.replace("\\", "/").replace('"', "'"),
        arguments=", ".join(SARSA_UPDATE if is_sarsa else UPDATE),
        next_action="\n    next_action  what it will do there" if is_sarsa else "",
    )
