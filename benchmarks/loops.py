"""Nanoseconds for one update, for each algorithm on each kind of world, on one core."""

import msgspec

import tui_explorer
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.compiler import compile_everything
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.options import Options

UPDATES = 10_000_000


def cost(level, algorithm, updates=UPDATES):
    options = Options.of(algorithm=algorithm, alpha=0.1, epsilon=0.1, steps=1)
    each_step = 1 + ALGORITHMS[algorithm].replays(resolve(level, options))
    settings = resolve(level, options.changed({"steps": updates // each_step}))
    return 1e9 * min((run := Run(level, settings).finish()).seconds / run.updates for _ in range(3))


def main():
    compile_everything()
    levels = {
        name: tui_explorer.load_level(name)
        for name in ("cliff", "frozen-lake-8", "ghost-town", "commute", "nim")
    }
    # Every cell is a start, so that the whole of a 32 MB table is in use.
    wide = generate("empty", 1000, 0)
    levels["a million states"] = GridLevel(
        "wide", msgspec.structs.replace(wide, map=wide.map.replace(".", "S"), max_moves=100)
    )
    print(f"{'':<18}" + "".join(f"{name[:12]:>13}" for name in ALGORITHMS))
    for name, level in levels.items():
        print(f"{name:<18}" + "".join(f"{cost(level, each):13.1f}" for each in ALGORITHMS), flush=True)
