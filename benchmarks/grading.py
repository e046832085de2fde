"""300 scripted hand-ins of the two-hours lab, in a zip, from the command line."""

import json
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from tests.lab.students import at_home, play, train
from tests.terminal import GAME

STUDENTS = 300
RUNS = {
    "near-and-far": [{"gamma": 0.5}, {"gamma": 0.85}],
    "cliff": [{"episodes": 50}, {"algorithm": "sarsa", "alpha": 0.1, "epsilon": 0.1, "episodes": 10_000}],
    "textbook": [{"alpha": 0.001}],
}


def main():
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(sent := Path(folder, "submissions.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(STUDENTS):
                player = at_home(Path(folder), "two-hours", f"s{number}", Path(folder, f"{number}.json"))
                for place, level in enumerate(player.enrolment.lab.levels):
                    play(player, place, seed=number)
                    for options in RUNS.get(level.id, []):
                        train(player, place, seed=number, **options)
                archive.write(player.enrolment.hand_in, f"s_{number}_1_work.json")
        started = time.perf_counter()
        rows = json.loads(subprocess.check_output([*GAME, "grade", "two-hours", sent, "--json"]))
        print(f"{len(rows)} hand-ins in {time.perf_counter() - started:.1f} s;", end=" ")
        print(
            f"{sum(row['status'] == 'ok' for row in rows)} ok, {sum(bool(row['copy_of']) for row in rows)} copies"
        )
