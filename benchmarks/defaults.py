"""How often the default settings reach par, on shipped, generated and unseen levels."""

from concurrent.futures import ThreadPoolExecutor

import tui_explorer
from tests.helpers import ALGORITHM_NAMES
from tests.unseen_levels import unseen_level
from tui_explorer.experiments.runners import all_cores
from tui_explorer.planning.solver import lowest_par
from tui_explorer.storage.catalogue import COURSE
from tui_explorer.world.generators import GENERATORS, MIN_SIZE, generate
from tui_explorer.world.grid import GridLevel

KINDS = ("maze", "cave", "lake")
UNSEEN = range(7000, 7100)  # the rule was fitted on lower seeds


def report(title, runs, algorithm="q-learning", exploration=None):
    """`runs` are pairs of a level and a seed."""

    def train(run):
        level, seed = run
        trained = tui_explorer.train(level, algorithm=algorithm, exploration=exploration, seed=seed)
        return level, trained.expected_score, trained.par, trained.agent.steps, trained.seconds

    with ThreadPoolExecutor(all_cores()) as pool:
        results = list(
            pool.map(train, [run for run in runs if algorithm != "dyna-q" or run[0].model.deterministic])
        )
    short = [(level, score, par) for level, score, par, *_ in results if score < lowest_par(level.model, par)]
    steps = max(steps for level, _, _, steps, _ in results if level.model.states <= 1000)
    print(
        f"{title:<10}{exploration or algorithm:<21}{len(results) - len(short):>4} of {len(results):<4}"
        f"at most {steps / 1e6:.3g} M steps up to 1,000 states, slowest {max(row[-1] for row in results):.1f} s"
    )
    for level, score, par in short:
        print(f"    {level.id} ({level.model.states} states): {score:.4g} against {par:.4g}", flush=True)


def main():
    tui_explorer.train("cliff")  # compiles
    unseen = [(unseen_level(seed), 0) for seed in UNSEEN]
    shipped = [(level, seed) for level in map(tui_explorer.load_level, COURSE) for seed in range(10)]
    for algorithm in ALGORITHM_NAMES[:5]:
        report("unseen", unseen, algorithm)
        report("shipped", shipped, algorithm)
    made = [
        (kind, size, size + seed) for kind in GENERATORS for size in range(MIN_SIZE, 41) for seed in (0, 100)
    ]
    report("generated", [(GridLevel(str(each), generate(*each)), 0) for each in made])
    small_levels()


def small_levels():
    made = [
        (kind, size, 900 + size + seed) for kind in KINDS for size in range(MIN_SIZE, 21) for seed in (0, 100)
    ]
    levels = [GridLevel(str(each), generate(*each)) for each in made]
    small = [(level, seed) for seed, level in enumerate(levels) if level.model.states <= 200]
    for algorithm in ALGORITHM_NAMES[5:]:
        report("small", small, algorithm)
    for exploration in ("softmax", "ucb"):
        report("small", small, exploration=exploration)
