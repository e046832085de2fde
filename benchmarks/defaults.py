"""How often the default settings reach par, and how long they take."""

import time

import tui_explorer
from tui_explorer.learning.solver import Solver
from tui_explorer.storage.catalogue import COURSE
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel

SEEDS = 20


def main():
    tui_explorer.train("cliff")  # compiles
    for level in [
        *map(tui_explorer.load_level, COURSE),
        GridLevel("101x101 maze", generate("maze", 101, seed=5)),
    ]:
        solver, reached, slowest = Solver(level), 0, 0.0
        for seed in range(SEEDS):
            started = time.perf_counter()
            trained = tui_explorer.train(level, seed=seed)
            slowest = max(slowest, time.perf_counter() - started)
            reached += trained.diagnosis is None and solver.reaches_par(trained.expected_score)
        print(f"{level.id:<16}{reached:>3} of {SEEDS} seeds, slowest {slowest:.2f} s", flush=True)
