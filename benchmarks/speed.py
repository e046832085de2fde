"""Steps a second on frozen-lake-8, beside the peers, on one core."""

import os
from statistics import median

import tui_explorer
from benchmarks.peers import gymnasium_loop, jax_scan
from tui_explorer.compiler import compile_everything

SETTINGS = {"alpha": 0.1, "gamma": 0.99, "epsilon": 0.1}


def rate(steps, timed):
    return steps / median(timed() for _ in range(5))


def ours(steps=50_000_000, **options):
    return rate(steps, lambda: tui_explorer.train("frozen-lake-8", steps=steps, **options).seconds)


def main():
    cores = os.sched_getaffinity(0)
    compile_everything()
    os.sched_setaffinity(0, {min(cores)})
    speed, lake = ours(**SETTINGS), "FrozenLake8x8-v1"
    print(f"{'ours':<28}{speed / 1e6:8.2f} M steps/s")
    print(f"{'ours, default settings':<28}{ours() / 1e6:8.2f} M steps/s")
    peers = {
        "Gymnasium, argmax": rate(10**5, lambda: gymnasium_loop(lake, **SETTINGS, steps=10**5)),
        "Gymnasium, ties drawn": rate(
            10**5, lambda: gymnasium_loop(lake, **SETTINGS, steps=10**5, draw_ties=True)
        ),
        "JAX scan": rate(2 * 10**6, jax_scan(**SETTINGS, steps=2 * 10**6)),
    }
    for name, theirs in peers.items():
        print(f"{name:<28}{theirs / 1e6:8.2f} M steps/s, ours is {speed / theirs:,.1f} times as fast")
    os.sched_setaffinity(0, cores)
