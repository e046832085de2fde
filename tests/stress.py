"""Seeded random keys, clicks and resizes on a real pty. `make stress` sends 100,000; a test sends a few."""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pexpect

from tests.homework.learners import CHOOSE, RIGHT, with_max
from tests.terminal import GAME, Terminal
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.missions.catalogue import campaign
from tui_explorer.storage.catalogue import COURSE

ESCAPE = "\x1b[27u"  # a bare one would join the key after it
ARROWS = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"]
OTHERS = [
    "\t",
    "\x1b[5~",
    "\x1b[6~",
    "\x1b[H",
    "\x1b[F",
    "\x7f",
    "\x13",
    "\x0f",
    "\x05",
    "\x14",
    "\x10",
    "é",
]
KEYS = [
    *ARROWS * 9,
    *"\r" * 14,
    *[ESCAPE] * 5,
    *"tTpxfgmyroevnzbXiENMcuU[]-+,.?: 0123456789",
    *"tnnnvMEXeHHiO",
    *OTHERS,
]
KEYS_PER_START = 500


def stress(keys, seed, folder):
    """Returns the end of the output of each crash."""
    dice, crashes = random.Random(seed), []
    starts = _starts(folder)
    while keys > 0:
        start, first_keys = dice.choice(dice.choice(starts))
        seeded = () if start == "daily" else ("--seed", seed)
        with Terminal(*GAME, *start.split(), *seeded, TUI_EXPLORER_HOME=folder) as game:
            child, output = game.child, b""
            child.expect_exact(b"Help")
            game.press(first_keys)
            with suppress(pexpect.EOF, OSError):
                for _ in range(min(keys, KEYS_PER_START)):
                    keys -= 1
                    _disturb(child, dice)
                    with suppress(pexpect.TIMEOUT):
                        output = output[-20_000:] + child.read_nonblocking(
                            1 << 20, dice.choice([0.0005, 0.02])
                        )
                child.kill(15)
            child.expect(pexpect.EOF, timeout=60)  # a hang is a failure too
            output += child.before
            if child.wait() != 0 or b"Traceback" in output:
                after_the_screen = output.rpartition(b"\x1b[?1049l")[2][-6000:].decode(errors="replace")
                crashes.append(
                    f"{start}: status {child.exitstatus}, signal {child.signalstatus}\n{after_the_screen}"
                )
    return crashes


def _starts(folder):
    """Groups of arguments, each with the keys that lead to a screen which random ones seldom stay on."""
    Path(folder, "right.py").write_text(RIGHT + CHOOSE + "    print(state)\n")
    Path(folder, "wrong.py").write_text(with_max("q[next_state, next_state]"))
    return [
        [(level, "") for level in COURSE],
        [(f"mission {each.id}", "") for each in campaign()],
        [("", ""), ("daily", ""), (f"lab two-hours --name Stress --hand-in {folder}/stress.json", "c")],
        [(level, key) for level in COURSE for key in "iiEXMvbo"],
        [
            (level, "n T" + " right" * count + " enter")
            for level in COURSE
            for count in range(len(ALGORITHMS))
        ],
        [(f"{level} --learner {folder}/{name}.py", "n") for level in COURSE for name in ("right", "wrong")],
    ]


def _disturb(child, dice):
    kind = dice.random()
    if kind < 0.01:
        child.setwinsize(*dice.choice([(24, 80), (24, 80), (dice.randint(1, 70), dice.randint(1, 220))]))
    elif kind < 0.04:
        place = f"{dice.choice([0, 0, 32, 64, 65])};{dice.randint(1, 80)};{dice.randint(1, 24)}"
        child.send(f"\x1b[<{place}M\x1b[<{place}m")
    else:
        child.send(dice.choice(KEYS))


if __name__ == "__main__":
    count, first_seed = map(int, sys.argv[1:] or (100_000, 0))
    with tempfile.TemporaryDirectory() as home:
        found = stress(count, first_seed, home)
    print(*found, f"{count:,} keys, {len(found)} crashes", sep="\n")
    sys.exit(bool(found))
