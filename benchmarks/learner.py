"""A student's own learner, plain and compiled, beside our loop and a Gymnasium loop. Also the checker."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.peers import gymnasium_loop
from tests.homework.learners import CHOOSE, with_max
from tests.terminal import GAME

RUN = ("train", "frozen-lake-8", "--alpha", "0.1", "--gamma", "0.99", "--epsilon", "0.1", "--json")
TEXTS = {way: with_max(way) for way in ("max(q[next_state])", "q[next_state].max()", "np.max(q[next_state])")}
TEXTS["the second, with choose"] = with_max("q[next_state].max()") + CHOOSE


def rate(steps, *flags):
    return (
        steps / json.loads(subprocess.check_output([*GAME, *RUN, "--steps", str(steps), *flags]))["seconds"]
    )


def main():
    peer = 2 * 10**5 / gymnasium_loop("FrozenLake8x8-v1", 0.1, 0.99, 0.1, steps=2 * 10**5)
    ours = rate(10**8)
    print(f"Gymnasium {peer / 1e6:.2f} M steps a second, and ours {ours / 1e6:.0f} M")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in TEXTS.items():
            (path := Path(folder, "mine.py")).write_text(text)
            plain, compiled = rate(10**6, "--learner", path), rate(5 * 10**7, "--learner", path, "--compile")
            started = time.perf_counter()
            subprocess.check_output([*GAME, "learner", "check", path])
            print(
                f"{name}: plain {plain / peer:.1f} times Gymnasium, compiled {compiled / ours:.2f} of ours;",
                end=" ",
            )
            print(f"checked in {time.perf_counter() - started:.2f} s", flush=True)
