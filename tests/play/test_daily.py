import hashlib
import re
from datetime import date, timedelta

import pytest

from tests.helpers import cli, refusal
from tui_explorer.planning.solver import Solver
from tui_explorer.play.daily import ATTEMPTS, Daily
from tui_explorer.play.player import Player
from tui_explorer.world.daily import KINDS, MAX_MOVES, ROUTE_LENGTHS, best_game, puzzle_for
from tui_explorer.world.game import Game
from tui_explorer.world.level_file import parse_level

DAY = date(2027, 1, 4)


def waste_attempt(daily):
    daily.next_attempt()
    for _ in range(MAX_MOVES):
        daily.move(0)


def test_a_year_of_maps_are_all_different_solvable_and_as_they_were():
    puzzles = [puzzle_for(DAY + timedelta(days)) for days in range(365)]
    for puzzle in puzzles:
        level = puzzle.level
        game = Game(level, puzzle.seed, best_game(level, puzzle.seed)[1])
        (row, column), (goal_row, goal_column) = level.cell(game.start), level.first_goal
        assert game.succeeded and game.score == puzzle.best > 0
        assert len(game.moves) in ROUTE_LENGTHS
        assert len(game.moves) > abs(row - goal_row) + abs(column - goal_column)
        if level.model.deterministic:
            assert Solver(level).par == puzzle.best
    assert {puzzle.kind for puzzle in puzzles} == set(KINDS)
    assert len({puzzle.level.fingerprint for puzzle in puzzles}) == 365
    everything = " ".join(f"{puzzle.level.fingerprint} {puzzle.seed}" for puzzle in puzzles)
    assert hashlib.sha256(everything.encode()).hexdigest()[:16] == "5d9d1edea3ca2e53"


def test_every_move_survives_a_restart_and_there_is_no_sixth_attempt(player):
    daily = Daily(player, DAY)
    waste_attempt(daily)
    daily.next_attempt()
    daily.move(1)
    player.writes.flush()
    again = Daily(player := Player(player.home), DAY)
    assert [game.actions for game in again.games] == [[0] * MAX_MOVES, [1]]
    assert again.fog.known == daily.fog.known
    for _ in range(ATTEMPTS + 1):
        waste_attempt(again)
    assert Daily(player, DAY).result() == ["Explorer 2027-01-04 X/5", *[".........."] * ATTEMPTS]
    assert not player.scorebook.entries()  # so no review can show the map


def test_a_second_window_takes_no_move_back(player):
    first, second = Daily(player, DAY), Daily(other := Player(player.home), DAY)
    waste_attempt(first)
    player.writes.flush()
    second.move(2)
    other.writes.flush()
    second.move(2)
    assert second.game.actions == Daily(player, DAY).game.actions == [0] * MAX_MOVES


@pytest.mark.parametrize("days", range(7))
def test_the_best_score_ends_the_day_and_the_result_gives_nothing_away(player, days):
    daily = Daily(player, day := DAY + timedelta(days))
    waste_attempt(daily)
    daily.next_attempt()
    for action in best_game(daily.puzzle.level, daily.puzzle.seed)[1]:
        daily.move(action)
    title, first, second = daily.result()
    assert daily.is_over and (title, second) == (f"Explorer {day} 2/5", "##########")
    assert re.fullmatch(r"#*\.+", first)


def test_the_command_prints_the_days_level(tmp_path):
    printed = cli("daily", "--date", DAY, "--print").stdout
    assert parse_level(printed).fingerprint == puzzle_for(DAY).level.fingerprint
    cli("daily", "--date", DAY, "--print", "--output", tmp_path / "day.toml")
    assert (tmp_path / "day.toml").read_text() == printed


@pytest.mark.parametrize("typed", ["2027-02-30", "tomorrow", "", "4/1/2027"])
def test_a_bad_date_is_refused(typed):
    assert "YYYY-MM-DD" in refusal("daily", "--date", typed, "--print")
