"""Jumps, bumps, slips every way, the last gem, and grids with no ending."""

import pytest

from tests.helpers import grid, play, state_of, where
from tests.ui.pilot import running
from tui_explorer import ExplorerError, solve
from tui_explorer.world.level_file import parse_level

JUMP = '[tiles.A]\nreward = 7\neffect = "jump"\nto = "{}"'


def test_a_jump_pays_on_leaving_and_the_game_goes_on():
    game = play(grid("SA#.", "bump_reward = -9", JUMP.format("0,3")), "RU")
    assert ([move.reward for move in game.moves], where(game), game.over) == ([-1, 7], "0,3", False)


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (JUMP.format("0,2"), "cannot land on the wall"),
        (JUMP.format("5,5"), "off the map"),
        ('[tiles.A]\neffect = "jump"', "half of a jump"),
        ('[tiles.A]\neffect = "start"', "put S on the map"),
    ],
)
def test_a_tile_that_makes_no_sense(tables, words):
    with pytest.raises(ExplorerError, match=words) as refused:
        grid("SA#.", "", tables)
    assert "restart" not in str(refused.value)


def test_a_bump_is_a_move_into_the_edge_a_wall_or_a_locked_door():
    game = play(grid("K~DG/S#..", "bump_reward = -3"), "LRURRR")
    assert [move.reward for move in game.moves] == [-3, -3, -1, -5, -1, 10]
    assert play(grid("KSDG", "bump_reward = -3"), "R").score == -3


def test_a_slip_can_go_any_way():
    level = grid(".../.S./..G", 'slip = 0.3\nslip_to = "any"')
    world, entries = level.model.outcomes, level.model.entries(state_of(level, "1,1"), 0)
    odds = {level.state_name(world.next_state[entry]): world.probability[entry] for entry in entries}
    assert odds == pytest.approx({"0,1": 0.7, "1,0": 0.1, "1,2": 0.1, "2,1": 0.1})


def test_the_last_gem_wins():
    game = play(level := grid("$S$", "last_gem_reward = 100"), "LRR")
    assert (game.score, game.succeeded, solve(level).par) == (109, True, 109)
    with pytest.raises(ExplorerError, match="not every gem"):
        grid("$S#$", "last_gem_reward = 100")


def test_with_no_ending_the_values_settle_and_the_level_is_stored_whole():
    level = grid("SA.", 'slip_to = "any"\nbump_reward = -2', JUMP.format("0,2"))
    assert solve(level).gamma < 1 and parse_level(level.source).fingerprint == level.fingerprint


async def test_a_game_with_no_ending_is_played_to_its_limit_and_reviewed(player):
    async with running(player, "jump-grid") as app:
        await app.press("up up left")
        assert "Any move now jumps to 4,1" in app.text
        await app.press("up " * 27 + "e")
        assert "Score 60 = par 60" in app.text
