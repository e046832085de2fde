"""Seeded random keys, clicks and resizes on a real pty. `make stress` sends 100,000; a test sends a few."""

import random
import sys
import tempfile
from contextlib import suppress

import pexpect

from tests.terminal import GAME, Terminal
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
    *"tnvMEXeHHH",
    *OTHERS,
]
KEYS_PER_START = 2500


def stress(keys, seed, folder):
    """Returns the end of the output of each crash."""
    dice, crashes = random.Random(seed), []
    missions = [f"mission {each.id}" for each in campaign()]
    while keys > 0:
        start = dice.choice(
            [
                *COURSE,
                *missions,
                "",
                "",
                "daily",
                "lab two-hours --name Stress --hand-in " + f"{folder}/stress.json",
            ]
        )
        with Terminal(*GAME, *start.split(), "--seed", seed, TUI_EXPLORER_HOME=folder) as game:
            child, output = game.child, b""
            child.expect_exact(b"Help")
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
                crashes.append(f"{start}: {output[-6000:].decode(errors='replace')}")
    return crashes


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
