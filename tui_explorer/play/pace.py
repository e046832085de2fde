"""How fast a watched run goes."""

import math

WATCH_SECONDS = 10.0
FULL_SPEED = math.inf
SPEEDS = (1 / 64, 1 / 16, 1 / 4, 1.0, 4.0, FULL_SPEED)
NORMAL = SPEEDS.index(1.0)
STEADY_FROM = 0.6


def steps_due(watched: float, budget: float) -> float:
    """How many of `budget` steps are due when this share of the watching time has passed.

    It starts at a walk and speeds up exponentially, because most is learned early. The last part runs
    evenly, so that epsilon is seen to fall.
    """
    walk = min(300, budget / 10)
    warming = walk * ((1 + budget / walk) ** min(watched, 1.0) - 1)
    steady = budget * (watched - STEADY_FROM) / (1 - STEADY_FROM)
    return max(warming, steady) if watched < 1 else math.inf


def speed_name(speed: float) -> str:
    return "full" if speed == FULL_SPEED else f"×{speed:g}" if speed >= 1 else f"×1/{1 / speed:g}"
