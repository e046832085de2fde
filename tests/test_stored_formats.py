"""Files as this release wrote them, from scripted games. Never remake them: add new ones beside them."""

import shutil
from pathlib import Path

import pytest

from tests.helpers import cli_json
from tui_explorer import load_level
from tui_explorer.play.player import Player
from tui_explorer.play.session import Session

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


def test_the_agent_keeps_its_policy():
    assert cli_json("evaluate", "textbook", SAMPLES / "agent-format-1.npz")[
        "expected_score"
    ] == pytest.approx(-2.47421192)


def test_the_hand_in_is_graded_the_same():
    (row,) = cli_json("grade", SAMPLES / "lab.toml", SAMPLES / "hand-ins")
    assert (row["status"], row["tasks_done"]) == ("ok", 3)
