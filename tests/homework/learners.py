"""Learners as students write them, right and wrong."""

from textwrap import indent

CHOOSE = """
def choose(q, state, epsilon, rng):
    if rng.random() < epsilon:
        return rng.integers(q.shape[1])
    return rng.choice(np.flatnonzero(q[state] == q[state].max()))
"""
RIGHT = """\
import numpy as np
def update(q, state, action, reward, next_state, done, alpha, gamma):
    future = 0.0 if done else np.max(q[next_state])
    q[state, action] += alpha * (reward + gamma * future - q[state, action])
"""
SARSA = RIGHT.replace("next_state, done", "next_state, next_action, done").replace(
    "np.max(q[next_state])", "q[next_state, next_action]"
)


def with_max(way):
    return RIGHT.replace("np.max(q[next_state])", way)


def updating(body):
    return f"import numpy as np\ndef update(q, s, a, r, s2, done, alpha, gamma):\n{indent(body, '    ')}\n"


def choosing(body):
    return f"{RIGHT}def choose(q, s, epsilon, rng):\n{indent(body, '    ')}\n"
