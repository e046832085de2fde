"""A class on loopback: all log in at once, then play and train. The clients share the server's cores."""

import asyncio
import itertools
import random
import re
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

import pexpect

from tests.helpers import cli_json
from tests.server.host import CODE, serving
from tests.terminal import GAME, Terminal

SECONDS = 20
KEYS_PER_SECOND = 3
LAB = '[[level]]\nid = "first-steps"\n[[level]]\nid = "frozen-lake-8"\n'
BEST_WAY = b"llsllwll"


async def press(process, keys, pattern):
    """The milliseconds until the pattern is on the screen."""
    seen, sent = b"", time.perf_counter()
    process.stdin.write(keys)
    while not re.search(pattern, seen):
        data = await asyncio.wait_for(process.stdout.read(1 << 16), 120)
        assert data, seen[-300:]
        seen += data
    return 1000 * (time.perf_counter() - sent)


async def training(process, number):
    """It yields once it is ready, and then the delay of each key."""
    await press(process, b"\r", b"Frozen lake")
    yield
    process.stdin.write(b"ft" if number % 2 else b"t")  # half of the class trains at full speed
    for count in itertools.count(1):
        yield await press(process, b"w", b"Move %d of" % count)  # the top row of the lake has no holes
        if count == 30:
            process.stdin.write(b"t")


async def campaign(process, number):
    """Half turn a dial, whose every notch trains a robot, and now and then have 40 judged. Half drive."""
    await press(process, b"H", b"Daily map")
    await press(process, b"ss\r", b"Patience")
    if number % 2:
        await press(process, b"s" * 11 + b"\r", b"It e")
        yield
        while True:
            for key, shown in [
                (b"l", rb"0\.05 "),
                (b"l", rb"0\.1 "),
                (b"h", rb"0\.05 "),
                (b"h", b"m 0 "),
            ] * 5:
                yield await press(process, key, shown)
            await press(process, b"\r", b"robots passed")
            await press(process, b"r", b"It e")
    await press(process, b"\r", b"Move 0 of")
    yield
    for count in itertools.count(1):
        yield await press(process, b"h", b"Move %d of" % count)


async def in_a_round(process, number):
    """The projector runs on the same two cores."""
    yield
    await press(process, b"", b"appears in 1")
    await press(process, b"", b"@")
    for count in itertools.count(1):
        yield await press(process, b"w", b"Move %d of" % count)


def run_the_projector(host, until):
    with Terminal(*GAME, "board", "--data", host.classroom.folder, size=(140, 40)) as board:
        board.wait_for("60 of 60 playing")
        board.press("r")
        board.wait_for("to finish in")
        board.press("right enter")
        while not until.is_set():
            with suppress(pexpect.TIMEOUT):
                board.child.read_nonblocking(1 << 16, 0.2)


class Class:
    """`phases` holds how many students press keys in each stretch of time."""

    def __init__(self, host, activity, phases):
        self.host, self.activity, self.phases = host, activity, phases
        self.together, self.logins = asyncio.Barrier(phases[0] + 1), []
        self.delays = [defaultdict(list) for _ in phases]

    async def student(self, number):
        dice, started = random.Random(number), time.perf_counter()
        async with self.host.student(f"student{number}") as seat:
            await press(seat.process, b"", b"Quit")
            self.logins.append(time.perf_counter() - started)
            await self.together.wait()
            await press(seat.process, BEST_WAY, b"next level|Now press")
            await anext(keys := self.activity(seat.process, number))
            await self.together.wait()
            await asyncio.sleep(2 * dice.random())
            for active, delays in zip(self.phases, self.delays, strict=True):
                deadline = time.monotonic() + SECONDS
                while time.monotonic() < deadline and number < active:
                    await asyncio.sleep(dice.uniform(0.5, 1.5) / KEYS_PER_SECOND)
                    delays[number].append(await anext(keys))
            await self.together.wait()
            await self.together.wait()

    async def run(self):
        async with asyncio.TaskGroup() as students:
            for number in range(self.phases[0]):
                students.create_task(self.student(number))
            for _ in range(2):
                await self.together.wait()
            done = threading.Event()
            if self.activity is in_a_round:
                students.create_task(asyncio.to_thread(run_the_projector, self.host, done))
            await self.together.wait()
            done.set()
            memory = sum(process.memory_full_info().pss for process in self.host.family())
            self.host.process.kill()
            await self.together.wait()
        kept = sum(row["games"] for row in cli_json("results", "--data", self.host.classroom.folder))
        print(f"{self.activity.__name__}: {len(self.logins)} got in, the last in {max(self.logins):.1f} s;")
        for by_student in self.delays:
            delays, own = sum(by_student.values(), []), [*map(median, by_student.values())]  # noqa: RUF017
            print(f"  {len(own)} at the keys: median {median(delays):.0f} ms,", end=" ")
            print(f"p95 {quantiles(delays, n=20)[-1]:.0f}; own medians {min(own):.0f} to {max(own):.0f}")
        print(f"  {memory / 1e6:,.0f} MB PSS; {kept} games after kill -9", flush=True)


CLASSES = ((training, [60]), (training, [100]), (campaign, [100]), (in_a_round, [60]), (training, [200, 60]))


def main():
    for activity, phases in CLASSES:
        with tempfile.TemporaryDirectory() as folder:
            (lab := Path(folder, "lab.toml")).write_text(LAB)
            flags = ("--code", CODE, "--lab", lab, "--max-students", "300")
            with serving(Path(folder, "server"), *flags) as host:
                asyncio.run(Class(host, activity, phases).run())
