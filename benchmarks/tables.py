"""How often a table in another order of columns is refused, and how often an honest one is."""

import itertools
from collections import Counter

import numpy as np

from tests.gymnasium_tables import LAKE_ORDER, WORLDS, learn, level_of
from tui_explorer import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.table_files import RawTable
from tui_explorer.storage.tables import as_agent

STEPS = (300, 1000, 3000, 10_000, 30_000, 100_000)
SETTINGS = list(itertools.product((0.1, 0.5, 0.8), (0.9, 0.95, 0.99, 1), (0.1, 0.5)))  # alpha, gamma, epsilon
RANDOM_TABLES = 1000


def refusal(q, level):
    try:
        as_agent(RawTable(q), level, None)
    except ExplorerError as error:
        return str(error)
    return ""


def main():
    print("| World | Wrong order, refused | With the right cure | Our order, refused | Random, refused |")
    for world in WORLDS:
        level, tally, dice = level_of(world), Counter(), np.random.default_rng(0)
        solver = Solver(level)
        for seed, settings in enumerate(SETTINGS):
            for q in learn(world, STEPS, *settings, seed):
                ours = q if world == "cliff" else q[:, ::-1]
                tally.update(honest=1, wronged=bool(refusal(ours, level)))
                if solver.evaluate(as_agent(RawTable(ours), level, [0, 1, 2, 3]).policy).success > 0.3:
                    said = refusal(ours[:, ::-1], level)
                    tally.update(learned=1, caught=bool(said), cured=f"Give --actions {LAKE_ORDER}" in said)
        noise = sum(bool(refusal(dice.random(q.shape), level)) for _ in range(RANDOM_TABLES))
        print(
            f"| {world} | {tally['caught']:d} of {tally['learned']} | {tally['cured']:d} "
            f"| {tally['wronged']:d} of {tally['honest']} | {noise} of {RANDOM_TABLES:,} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
