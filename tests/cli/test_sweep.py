import csv
import json
import signal
import socket
import subprocess
from statistics import mean, stdev

import psutil
import pytest
from distributed import LocalCluster

from tests.helpers import cli, cli_json, refusal
from tests.terminal import GAME, Terminal
from tui_explorer import load_level, sweep, train
from tui_explorer.experiments.cluster import on_dask
from tui_explorer.experiments.reports import sweep_summary
from tui_explorer.experiments.sweep import Sweep

SWEEP = "sweep textbook --algorithm q-learning,dyna-q --alpha 0.1,0.5 --epsilon 0.1 --seeds 60 --episodes 300"
OPTIONS = {"algorithm": ["q-learning", "dyna-q"], "alpha": [0.1, 0.5], "epsilon": 0.1, "episodes": 300}


def run(arguments):
    return subprocess.run([*GAME, *arguments.split()], capture_output=True, text=True, check=True).stdout


def test_any_number_of_jobs_gives_the_same_files(tmp_path):
    outputs = []
    for jobs in (1, 3):
        printed = run(
            f"{SWEEP} --jobs {jobs} --json --csv {tmp_path}/runs.csv --curves {tmp_path}/curves.csv"
        )
        outputs.append([printed, *[(tmp_path / name).read_text() for name in ("runs.csv", "curves.csv")]])
    assert outputs[0] == outputs[1]
    assert json.loads(outputs[0][0]) == sweep("textbook", 60, **OPTIONS)
    assert [len(text.splitlines()) for text in outputs[0][1:]] == [1 + 4 * 60, 1 + 4 * 300]


def test_a_setting_is_the_mean_of_single_runs():
    (entry,) = cli_json("sweep", "cliff", "--alpha", 0.5, "--seeds", 5, "--episodes", 40, "--jobs", 1)
    scores = [train("cliff", alpha=0.5, episodes=40, seed=seed).training_score for seed in range(5)]
    assert entry["training_score"] == pytest.approx(mean(scores))
    assert entry["training_score_ci"] == pytest.approx(2.776 * stdev(scores) / 5**0.5, rel=0.02)
    assert cli_json(*entry["command"].split()[1:])["training_score"] == scores[0]


def test_the_printed_command_repeats_a_sweep():
    first = cli("sweep", "cliff", "--gamma", "1, 0.9", "--seeds", 2, "--jobs", 1).stdout
    assert cli(*first.split("tui-explorer")[-1].split(), "--jobs", 1).stdout == first


def test_stopping_keeps_what_has_finished_and_leaves_no_process(tmp_path):
    with Terminal(
        *GAME, "sweep", "cliff", "--seeds", 2_000_000, "--jobs", 2, "--csv", tmp_path / "a.csv"
    ) as shell:
        shell.wait_for("Sweeping")
        children = psutil.Process(shell.child.pid).children()
        shell.child.kill(signal.SIGINT)
        shell.wait_for("Stopped after")
        assert shell.child.wait() == 130
    assert len(list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))) > 0
    assert len(children) == 2 and not any(child.is_running() for child in children)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--alpha 0.1,x", "alpha, item 2: 'x' is not a number"),
        ("--algorithm sarsa,dyna", "algorithm, item 2: unknown value 'dyna'"),
        ("--seeds 0", "seeds: 0 is out of range"),
        ("--alpha 0.1,0.2 --seeds 900000000", "the limit is 2,000 MB"),
    ],
)
def test_bad_sweeps(flags, words):
    assert words in refusal("sweep", "cliff", *flags.split())


def test_a_scheduler_that_is_not_there():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "no Dask scheduler" in refusal(
            "sweep", "cliff", "--dask", f"127.0.0.1:{reserved.getsockname()[1]}"
        )


def test_dask_gives_the_same_numbers_though_a_worker_is_killed():
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        victims, planned = [cluster.workers[0].pid], Sweep(load_level("textbook"), OPTIONS, 600)

        def kill_one(share):
            if victims and 0 < share < 1:
                psutil.Process(victims.pop()).kill()

        with on_dask(cluster.scheduler_address) as runner:
            planned.run(runner, kill_one)
        assert not victims
        assert sweep_summary(planned) == sweep("textbook", 600, **OPTIONS)
        assert json.loads(run(f"{SWEEP} --dask {cluster.scheduler_address} --json")) == sweep(
            "textbook", 60, **OPTIONS
        )
