"""What a fresh install waits for. Each first run has an empty cache of compiled code."""

import os
import re
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.terminal import GAME, Terminal
from tui_explorer import load_level
from tui_explorer.storage.catalogue import COURSE
from tui_explorer.world.grid import GridLevel


def seconds(*command, is_first=True, runs=5):
    def once():
        with tempfile.TemporaryDirectory() as cache:
            env, started = os.environ | ({"NUMBA_CACHE_DIR": cache} if is_first else {}), time.perf_counter()
            subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)
            return time.perf_counter() - started

    return median(once() for _ in range(runs))


def until_learning_shows(level):
    with (
        tempfile.TemporaryDirectory() as cache,
        Terminal(*GAME, level, NUMBA_CACHE_DIR=cache, TUI_EXPLORER_HOME=cache) as game,
    ):
        game.wait_for("q Quit")
        started = time.perf_counter()
        game.press("t")
        while not re.search(r"steps/s +[1-9]", game.text):
            game.read(0.01)
        return time.perf_counter() - started


def main():
    numpy = seconds(sys.executable, "-c", "import numpy", runs=15)
    grids = [name for name in COURSE if isinstance(load_level(name), GridLevel)]
    for command in (("check",), ("solve",), ("review", "--moves", "URDR")):
        times = sorted((seconds(*GAME, *command, name) / numpy, name) for name in grids)
        print(
            f"{command[0]}: {times[0][0]:.1f} to {times[-1][0]:.1f} ({times[-1][1]}) times NumPy's {numpy:.3f} s"
        )
    for level in ("cliff", "frozen-lake-8"):
        first, later = (seconds(*GAME, "train", level, is_first=is_first) for is_first in (True, False))
        print(f"train {level}: {first:.2f} s at first, and {later:.2f} s later;", end=" ")
        print(f"t shows learning in {median(until_learning_shows(level) for _ in range(3)):.2f} s")
