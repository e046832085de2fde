from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import cli, cli_json, refusal, roughened
from tui_explorer import ExplorerError
from tui_explorer.missions.catalogue import campaign, read_mission
from tui_explorer.storage.catalogue import SHIPPED

FILES = {path.stem.partition("-")[2]: path.read_text() for path in (SHIPPED / "missions").glob("*.toml")}


def written(tmp_path, text):
    (path := tmp_path / "mine.toml").write_bytes(text.encode())
    return path


@pytest.mark.parametrize(
    ("mission_id", "old", "new", "words"),
    [
        ("itchy-feet", '"tune"', '"tuen"', "Did you mean 'tune'?"),
        ("itchy-feet", 'kind = "tune"', "", "the key 'kind' is missing"),
        ("itchy-feet", 'dial = "epsilon"', 'dial = "epsilom"', "dial: unknown key 'epsilom'. Did you mean"),
        ("itchy-feet", "0.9, 1]", "0.9, 7]", "epsilon: 7.0 is out of range"),
        ("itchy-feet", "[5000, 2100, 1200]", "[1200, 2100, 5000]", "stars: these are not three steps"),
        (
            "itchy-feet",
            "{passed}",
            "{past}",
            "card: a tune mission has no fact {past}. Did you mean 'passed'?",
        ),
        ("itchy-feet", "episodes = 8000", "episodes = 8000000", "training: a run could take over"),
        ("itchy-feet", "S.........G", "S....?....G", "level, map row 1, column 5: unknown tile"),
        ("be-the-robot", "max_moves = 25", "slip = 0.1", "level: a blind mission needs certain moves"),
        ("fading-prize", "choices = [0, 25, 96, 100]", "", "rounds, item 1, choices"),
        ("any-way-out", "step_reward = -5", "step_rewad = -5", "rounds, item 2: unknown key"),
        ("stuck-in-the-mud", "Reach the goal", "Reach " * 30, "brief: it has"),
    ],
)
def test_a_broken_file_gets_the_place_and_the_cure(tmp_path, mission_id, old, new, words):
    assert old in FILES[mission_id]
    message = refusal("mission", written(tmp_path, FILES[mission_id].replace(old, new)))
    assert "mine.toml" in message and words in message


@given(st.sampled_from(campaign()), st.integers(0, 1500), st.integers(0, 6), st.text(max_size=4))
def test_any_edit_gives_a_mission_or_a_message(tmp_path, mission, start, cut, typed):
    text = FILES[mission.id]
    same = read_mission(written(tmp_path, "\ufeff" + roughened(text, start)), mission.id)
    assert same.fingerprint == mission.fingerprint
    with suppress(ExplorerError):
        assert read_mission(written(tmp_path, text[:start] + typed + text[start + cut :]), "edited").attempt(
            0
        )


@pytest.mark.parametrize("mission", campaign(), ids=lambda mission: mission.id)
def test_check_passes_the_shipped_missions(tmp_path, mission):
    assert cli_json("check", written(tmp_path, FILES[mission.id]))["par"] == mission.solver.par


@pytest.mark.parametrize(
    ("mission_id", "old", "new", "words"),
    [
        ("the-optimist", "[20, 16, 14]", "[20, 16, 3]", "the best possible is 14"),
        ("the-optimist", "reward = 4", "reward = -4", "doing nothing earns a star"),
        ("creature-of-habit", "{ epsilon = 0.9 }, ", "", "nothing on offer works"),
    ],
)
def test_check_finds_a_mission_that_cannot_be_won_or_lost(tmp_path, mission_id, old, new, words):
    assert words in refusal("check", written(tmp_path, FILES[mission_id].replace(old, new)))


def test_results_follow_the_task_and_not_its_words(tmp_path):
    def fingerprint(old, new):
        return read_mission(written(tmp_path, FILES["itchy-feet"].replace(old, new)), "mine").fingerprint

    assert fingerprint("", "") == fingerprint("Itchy", "Restless") == fingerprint("5000", "6000")
    assert fingerprint("", "") != fingerprint("gamma = 0.9", "gamma = 0.8")


def test_a_players_own_missions_are_listed_and_a_broken_one_is_named(home):
    home.missions.mkdir(parents=True)
    (home.missions / "week-2.toml").write_text(FILES["itchy-feet"])
    (home.missions / "bad.toml").write_text("kind = ")
    assert [each["id"] for each in cli_json("missions")][len(campaign()) :] == ["week-2"]
    assert "bad.toml" in cli("missions").stderr
    assert "Did you mean 'week-2'?" in refusal("mission", "week2")
