import random

import pytest

from tests.helpers import cli_json, grid, play
from tui_explorer import load_level
from tui_explorer.coaching.review import review_game
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.planning.solver import Solver
from tui_explorer.world.game import Game

DYNA_ROUTE = "DDRRRURRRRRUUU"
COIN = '[tiles.o]\nreward = 9.99\neffect = "end"'


def played(solver, seed, choose):
    game = Game(solver.level, seed)
    while not game.over:
        game.move(choose(game))
    return review_game(game, solver)


@pytest.mark.parametrize("seed", range(5))
def test_on_certain_ground_the_waste_is_the_length_less_the_shortest(seed):
    solver, dice = Solver(load_level("dyna-maze")), random.Random(seed)
    result = played(solver, seed, lambda game: dice.randrange(4))
    assert (result.score, result.mistakes, result.luck) == (1, 0, 0)
    assert result.wasted == len(result.verdicts) - len(DYNA_ROUTE)


def test_the_review_names_each_wasted_move_and_the_quicker_one():
    result = cli_json("review", "dyna-maze", "--moves", "LUD" + DYNA_ROUTE)
    assert [move["wasted"] for move in result["moves"]] == [1, 2] + [0] * 15
    assert (result["wasted"], result["moves"][1]["best"] in ("right", "down")) == (3, True)


def test_the_long_way_to_a_slightly_better_prize_is_no_waste():
    level = grid("o.S........G", "step_reward = 0", COIN)
    assert review_game(play(level, "R" * 9), Solver(level)).wasted == 0


def test_nor_is_the_way_to_the_only_prize_within_the_move_limit():
    level = grid("o.S........G", "step_reward = 0\nmax_moves = 6", COIN.replace("9.99", "1"))
    assert review_game(play(level, "LL"), Solver(level)).wasted == 0


def test_a_detour_that_costs_score_is_a_mistake_and_not_waste():
    level = grid("S.G")
    result = review_game(play(level, "URR"), Solver(level))
    assert (result.mistakes, result.wasted) == (1, 0)


@pytest.mark.parametrize("slip", [0.1, 0.4, 2 / 3])
def test_wandering_on_slippery_ground_is_waste(slip):
    solver = Solver(grid("S..../...../.X.../....G", f"step_reward = 0\nslip = {slip}\nmax_moves = 1000"))
    perfect = PerfectPlayer(solver)
    for seed in range(5):
        result = played(solver, seed, lambda game: 0 if len(game.moves) < 20 else perfect.choose(game))
        assert result.mistakes < 1e-6
        assert result.wasted >= 10
        assert played(solver, seed, perfect.choose).wasted == 0


@pytest.mark.parametrize("level_id", ["frozen-lake", "frozen-lake-8", "near-and-far", "rooms"])
def test_patient_best_play_wastes_nothing(level_id):
    solver = Solver(load_level(level_id))
    perfect = PerfectPlayer(solver)
    for choose in (perfect.choose, lambda game: int(perfect.unhurried.policy[game.state])):
        assert [played(solver, seed, choose).wasted for seed in range(15)] == [0] * 15
