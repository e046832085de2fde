"""What the compiled loop is given and keeps. Arrays hold all of a run, so it can stop at any step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONSTANT, LINEAR, EXPONENTIAL = range(3)  # as in SCHEDULES

# A learning curve has one point for each of the first 1,000 episodes, and then one for each further 1%.
CURVE_ENDS = np.concatenate([np.arange(1, 1000), 1000 * 1.01 ** np.arange(2100)]).astype(np.int64)

CLOCK = np.dtype(
    [(name, np.int64) for name in ("steps", "episodes", "moves", "state", "next_action", "point")]
    + [(name, np.float64) for name in ("score", "epsilon", "alpha")]
    + [("next_explores", np.bool_)],
    align=True,
)
UPDATE = np.dtype(
    [(name, np.int64) for name in ("state", "action", "outcome", "next_action", "table")]
    + [(name, np.int64) for name in ("changed_state", "changed_action")]  # by an algorithm that waits
    + [(name, np.float64) for name in ("old", "future", "alpha", "new", "target")]
    + [("explored", np.bool_)],
    align=True,
)
POINT = np.dtype([(name, np.float64) for name in ("score", "successes", "steps")])


class Schedule(NamedTuple):
    start: float
    end: float
    shape: int


class Course(NamedTuple):
    """The run as a whole."""

    alpha: Schedule
    epsilon: Schedule
    step_budget: float
    episode_budget: float
    starts: NDArray[np.uint32]
    max_moves: int
    two_player: bool
    curve: NDArray[np.void]  # a POINT of sums for each of curve_ends
    curve_ends: NDArray[np.int64]


class Stretch(NamedTuple):
    """What to do now: go on until either count is reached."""

    until_step: int
    until_episode: int
    forced_action: int  # the player's choice, or NO_ACTION
