"""The rates that suit each family of algorithms, on each kind of ground. training/defaults.py applies them."""

from typing import NamedTuple


class Recipe(NamedTuple):
    alpha: tuple[float, float]  # at the start, and at the end
    epsilon: tuple[float, float]
    patience: float  # the run's length, as a multiple of the least that could do
    margin: float = 4  # alpha rises until the run could wear off its optimism this many times over


class Recipes(NamedTuple):
    certain: Recipe
    slippery: Recipe
    perilous: Recipe  # slippery, and one move can be a disaster
    free: Recipe  # slippery, and moves cost next to nothing: only a greedy agent learns not to dawdle
    lake: Recipe  # the same, and a game can be lost
    gambling: Recipe = Recipe((0.05, 0.001), (0.5, 0.05), 300)  # a graph's odds: every move needs many tries


OFF_POLICY = Recipes(
    certain=Recipe((0.5, 0.5), (0.3, 0.1), 8),
    slippery=Recipe((0.2, 0.003), (0.3, 0.05), 25),
    perilous=Recipe((0.2, 0.002), (0.3, 0.05), 25),
    free=Recipe((0.2, 0.003), (0.15, 0.001), 25),
    lake=Recipe((0.2, 0.003), (0.15, 0.001), 25),
)
# SARSA counts its own random moves into its values, so where they do harm it makes few.
ON_POLICY = Recipes(
    certain=Recipe((0.5, 0.5), (0, 0), 8),
    slippery=Recipe((0.1, 0.002), (0.1, 0.003), 300),
    perilous=Recipe((0.006, 0.0006), (0.002, 0.0003), 300, margin=8),
    free=Recipe((0.03, 0.0006), (0.005, 0.0002), 300),
    lake=Recipe((0.03, 0.0006), (0.005, 0.0002), 300),
    gambling=Recipe((0.02, 0.001), (0.5, 0.001), 300),
)
# Double Q-learning errs on the gloomy side, so it takes small steps, and keeps looking again.
CAUTIOUS = Recipes(
    certain=Recipe((0.03, 0.03), (0.3, 0.2), 400, margin=8),
    slippery=Recipe((0.25, 0.0015), (0.85, 0.016), 300, margin=4),
    perilous=Recipe((0.06, 0.0007), (0.6, 0.025), 300, margin=12),
    free=Recipe((0.04, 0.005), (0.02, 0.007), 300, margin=5),
    lake=Recipe((0.005, 0.002), (0.15, 0.1), 300, margin=7),
)
# A whole return is noisy, so it takes many small steps. It cannot leave a loop but by a random move.
FROM_RETURNS = ON_POLICY._replace(
    certain=Recipe((0.008, 0.005), (0.7, 0.05), 600),
    perilous=Recipe((0.1, 0.001), (0.1, 0.02), 300),
    lake=Recipe((0.1, 0.001), (0.2, 0.02), 100),
)
# Looking several moves ahead brings in their noise too.
FAR_SIGHTED = Recipes(
    certain=Recipe((0.004, 0.004), (0.07, 0.02), 200, margin=10),
    slippery=Recipe((0.02, 0.001), (0.2, 0.01), 100),
    perilous=Recipe((0.7, 0.0006), (0.02, 0.01), 400, margin=3),
    free=Recipe((0.02, 0.001), (0.2, 0.01), 100),
    lake=Recipe((0.02, 0.001), (0.02, 0.009), 100, margin=10),
    gambling=Recipe((0.02, 0.001), (0.2, 0.01), 100),
)
TRACED = OFF_POLICY._replace(
    certain=Recipe((0.9, 0.5), (0.3, 0.1), 30),
    slippery=Recipe((0.2, 0.001), (0.9, 0.05), 100, margin=2),
    lake=Recipe((0.2, 0.002), (0.15, 0.004), 25, margin=20),
)
PLANNED = Recipes(*[Recipe((1, 1), (0.3, 0.1), 4)] * 6)  # its counts do the averaging
