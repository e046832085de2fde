"""The app on a real pty: first frame, bytes written, and key delay."""

import itertools
import os
import re
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median, quantiles

import pexpect
import psutil

from tests.terminal import GAME, Terminal
from tui_explorer.play.pace import WATCH_SECONDS

COUNTER = re.compile(rb"Move \d+ of")
EFFECT_SECONDS = 0.6  # long enough for a move's effects to end
BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("q Quit")
Bare().run()
"""


def first_frame(*command):
    started = time.perf_counter()
    with Terminal(*command) as terminal:
        terminal.child.expect_exact(b"Quit")
        return time.perf_counter() - started


def key_delays(terminal, seconds):
    """From a key until the move counter changes."""
    delays, deadline, child = [], time.monotonic() + seconds, terminal.child
    for key in itertools.cycle(["up", "down"]):
        if time.monotonic() > deadline:
            return delays
        time.sleep(0.06)
        with suppress(pexpect.TIMEOUT):
            child.read_nonblocking(1 << 20, 0)
        sent, answer = time.perf_counter(), b""
        terminal.press(key)
        while not COUNTER.search(answer):
            answer += child.read_nonblocking(1 << 16, 10)
        delays.append(1000 * (time.perf_counter() - sent))


def preview_delays(terminal, key):
    """From a key until the last change to the map."""
    delays = []
    for _ in range(9):
        sent = changed = time.perf_counter()
        terminal.press(key)
        while terminal.read(0.5):
            changed = time.perf_counter()
        delays.append(1000 * (changed - sent))
    return delays


def report(name, delays):
    p95 = quantiles(delays, n=20)[-1]
    print(f"key delay {name}: median {median(delays):.1f} ms, p95 {p95:.1f}, most {max(delays):.0f}")


def fresh(level, **options):
    home = tempfile.mkdtemp(dir=os.environ["TUI_EXPLORER_HOME"])
    terminal = Terminal(*GAME, level, "--seed", 1, TUI_EXPLORER_HOME=home, **options)
    terminal.wait_for("q Quit")
    return terminal


def main():
    pairs = [(first_frame(sys.executable, "-c", BARE), first_frame(*GAME, "first-steps")) for _ in range(9)]
    bare, ours = map(median, zip(*pairs, strict=True))
    print(f"first frame: {ours:.2f} s, {ours / bare:.2f} times a bare Textual app's {bare:.2f} s")

    for size in ((80, 24), (200, 60)):
        with fresh("cliff", size=size, COLORTERM="truecolor") as game:
            game.watch(2)
            idle = game.watch(2)
            game.press("t")
            watched = max(game.watch(2) / 2000 for _ in range(6))
            moves = [
                game.press(key) or game.watch(EFFECT_SECONDS)
                for key in ["up"] * 3 + ["right"] * 9 + ["down"] * 2
            ]
            print(f"{size}: idle {idle} B, watched training at most {watched:.1f} kB/s,", end=" ")
            print(f"a move {median(moves):.0f} B (at most {max(moves)})")

    for level, keys in (
        ("textbook", "up up right right right"),
        ("mud", "right " * 10),
        ("commute", "enter enter"),
    ):
        with fresh(level, COLORTERM="truecolor") as game:
            game.watch(2)
            moves = [game.press(key) or game.watch(EFFECT_SECONDS) for key in keys.split()]
            print(f"{level}: a move and its effects {median(moves):.0f} B (at most {max(moves)}),", end=" ")
            print(f"then idle {game.watch(1)} B")

    with fresh("ghost-pincer", COLORTERM="truecolor") as game:  # each move changes every value in sight
        game.press("t f")
        game.wait_for("done")
        game.watch(1)
        moves = [game.press(key) or game.watch(EFFECT_SECONDS) for key in ("up", "up", "right", "right")]
        print(f"among ghosts, with values shown: a move {median(moves):.0f} B (at most {max(moves)})")

    for mission in ("just-patient-enough", "itchy-feet", "short-memory", "nerves-of-steel"):
        with Terminal(*GAME, "mission", mission) as game:
            game.wait_for("It e")
            delays = preview_delays(
                game, "left" if mission in ("short-memory", "nerves-of-steel") else "right"
            )
            print(
                f"{mission}: the preview follows the dial in {median(delays):.0f} ms (at most {max(delays):.0f})"
            )

    for level in ("cliff", "frozen-lake-8", "big-maze"):
        with fresh(level) as game:
            game.watch(2)
            before = sum((process := psutil.Process(game.child.pid)).cpu_times())
            game.press("t")
            game.watch(WATCH_SECONDS)
            print(
                f"a watched run on {level}: {(sum(process.cpu_times()) - before) / WATCH_SECONDS:.1%} of a core"
            )

    with fresh("cliff") as game:
        game.watch(2)
        report("while effects play", key_delays(game, 5))

    with tempfile.TemporaryDirectory() as cold, fresh("big-maze", NUMBA_CACHE_DIR=cold) as game:
        report("during the first compile", key_delays(game, 5))
    endless_run = "T up up 9999999999 enter "
    for name, keys in (("while watching", "t"), ("with two workers at full speed", "f " + endless_run * 2)):
        with fresh("big-maze") as game:
            game.watch(1.5)
            for key in keys.split():
                game.press(key)
                game.watch(0.3)
            report(name, key_delays(game, 8))
