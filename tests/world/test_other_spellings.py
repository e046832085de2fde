"""Levels as people write them, and levels that nobody can win."""

import pytest

from tests.helpers import cli_json, grid, play, refusal
from tests.ui.pilot import running
from tui_explorer import ExplorerError, solve
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.world.level_file import parse_level

CORRIDOR = 'max_moves = {}\nmap = "S....G"\n'
CHAIN = 'max_moves = {}\ngoal = "d"\nstates = {{a.go = "b", b.go = "c", c.go = "d", apart.go = "d"}}\n'
EXIT = CORRIDOR + '[tiles.G]\neffect = "exit"\n'
LOCKED = 'max_moves = {}\nmap = "K.SDG"\n'


@pytest.mark.parametrize(
    "rows", ['["S.X", "..G"]', '[["S", ".", "X"], [".", ".", "G"]]', '[" s . x", ". . g"]']
)
def test_a_map_may_be_a_list(rows):
    assert parse_level(f"Map = {rows}").fingerprint == grid("S.X/..G").fingerprint


def test_a_bad_row_is_named():
    with pytest.raises(ExplorerError, match="map, item 2: True does not fit"):
        parse_level('map = ["SG", true]')


def test_numbers_are_states_and_fractions_are_numbers():
    level = parse_level(
        'start = [10]\ngoal = 30\nfail = [40]\nactions = [0]\nstep_reward = "-1/2"\n'
        '[states.10]\n0 = [{ to = 20, p = "1/7" }, { to = 10, p = "6 / 7" }]\n[states.20]\n0 = 30'
    )
    assert solve(level).agent.by_name()["values"] == pytest.approx({"10": -4, "20": -0.5})


def test_fractions_in_grids_and_flags():
    assert grid("SG", 'slip = "2/3"').fingerprint == grid("SG", f"slip = {2 / 3}").fingerprint
    assert cli_json("solve", "cliff", "--gamma", "9/10")["gamma"] == 0.9
    swept = cli_json("sweep", "first-steps", "--alpha", "1/4,1/2", "--seeds", 1, "--steps", 10)
    assert [row["alpha"] for row in swept] == [0.25, 0.5]


@pytest.mark.parametrize(
    ("typed", "words"), [("1/0", "not a number"), ("1/2/3", "not a number"), ("4/3", "out of range")]
)
def test_bad_fractions(typed, words):
    assert words in refusal("solve", "cliff", "--gamma", typed)


@pytest.mark.parametrize(("text", "moves"), [(CORRIDOR, 5), (CHAIN, 3), (EXIT, 6), (LOCKED, 6)])
def test_check_refuses_a_goal_beyond_the_move_limit_and_its_cure_works(tmp_path, text, moves):
    (path := tmp_path / "far.toml").write_text(text.format(moves - 1))
    said = refusal("check", path)
    assert f"far.toml: the goal is {moves} moves away and max_moves is {moves - 1}" in said
    assert f"at least {moves}." in said
    path.write_text(text.format(moves))
    assert cli_json("check", path)["max_moves"] == moves
    assert cli_json("train", path)["success_rate"] == 1


async def test_the_game_and_the_editor_say_so_and_the_editor_does_not_save_it(player, home):
    async with running(player, parse_level(CORRIDOR.format(3))) as app:
        assert "the goal is 5 moves away and max_moves is 3" in app.text
        await app.press("E")
        assert "The goal is 5 moves" in app.text
        await app.press("ctrl+s")
        assert "Raise max_moves to at least 5" in app.text
    assert not list(home.levels.glob("*"))


async def test_games_and_labs_on_such_a_level_still_open(tmp_path, player):
    (tmp_path / "far.toml").write_text(CORRIDOR.format(3))
    (lab := tmp_path / "lab.toml").write_text('[[level]]\nid = "far.toml"')
    level = read_lab(str(lab)).levels[0].level()
    async with running(player, level) as app:
        await app.press("right right right")
    assert cli_json("review", "--game", 1)["score"] == play(level, "RRR").score == -3
