"""The arrays that the compiled loop works on. They hold all of a run, so it can stop at any step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_explorer.world.model import Floats

# The same order as ALGORITHMS and SCHEDULES in world/options.py.
Q_LEARNING, SARSA, EXPECTED_SARSA, DOUBLE_Q, DYNA_Q = range(5)
CONSTANT, LINEAR, EXPONENTIAL, VISITS = range(4)

TIED = 0xFFFF
NO_ACTION = -1

# A learning curve has one point for each of the first 1,000 episodes, and then one for each further 1%.
CURVE_ENDS = np.concatenate([np.arange(1, 1000), 1000 * 1.01 ** np.arange(2100)]).astype(np.int64)

CLOCK = np.dtype(
    [(name, np.int64) for name in ("steps", "episodes", "moves", "state", "next_action", "point", "known")]
    + [(name, np.float64) for name in ("score", "epsilon", "alpha")]
    + [("next_explores", np.bool_)],
    align=True,
)
UPDATE = np.dtype(
    [(name, np.int64) for name in ("state", "action", "outcome", "next_action", "twin")]
    + [(name, np.float64) for name in ("old", "future", "alpha", "new")]
    + [("explored", np.bool_)],
    align=True,
)
POINT = np.dtype([(name, np.float64) for name in ("score", "successes", "steps")])


class Rules(NamedTuple):
    algorithm: int
    gamma: float  # negative in a two-player game, where the next state is the opponent's
    alpha: float
    alpha_end: float
    alpha_schedule: int
    alpha_fade: float  # how fast alpha falls with each visit
    epsilon: float
    epsilon_end: float
    epsilon_schedule: int
    planning_steps: int
    max_moves: int
    width: int  # see Model.width
    two_player: bool
    step_budget: float
    episode_budget: float


class Mind(NamedTuple):
    q: Floats  # states × actions
    visits: NDArray[np.int64]  # states × actions
    best: NDArray[np.uint16]  # each state's greedy action, or TIED
    twins: Floats  # Double Q-learning's two tables; q is their mean
    memory: NDArray[np.int64]  # Dyna-Q: states × actions, the outcome last seen, or -1
    known_states: NDArray[np.int64]  # Dyna-Q: the first clock.known are the states in memory
    dice: NDArray[np.uint64]
    clock: NDArray[np.void]  # one CLOCK
    last: NDArray[np.void]  # one UPDATE: the latest, for the step view
    curve: NDArray[np.void]  # a POINT of sums for each of curve_ends
    curve_ends: NDArray[np.int64]


class Order(NamedTuple):
    """What to do now: go on until either count is reached."""

    starts: NDArray[np.uint32]
    until_step: int
    until_episode: int
    forced_action: int  # the player's choice, or NO_ACTION
