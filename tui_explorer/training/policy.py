"""Reading a Q-table."""

import math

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


def _lots(shape: tuple[int, ...], seed: int) -> Ints:
    """A positive number for each entry. It is a hash, so a saved agent keeps its policy in every NumPy."""
    bits = np.arange(seed, seed + math.prod(shape), dtype=np.uint64) + np.uint64(
        seed * 0x9E3779B97F4A7C15 % 2**64
    )
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits = (bits ^ bits >> 29) * np.uint64(multiplier)
    return (bits >> 1 | 1).reshape(shape)
