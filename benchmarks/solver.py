"""The solver on large slippery levels, beside mdpsolver, and the time that default training takes to par."""

import itertools
import time

import mdpsolver
import msgspec
import numpy as np

import tui_explorer
from benchmarks.peers import gymnasium_loop
from tui_explorer.compiler import compile_everything
from tui_explorer.planning.solver import Solver
from tui_explorer.training.defaults import default_gamma
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.options import Options

TOLERANCE = 1e-10  # mdpsolver's; ours is 1e-14 of each value


def made(kind, size, slip=0.2, seed=5):
    return GridLevel(f"{kind} {size}", msgspec.structs.replace(generate(kind, size, seed), slip=slip))


def timed(work, *arguments, **options):
    started = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - started, result


def scaling():
    for kind, sizes in (("maze", (45, 143, 451)), ("cave", (50, 158, 500)), ("lake", (128, 256, 512))):
        for level in (made(kind, size) for size in sizes):
            seconds = min(timed(tui_explorer.solve, level)[0] for _ in range(2))
            print(f"{level.id}: {level.model.states:,} states, par and values in {seconds:.3f} s", flush=True)


def as_lists(model):
    """An ending becomes a state that keeps the robot and pays nothing."""
    world, odds, columns = model.outcomes, [], []
    for state in range(model.states):
        rows = [{} if model.playable[state] else {state: 1.0} for _ in model.actions]
        for action, row in enumerate(rows):
            for entry in model.entries(state, action):
                target = int(world.next_state[entry])
                row[target] = row.get(target, 0) + float(world.probability[entry])
        odds.append([list(row.values()) for row in rows])
        columns.append([list(row) for row in rows])
    rewards = np.where(model.allowed, model.mean_rewards(), 0).tolist()
    return {"rewards": rewards, "tranMatProbs": odds, "tranMatColumns": columns}


def beside_mdpsolver():
    small, large = made("lake", 64), made("lake", 128)  # its slowest methods need minutes on anything larger
    for level, gamma in ((large, 0.99), (small, 0.99), (small, default_gamma(small.model))):
        ours, solution = min((timed(Solver(level).solve, gamma) for _ in range(3)), key=lambda each: each[0])
        lists, results = as_lists(level.model), []
        for method, update in itertools.product(("vi", "mpi", "pi"), ("standard", "gs")):
            (peer := mdpsolver.model()).mdp(discount=gamma, **lists)
            seconds, _ = timed(
                peer.solve, algorithm=method, update=update, tolerance=TOLERANCE, parallel=False
            )
            results.append((seconds, method, update, np.abs(peer.getValueVector() - solution.values).max()))
        theirs, method, update, gap = min(results)
        print(f"{level.id}, gamma {gamma}: ours {ours:.3f} s, mdpsolver's best ({method}, {update})", end=" ")
        print(f"{theirs:.2f} s: {theirs / ours:.0f} times; the values differ by {gap:.0e}", flush=True)


def time_to_par():
    rate = 10**5 / gymnasium_loop("FrozenLake8x8-v1", 0.1, 0.99, 0.1, steps=10**5)
    for level in (
        *map(tui_explorer.load_level, ("cliff", "big-maze")),
        made("cave", 64, 0),
        made("cave", 256, 0),
    ):
        run, solver = Run(level, resolve(level, Options())), Solver(level)
        while not (run.done or solver.reaches_par(solver.evaluate(run.policy()).score)):
            run.advance(run.settings.steps // 100)
        steps, seconds = run.steps, run.seconds
        is_at_par = solver.reaches_par(solver.evaluate(run.finish().policy()).score)
        print(
            f"{level.id}: par after {steps:,} steps, {seconds:.4f} s, for which the Gymnasium loop needs",
            end=" ",
        )
        print(f"{steps / rate:,.2f} s. The whole run: {run.seconds:.3f} s, at par: {is_at_par}", flush=True)


def main():
    compile_everything()
    tui_explorer.solve(made("lake", 100))
    tui_explorer.solve(made("cave", 100))
    scaling()
    time_to_par()
    beside_mdpsolver()
