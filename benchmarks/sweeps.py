"""Sweeps from the command line, start-up included."""

import subprocess
import time
from statistics import mean, median

from benchmarks.peers import gymnasium_loop
from tests.terminal import GAME

CLIFF = "sweep cliff --alpha 0.5 --epsilon 0.1 --episodes 500 --json"


def seconds(arguments, repeats=3):
    def once():
        started = time.perf_counter()
        subprocess.run([*GAME, *arguments.split()], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    return median(once() for _ in range(repeats))


def main():
    theirs = 1000 * mean(
        gymnasium_loop("CliffWalking-v1", 0.5, 1, 0.1, episodes=500, seed=seed) for seed in range(20)
    )
    ours = seconds(f"{CLIFF} --seeds 1000")
    print(
        f"1,000 cliff runs: {ours:.2f} s, {theirs / ours:.0f} times as fast as Gymnasium ({theirs:.0f} s, from 20 runs)"
    )
    for name, arguments in (
        ("50,000 cliff runs", f"{CLIFF} --seeds 50000"),
        ("100 lake runs of 10M steps", "sweep frozen-lake-8 --steps 10000000 --seeds 100 --json"),
    ):
        one, two = (seconds(f"{arguments} --jobs {jobs}", repeats=1) for jobs in (1, 2))
        print(f"{name}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times")
