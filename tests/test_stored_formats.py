"""Files as this release wrote them, from scripted games. Never remake them: add new ones beside them."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.helpers import cli_json, grid, play
from tui_explorer import load_level, train
from tui_explorer.lab.classroom import Classroom
from tui_explorer.missions.catalogue import campaign
from tui_explorer.play.player import Player
from tui_explorer.play.session import Session
from tui_explorer.server.registrar import Registrar
from tui_explorer.storage.scorebook import Scorebook

SAMPLES = Path(__file__).parent / "samples"


def test_the_scorebook_replays_and_resumes(home):
    home.data.mkdir()
    shutil.copy(SAMPLES / "scores-format-1.sqlite", home.scorebook)
    shutil.copy(SAMPLES / "preferences.json", home.preferences)
    games = cli_json("scores")
    assert [game["level"] for game in games] == ["level", "frozen-lake", "commute", "nim"]
    for game in games:
        again = cli_json("review", "--game", game["id"])
        assert (again["score"], again["mistakes"]) == pytest.approx((game["score"], game["mistakes"]))
    player = Player(home)
    for level in (SAMPLES / "level.toml", "frozen-lake", "commute", "nim"):
        assert len(player.scorebook.entries(load_level(level))) == 1
    session = Session(player, player.last_level(), seed=0)
    session.resume()
    assert (session.seed, session.level.state_name(session.game.state)) == (3, "2,1")


def test_format_1_is_upgraded_by_the_first_write_and_keeps_every_game(home):
    home.data.mkdir()
    shutil.copy(SAMPLES / "scores-format-1.sqlite", home.scorebook)
    book = Scorebook(home.scorebook)
    before = book.entries()
    assert home.scorebook.read_bytes() == (SAMPLES / "scores-format-1.sqlite").read_bytes()
    book.add(play(grid("SG"), "R"), "play", helped=True)
    *kept, added = book.entries()
    assert (kept, added.helped) == (before, True)
    with closing(sqlite3.connect(home.scorebook)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)


def test_a_read_only_format_1_scorebook_is_listed_like_a_writable_one(home, monkeypatch):
    home.data.mkdir()
    shutil.copy(SAMPLES / "scores-format-1.sqlite", home.scorebook)
    connect = sqlite3.connect
    with monkeypatch.context() as patch:  # permissions do not bind root
        patch.setattr(
            sqlite3, "connect", lambda path, **more: connect(f"file:{path}?mode=ro", uri=True, **more)
        )
        games = cli_json("scores")
    assert home.scorebook.read_bytes() == (SAMPLES / "scores-format-1.sqlite").read_bytes()
    assert len(games) == 4
    assert games == cli_json("scores")


def test_format_2_keeps_waste_help_and_an_opponent(home):
    home.data.mkdir()
    shutil.copy(SAMPLES / "scores-format-2.sqlite", home.scorebook)
    games = [(game["wasted"], game["helped"], game["medal"]) for game in cli_json("scores")]
    assert games == [(0, False, "gold"), (1, False, "silver"), (0, True, "")]
    session = Session(Player(home), load_level("nim"), seed=0)
    session.resume()
    assert (session.rival.name, len(session.game.moves), session.game in session.helped) == (
        "perfect",
        2,
        True,
    )


def test_the_agent_keeps_its_policy():
    assert cli_json("evaluate", "textbook", SAMPLES / "agent-format-1.npz")[
        "expected_score"
    ] == pytest.approx(-2.47421192)


def test_the_hand_in_is_graded_the_same():
    (row,) = cli_json("grade", SAMPLES / "lab.toml", SAMPLES / "hand-ins")
    assert (row["status"], row["tasks_done"]) == ("ok", 3)


def test_a_format_1_server_folder_keeps_its_marks_and_gives_none_to_the_next_lab(tmp_path):
    folder = shutil.copytree(SAMPLES / "server-format-1", tmp_path / "server")
    before = json.loads((SAMPLES / "server-format-1.json").read_text())

    def marks(*flags):
        (row,) = cli_json("results", "--data", folder, *flags)
        return row

    assert before.items() <= marks().items()
    for source in (None, "two-hours", "week-1"):
        Registrar(Classroom.at(folder), source).publish({})
        assert before.items() <= marks("--lab", "Q-learning in two hours").items()
    assert marks()["tasks_done"] == 0


def test_format_2_of_hand_ins_and_of_a_server_folder(tmp_path):
    folder = shutil.copytree(SAMPLES / "server-format-2", tmp_path / "server")
    (served,) = cli_json("results", "--data", folder)
    (sent,) = cli_json("grade", SAMPLES / "week.toml", SAMPLES / "hand-in-format-2.json")
    assert [(row["status"], row["points"]) for row in (served, sent)] == [("ok", 10)] * 2


@pytest.mark.parametrize("run", json.loads((SAMPLES / "tables-1.0.0.json").read_text()))
def test_a_run_that_is_given_alpha_or_epsilon_keeps_its_table(run):
    """If one must ever change, LEARNER_VERSION must rise with it."""
    table = train(run["level"], **run["options"]).agent.q
    assert hashlib.sha256(table.tobytes()).hexdigest()[:16] == run["sha256"]


def test_a_shipped_mission_keeps_the_fingerprint_that_its_results_are_stored_under():
    stored = json.loads((SAMPLES / "mission-fingerprints.json").read_text())
    assert stored.items() <= {mission.id: mission.fingerprint for mission in campaign()}.items()
