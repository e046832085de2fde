"""Reading a Q-table."""

from functools import lru_cache

import numpy as np

from tui_explorer.world.model import Flags, Floats, Ints

TIE = 1e-11  # the solver's values that are closer than this differ only by rounding


def best_actions(q: Floats, tolerance: float = 0.0) -> Flags:
    """Which actions tie for the best in each state."""
    top = q.max(axis=-1, keepdims=True)
    slack = tolerance * np.maximum(np.abs(top), 1) if tolerance else 0.0
    return np.asarray((q >= top - slack) & (q > -np.inf))


def greedy_policy(q: Floats, seed: int) -> Ints:
    """One best action for each state. The seed draws among ties, because argmax would always say 'up'."""
    return np.asarray((best_actions(q) * _lots(q.shape, seed)).argmax(axis=1))


@lru_cache(maxsize=2)
def _lots(shape: tuple[int, ...], seed: int) -> Ints:
    # RandomState, unlike Generator, is frozen: a saved agent keeps its policy in every NumPy.
    return np.random.RandomState([seed & 0xFFFFFFFF, seed >> 32]).randint(1, 2**31, shape, np.int32)
