import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import grid, play, random_game, small_grids
from tui_explorer import load_level, review
from tui_explorer.coaching.review import review_game
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.catalogue import COURSE


@given(small_grids() | st.sampled_from(COURSE).map(load_level), st.integers(0, 10**6))
def test_score_is_par_less_mistakes_plus_luck(level, seed):
    result = review_game(random_game(level, seed), Solver(level))
    assert result.score == pytest.approx(result.par - result.mistakes + result.luck, abs=1e-8)
    assert all(verdict.cost >= 0 for verdict in result.verdicts)
    if level.model.deterministic and not level.model.two_player:
        assert result.luck == result.start_luck


def test_a_detour_costs_its_extra_moves():
    result = review("cliff", "UU" + "R" * 11 + "DD")
    assert [verdict.cost for verdict in result.verdicts] == [0, 2] + [0] * 13
    assert (result.score, result.skill, result.luck) == (-15, -15, 0)


def test_moves_are_judged_by_the_moves_left():
    level = grid("oS..G", "step_reward = 0\nmax_moves = 3", '[tiles.o]\nreward = 1\neffect = "end"')
    assert [verdict.cost for verdict in review(level, "UL").verdicts] == [9, 0]


def test_an_unfinished_game_says_what_is_to_come():
    result = review("cliff", "UR")
    assert (result.finished, result.score + result.to_come) == (False, result.par)


def test_memory_does_not_grow_with_max_moves():
    level = grid("S..G", "step_reward = 0.5\nmax_moves = 1000000")
    review(level, "R")
    tracemalloc.start()
    review_game(play(level, "RRR"), Solver(level))
    assert tracemalloc.get_traced_memory()[1] < 200_000
    tracemalloc.stop()
