"""Each feature through the command line, Python and the app, on caves of growing size."""

import os
import subprocess
import time
from pathlib import Path

import tui_explorer
from benchmarks.app import fresh
from tests.terminal import GAME

SIZES = (12, 40, 120, 512)
MOVES = "RD" * 10
COMMANDS = {
    "check": "check {}",
    "solve": "solve {} --json",
    "train, 1M steps": "train {} --steps 1000000 --json",
    "review": f"review {{}} --moves {MOVES}",
    "sweep, 20 × 1M steps": "sweep {} --steps 1000000 --seeds 20",
    "random policy": "solve {} --policy random --json",
    "policy iteration": "solve {} --method policy-iteration --json",
    "solve --plot": "solve {0} --plot {0}.png",
    "classify": "classify {} --teacher perfect --model tree",
    "cluster": "cluster {}",
}
CALLS = {
    "load_level": tui_explorer.load_level,
    "solve": tui_explorer.solve,
    "train, 1M steps": lambda path: tui_explorer.train(path, steps=10**6),
    "review": lambda path: tui_explorer.review(path, MOVES),
}
KEYS = {
    "a move": ("d", "Move 1 of"),
    "step view": ("n n", "Update 1"),
    "value iteration": ("q i n", "After sweep 1"),
    "a dial": ("h", "Settled"),
}


def timed(work, *arguments):
    started = time.perf_counter()
    return "refused" if work(*arguments) is False else f"{time.perf_counter() - started:.3f}"


def in_the_app(path):
    started = time.perf_counter()
    with fresh(path) as game:
        times = [f"{time.perf_counter() - started:.3f}"]
        game.wait_for("┄" if game.press("t") else "par ")
        game.press("x")
        game.watch(0.5)
        for keys, words in KEYS.values():
            times.append(timed(lambda: game.press(keys) or game.wait_for(words)))  # noqa: B023
    return times


def main():
    paths = [Path(os.environ["TUI_EXPLORER_HOME"], f"cave{size}.toml") for size in SIZES]
    for size, path in zip(SIZES, paths, strict=True):
        path.write_bytes(
            subprocess.check_output([*GAME, "generate", "cave", "--size", str(size), "--seed", "9"])
        )

    def row(name, cells):
        print(f"{name:<28}" + "".join(f"{cell:>10}" for cell in cells), flush=True)

    def run(command):
        return subprocess.run([*GAME, *command.split()], capture_output=True).returncode == 0

    row("seconds, by states", [tui_explorer.train(path, steps=1).agent.level.model.states for path in paths])
    for name, command in COMMANDS.items():
        row(f"CLI {name}", [timed(run, command.format(path)) for path in paths])
    for name, call in CALLS.items():
        row(f"Python {name}", [timed(call, path) for path in paths])
    for name, cells in zip(("first frame", *KEYS), zip(*map(in_the_app, paths), strict=True), strict=True):
        row(f"app {name}", cells)
