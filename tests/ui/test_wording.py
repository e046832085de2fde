"""What the board, the table and the dialogs say is so."""

import shlex

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import cli_json, grid, play
from tests.ui.pilot import running
from tui_explorer import load_level
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.play.player import Enrolment, Limits, Player
from tui_explorer.training.agent import Agent
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.views.canvas import Canvas
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.options import Options

SUFFIXES = {"k": "e3", "M": "e6", "B": "e9", "T": "e12"}
VALUES = st.floats(-2, 2) | st.floats(-2000, 2000) | st.floats(-1e18, 1e18) | st.sampled_from([-0.5, -99.96])


def board(scene):
    return presenter_for(scene.level).board(scene)


def banner(game):
    return presenter_for(game.level).banner(game)


def painted(view, width, height):
    return ["".join(text for text, _ in line) for line in view.paint(Canvas(width, height))]


@settings(max_examples=300)
@given(st.lists(VALUES, min_size=1, max_size=8), st.integers(16, 70), st.booleans())
def test_q_columns_stay_apart_and_true(values, width, has_visits):
    q = np.resize(values, (3, 4))
    view = TableView(Agent(grid("S.G"), q, np.ones((3, 4), int) if has_visits else None), focus=0)
    heading, *rows = painted(view, width, 5)
    actions = ["↑→↓←".index(word) for word in heading.split() if word in "↑→↓←"]
    for state, row in enumerate(rows):
        assert len(row) <= width
        assert len(row.split()) == len(heading.split())
        for action, word in zip(actions, row.split()[1:], strict=False):
            shown = float(word.lstrip("*").translate(str.maketrans(SUFFIXES)))
            assert shown == pytest.approx(q[state, action], rel=0.34 if "e" in word else 0.05, abs=0.51)


def test_only_cells_that_can_be_reached_are_unseen():
    level = grid("S..G#..")
    blank = Agent(level, level.model.blank_table(), np.zeros((level.model.states, 4), int))
    drawn = "".join(painted(board(Scene(level, agent=blank)), 32, 5)[:-2])  # less the legend
    assert drawn.count("·") == 2


def test_a_coin_is_not_the_goal():
    level = load_level("near-and-far")
    assert banner(play(level, "LL"))[0][0] == " COIN! "
    wide = grid(f"oS{'.' * 20}G", tables='[tiles.o]\nreward = 1\neffect = "end"')
    assert banner(play(wide, "R" * 21))[0][0] == " GOAL! "
    assert "goal at 0,22" in "".join(painted(board(Scene(wide)), 100, 10))


def lab_with_its_own_cliff(folder):
    (folder / "cliff.txt").write_text("S.G")
    (folder / "lab.toml").write_text('[[level]]\nid = "cliff.txt"\n[[level]]\nid = "mud"')
    return read_lab(str(folder / "lab.toml"))


async def test_repeat_runs_the_lab_s_own_file(tmp_path, home):
    lab = lab_with_its_own_cliff(tmp_path)
    async with running(Player(home, enrolment=Enrolment(lab, "Al")), lab.levels[0].level()) as app:
        app.session.train(Options(steps=300))
        await app.finish_training()
        await app.press("y")
        again = cli_json(*shlex.split(app.app.clipboard)[1:])
        assert again["q"] == app.session.workers.snapshot.agent.by_name()["q"]
        await app.press("q X enter y")
        assert shlex.split(app.app.clipboard)[1:3] == ["sweep", str(tmp_path / "cliff.txt")]


def test_repeat_on_a_server_names_the_file_without_the_server_s_folders(tmp_path, home):
    lab = lab_with_its_own_cliff(tmp_path)
    player = Player(home, Limits(hosted=True), Enrolment(lab, "Al"))
    levels = [*(stop.level() for stop in lab.levels), player.levels.save(grid("SG", 'name = "own"').spec)]
    assert [player.levels.command_line_name(level) for level in levels] == ["cliff.txt", "mud", "own.toml"]
