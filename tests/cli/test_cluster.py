"""The manual's Dask recipes, run on loopback, and clusters that go wrong."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.helpers import cli_json, refusal
from tests.terminal import GAME, Terminal
from tui_explorer import ExplorerError
from tui_explorer.experiments.cluster import on_dask

MANUAL = (Path(__file__).parents[2] / "docs" / "experiments.md").read_text()
LOOPBACK, MAKE_KEY, USE_KEY, ACROSS_MACHINES = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)
SWEEP = ("sweep", "cliff", "--seeds", "2", "--episodes", "5")


class Cluster:
    def __init__(self, recipe, folder):
        with socket.socket() as spare:
            spare.bind(("127.0.0.1", 0))
            port = str(spare.getsockname()[1])
        recipe = recipe.replace("head", "127.0.0.1").replace("8786", port).replace("8787", "0")
        scheduler, self.worker, sweep = recipe.replace("auto", "1").replace(" &", "").splitlines()
        self.address, self.folder, self.processes = sweep.split()[-1], folder, []
        self.scheduler = self.start(f"{scheduler} --port {port}", "Scheduler at")

    def start(self, line, ready, **env):
        command = [sys.executable, "-m", *line.split()]
        process = psutil.Popen(
            command, stderr=subprocess.PIPE, text=True, cwd=self.folder, env=os.environ | env
        )
        self.processes.append(process)
        assert any(ready in line for line in process.stderr)
        return process

    def add_worker(self, **env):
        return self.start(self.worker, "Registered to", **env)

    def family(self):
        alive = [each for each in self.processes if each.poll() is None]
        return [member for each in alive for member in (each, *each.children(recursive=True))]


@contextmanager
def running(recipe, folder):
    cluster = Cluster(recipe, folder)
    try:
        yield cluster
    finally:
        for process in cluster.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in cluster.processes:
            process.communicate()


def another_release(folder):
    (metadata := folder / "old" / "tui_explorer-0.1.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: tui-explorer\nVersion: 0.1\n")
    return os.pathsep.join([str(metadata.parent), *sys.path])


def test_the_recipe_stays_on_loopback_and_a_dying_scheduler_loses_nothing(tmp_path):
    with running(LOOPBACK, tmp_path) as cluster:
        cluster.add_worker()
        sockets = [each for process in cluster.family() for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        flags = ("--seeds", 1_000_000, "--dask", cluster.address, "--csv", tmp_path / "runs.csv")
        with Terminal(*GAME, "sweep", "cliff", "--episodes", 500, *flags, size=(200, 24)) as shell:
            shell.wait_for(" 1%")
            cluster.scheduler.kill()
            shell.wait_for("the scheduler has stopped")
            assert shell.child.wait() == 2
            assert b"Traceback" not in shell.output + shell.child.read()
    assert len((tmp_path / "runs.csv").read_text().splitlines()) > 1


def test_the_tls_recipe_admits_only_holders_of_the_key(tmp_path, monkeypatch):
    script = f"{MAKE_KEY}{USE_KEY}env | grep ^DASK_"
    settings = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, text=True).splitlines()
    for setting in settings:
        monkeypatch.setenv(*setting.split("=", 1))
    with running(ACROSS_MACHINES, tmp_path) as cluster:
        cluster.add_worker()
        command = [*GAME, *SWEEP, "--json", "--dask", cluster.address]
        assert json.loads(subprocess.check_output(command)) == cli_json(*SWEEP, "--jobs", 1)
        for setting in settings:
            monkeypatch.delenv(setting.split("=")[0])
        for address in (cluster.address, cluster.address.replace("tls", "tcp")):
            assert "no Dask scheduler answers" in refusal(*SWEEP, "--dask", address)


def test_a_worker_with_another_release_is_refused_whenever_it_joins(tmp_path):
    with running(LOOPBACK, tmp_path) as cluster:
        first = cluster.add_worker()
        with (
            pytest.raises(ExplorerError, match=r"a worker has tui-explorer 0\.1"),
            on_dask(cluster.address) as runner,
        ):
            first.terminate()
            first.wait()
            cluster.add_worker(PYTHONPATH=another_release(tmp_path))
            runner.executor.submit(int).result()
        assert re.search(r"worker at \S+ has tui-explorer 0\.1", refusal(*SWEEP, "--dask", cluster.address))


def test_a_scheduler_with_another_release_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", another_release(tmp_path))
    with running(LOOPBACK, tmp_path) as cluster:
        assert "the scheduler has tui-explorer 0.1" in refusal(*SWEEP, "--dask", cluster.address)
