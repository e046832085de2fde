"""An algorithm and an exploration from outside the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pytest
from msgspec import Meta

import tui_explorer
from tests.helpers import cli, cli_json, grid, new_run
from tests.ui.pilot import running
from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS, epsilon_greedy
from tui_explorer.algorithms.learner import best_value, draw_best, nudge, replayed
from tui_explorer.algorithms.q_learning import q_learning
from tui_explorer.algorithms.registry import Algorithm, Exploration, Setting, register
from tui_explorer.compiler import inlined
from tui_explorer.storage.catalogue import SHIPPED

RIGHT = 1


class Diary(NamedTuple):
    moves: np.ndarray
    length: np.ndarray


@inlined
def learn_and_note(agent, move):
    q_learning(agent, move)
    diary = agent.memory
    row = diary.moves[diary.length[0] % len(diary.moves)]
    row[0], row[1], row[2], row[3], row[4] = move.state, move.action, move.reward, move.next_state, move.ends
    diary.length[0] += 1


@inlined
def reread(agent, last_move):
    diary = agent.memory
    for back in range(min(diary.length[0], len(diary.moves))):
        row = diary.moves[(diary.length[0] - 1 - back) % len(diary.moves)]
        move = replayed(int(row[0]), int(row[1]), row[2], int(row[3]), row[4] > 0)
        nudge(agent, move, 0.0 if move.ends else best_value(agent, move.next_state))
    diary.length[0] = 0


@inlined
def never_explore(agent, state, urge, pick):
    return draw_best(agent.q, state, agent.actions, pick), False


BACKWARDS = Algorithm(
    "backwards",
    learn_and_note,
    worth="best Q(s')",
    summary="Learns each episode again, from its end",
    settings=(
        Setting("recall", Annotated[int, Meta(ge=1, le=99)], "Moves relearned.", "moves relearned", 20),
    ),
    memory=lambda q, settings: Diary(np.zeros((settings["recall"], 5)), np.zeros(1, int)),
    after_episode=reread,
)


@pytest.fixture(autouse=True)
def registered():
    register(BACKWARDS)
    yield
    del ALGORITHMS["backwards"]
    EXPLORATIONS.pop("greedy", None)


@pytest.mark.parametrize(("recall", "values"), [(20, [7, 8, 9, 10]), (2, [-1, -1, 9, 10])])
def test_it_has_its_own_setting_and_memory_and_acts_when_an_episode_ends(recall, values):
    run = new_run(grid("S...G"), algorithm="backwards", recall=recall, alpha=1, gamma=1)
    for _ in range(4):
        run.step(RIGHT)
    assert run.q[:4, RIGHT].tolist() == values


def test_it_gets_flags_help_defaults_sweeps_and_files(tmp_path):
    assert "--recall N" in cli("train", "--help").stdout
    trained = cli_json(
        "train", "cliff", "--algorithm", "backwards", "--recall", 5, "--save", tmp_path / "a.npz"
    )
    assert (trained["expected_score"], trained["settings"]["recall"]) == (-13, 5)
    assert "--recall 5" in trained["command"]
    assert tui_explorer.load_agent(tmp_path / "a.npz", "cliff").settings["recall"] == 5
    swept = tui_explorer.sweep("cliff", 2, algorithm="backwards", recall=[1, 9], episodes=5)
    assert [each["recall"] for each in swept] == [1, 9]


async def test_it_is_in_the_form_and_the_step_view(player):
    async with running(player, "cliff") as app:
        await app.press("n T left")
        assert "backwards" in app.text
        await app.press("up")
        assert "moves relearned" in app.text
        await app.press("enter n")
        assert "γ×best Q(s')" in app.text


def test_exploration_is_a_separate_piece():
    register(Exploration("greedy", never_explore, epsilon_greedy.expected_value))
    run = new_run(grid("SG", "max_moves = 1"), exploration="greedy", epsilon=1, gamma=0, steps=1000).finish()
    assert run.visits[0, RIGHT] >= 997


def test_only_the_algorithm_in_use_is_compiled_and_an_edit_to_its_file_is_noticed(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(tui_explorer.__file__).parent, tmp_path / "tui_explorer", ignore=ignored)
    shutil.copytree(SHIPPED, package / "levels", dirs_exist_ok=True)
    code = (
        "from tests.helpers import grid, new_run\n"
        "print(new_run(grid('SG'), alpha=1, gamma=1, steps=99_999).finish().q[0, 1])"
    )
    env = os.environ | {"PYTHONPATH": str(SHIPPED.parent), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def learned():
        return float(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env))

    assert learned() == 10
    assert ["q-learning" in path.name for path in (tmp_path / "cache").rglob("*.nbi")] == [True]
    file = package / "algorithms" / "q_learning.py"
    file.write_text(file.read_text().replace("move, future)", "move, future + 5)"))
    assert learned() == 15
