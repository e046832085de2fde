"""A class on loopback: all log in at once, then play and train. The clients share the server's cores."""

import asyncio
import itertools
import random
import re
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.helpers import cli_json
from tests.server.host import CODE, serving

CLASSES = (40, 70, 100)
SECONDS = 20
KEYS_PER_SECOND = 3
LAB = '[[level]]\nid = "first-steps"\n[[level]]\nid = "frozen-lake-8"\n'
BEST_WAY = b"llsllwll"


async def read_until(process, pattern):
    seen = b""
    while not re.search(pattern, seen):
        data = await asyncio.wait_for(process.stdout.read(1 << 16), 120)
        assert data, seen[-300:]
        seen += data


async def student(host, number, together, delays, logins):
    dice, started = random.Random(number), time.perf_counter()
    async with host.student(f"student{number}") as seat:
        process = seat.process
        await read_until(process, b"Quit")
        logins.append(time.perf_counter() - started)
        process.stdin.write(BEST_WAY)
        await read_until(process, b"next level|Now press")
        process.stdin.write(b"\r")
        await read_until(process, b"Frozen lake")
        await together.wait()
        await asyncio.sleep(2 * dice.random())
        process.stdin.write(b"ft" if number % 2 else b"t")  # half of the class trains at full speed
        deadline = time.monotonic() + SECONDS
        for count in itertools.count(1):
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(dice.uniform(0.5, 1.5) / KEYS_PER_SECOND)
            sent = time.perf_counter()
            process.stdin.write(b"w")  # the top row of the lake has no holes
            await read_until(process, b"Move %d of" % count)
            delays.append(1000 * (time.perf_counter() - sent))
            if count == 30:
                process.stdin.write(b"t")
        await together.wait()
        await together.wait()


async def run_class(host, size):
    together, delays, logins = asyncio.Barrier(size + 1), [], []
    async with asyncio.TaskGroup() as students:
        for number in range(size):
            students.create_task(student(host, number, together, delays, logins))
        await together.wait()
        await together.wait()
        memory = sum(process.memory_full_info().pss for process in host.family())
        host.process.kill()
        await together.wait()
    kept = sum(row["games"] for row in cli_json("results", "--data", host.classroom.folder))
    print(f"{size} students: {len(logins)} got in, the last in {max(logins):.1f} s;", end=" ")
    print(f"key delay median {median(delays):.0f} ms, p95 {quantiles(delays, n=20)[-1]:.0f} ms;", end=" ")
    print(f"{memory / 2**20:,.0f} MiB PSS; {kept} games after kill -9", flush=True)


def main():
    for size in CLASSES:
        with tempfile.TemporaryDirectory() as folder:
            (lab := Path(folder, "lab.toml")).write_text(LAB)
            with serving(Path(folder, "server"), "--code", CODE, "--lab", lab) as host:
                asyncio.run(run_class(host, size))
