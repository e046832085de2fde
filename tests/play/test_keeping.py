"""Nothing is lost, and nothing is left running."""

import os

import numpy as np
import pytest

from tests.helpers import grid
from tests.play.test_session import make_moves
from tui_explorer import ExplorerError, load_level
from tui_explorer.planning import iteration
from tui_explorer.play.history import rated_histories
from tui_explorer.play.pace import FULL_SPEED
from tui_explorer.play.player import Limits, Player
from tui_explorer.play.race import perfect_opponent
from tui_explorer.play.session import Session
from tui_explorer.storage.preferences import Preferences
from tui_explorer.world.options import Options


@pytest.fixture
def slow_solver(monkeypatch):
    """It reports after every sweep, as it does on a large level."""
    monkeypatch.setattr(iteration, "BACKUPS_PER_SLICE", 1)


def test_an_unexpected_exception_is_told_and_later_saves_go_on(player):
    told, session = [], Session(player, grid("SG"), seed=0)
    player.writes.on_problem = told.append
    player.writes.submit(lambda: 1 / 0, patience=5)
    make_moves(session, "R")
    player.writes.flush()
    assert len(player.scorebook.entries()) == len(told) == 1
    assert "ZeroDivisionError" in told[0]


def test_a_level_with_a_latin_1_file_name_is_remembered_and_earns_medals(player, home):
    home.levels.mkdir(parents=True)
    level_id = os.fsdecode(b"caf\xe9")
    (home.levels / f"{level_id}.txt").write_text("SG")
    session = Session(player, player.levels.load(level_id), seed=0)
    session.resume()
    make_moves(session, "R")
    player.writes.flush()
    assert (player.writes.problem, Player(home).last_level().id) == ("", level_id)
    assert rated_histories(player, lambda share: None)[level_id].medal == "gold"


@pytest.mark.parametrize("text", ["[" * 100_000, '{"x":' * 100_000, '{"fog": 3}', "9" * 5000, ""], ids=len)
def test_unreadable_preferences_give_the_defaults(home, text):
    home.config.mkdir()
    home.preferences.write_text(text)
    assert Player(home).preferences == Preferences()


def test_a_rating_that_is_tried_again_reaches_its_game(player, monkeypatch):
    def refuse(ratings):
        raise ExplorerError("the disk is full")

    session = Session(player, grid("SG"), seed=0)
    make_moves(session, "R")
    with monkeypatch.context() as patch:
        patch.setattr(player.scorebook, "rate", refuse)
        session.results.rate(session.game)
        player.writes.flush()
    player.writes.flush()
    assert [entry.medal for entry in player.scorebook.entries()] == ["gold"]


@pytest.mark.parametrize("name", ["perfect", "worker 1"])
def test_a_resumed_game_of_nim_has_the_same_opponent(player, home, name):
    first = Session(player, level := load_level("nim"), seed=1)
    if name == "perfect":
        first.face(name, perfect_opponent(first.solver).agent, second=True)
    else:
        first.train(Options(steps=500), FULL_SPEED).wait()
    first.move(int(level.model.allowed[first.game.state].argmax()))
    first.close()
    player.writes.flush()
    second = Session(Player(home), level, seed=7)
    second.resume()
    assert np.array_equal(second.rival.agent.q, first.rival.agent.q)
    assert second.rival.name == name
    for session in (first, second):
        while not session.game.over:
            session.move(int(level.model.allowed[session.game.state].argmax()))
    assert second.game.moves == first.game.moves
    second.restart()
    assert second.rival.name == ("perfect" if name == "perfect" else "a random mover")


def test_agents_of_the_levels_left_longest_ago_make_room(home):
    player, levels = Player(home, Limits(states=10)), [grid(f"S{'.' * gap}G") for gap in (1, 2, 3)]
    for level in levels:
        session = Session(player, level, seed=0)
        session.train(Options(steps=10), FULL_SPEED).wait()
        session.close()
    assert [len(Session(player, level, seed=0).workers.all) for level in levels] == [0, 1, 1]


def test_a_worker_is_stopped_even_while_it_waits_for_the_solver(player, slow_solver, monkeypatch):
    session, heard = Session(player, grid("S..G", "step_reward = 1"), seed=0), []

    def press_x():
        heard.append(True)
        session.workers.selected.stop()

    monkeypatch.setattr(player.limits.cpu, "rest_behind_all", press_x)
    session.train(Options(gamma=1, steps=100)).wait()  # it first checks whether the values diverge
    assert (session.workers.snapshot.status, len(heard)) == ("stopped", 1)
