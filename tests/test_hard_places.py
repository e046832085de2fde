"""Machines where little can be written, and users who press anything."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tui_explorer
from tests.helpers import refusal
from tests.stress import stress
from tests.terminal import GAME, Terminal
from tui_explorer.storage.catalogue import SHIPPED


def test_an_install_with_nowhere_to_cache_still_trains(tmp_path):
    """A file in a folder's place blocks writing even for root."""
    package = shutil.copytree(
        Path(tui_explorer.__file__).parent,
        tmp_path / "tui_explorer",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copytree(SHIPPED, package / "levels", dirs_exist_ok=True)
    (blocked := package / "training" / "__pycache__").touch()
    env = os.environ | dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "TUI_EXPLORER_HOME"), str(blocked)
    )
    output = subprocess.check_output(
        [sys.executable, "-m", "tui_explorer", "train", "cliff", "--steps", "99999"], cwd=tmp_path, env=env
    )
    assert b"-13" in output


def test_a_home_that_cannot_be_written_is_reported_and_the_game_goes_on(tmp_path):
    (tmp_path / "file").touch()
    with Terminal(*GAME, "first-steps", TUI_EXPLORER_HOME=str(tmp_path / "file" / "home")) as game:
        game.wait_for("q Quit")
        game.press("d d s d d w d d")
        game.wait_for("cannot create")
        game.wait_for("GOAL!")
        game.press("r d")
        game.wait_for("Move 1 of")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's always-full device")
@pytest.mark.parametrize("flag", ["--save", "--csv"])
def test_a_full_disk(flag):
    assert "No space left" in refusal("train", "cliff", flag, "/dev/full")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's always-full device")
def test_stdout_on_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*GAME, "solve", "cliff", "--json"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "No space left" in done.stderr


def test_a_disk_that_is_too_full_for_the_compiled_code(tmp_path):
    output = subprocess.check_output(
        [*GAME, "train", "cliff", "--steps", "99999"],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000)),
    )
    assert b"-13" in output
    indexes = list(tmp_path.rglob("*.nbi"))
    assert indexes and not any(b".nbc" in index.read_bytes() for index in indexes)  # none names unsaved code


def test_random_keys(tmp_path):
    assert stress(500, seed=1, folder=str(tmp_path)) == []
