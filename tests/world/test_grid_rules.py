import gymnasium
import numpy as np
import pytest
from hypothesis import given

from tests.helpers import grid, play, small_grids, state_of, where
from tui_explorer import load_level
from tui_explorer.world.game import Game
from tui_explorer.world.level_file import parse_level


@pytest.mark.parametrize(
    ("rows", "moves", "place", "score", "over"),
    [
        ("S.G", "RR", "0,2", 9, True),
        ("S.G", "ULD", "0,0", -3, False),
        ("S#G/...", "R", "0,0", -1, False),
        ("SXG/...", "R", "0,1", -10, True),
        ("SHG/FFF", "DRU", "0,1", -12, True),
        ("S.CG/....", "RR", "0,0", -101, False),
        ("S~G", "RU", "0,1", -10, False),
        ("S$.G", "RULR", "0,1+$", 2, False),
        ("S$$G", "R", "0,1+$-", 5, False),
        ("KSDG", "R", "0,1", -1, False),
        ("KSDG", "LRR", "0,2+K", -3, False),
        ("S$CG/....", "RR", "0,0+$", -95, False),
    ],
)
def test_tiles(rows, moves, place, score, over):
    game = play(grid(rows), moves)
    assert (where(game), game.score, game.over) == (place, score, over)


def test_an_exit_pays_on_the_next_move_whichever_it_is():
    level = grid("SG", tables='[tiles.G]\neffect = "exit"')
    assert (play(level, "R").score, play(level, "R").over) == (-1, False)
    assert {(play(level, "R" + move).score, play(level, "R" + move).succeeded) for move in "URDL"} == {
        (9, True)
    }


def test_wind_is_that_of_the_column_left_and_stops_at_walls():
    level = grid("..#G/..../S...", "wind = [0, 2, 0, 0]")
    assert [where(play(level, moves)) for moves in ("R", "RR", "RL", "RD")] == ["2,1", "1,2", "0,0", "0,1"]


def test_a_cut_off_is_not_an_ending():
    game = play(grid("S..G", "max_moves = 2"), "RRR")
    assert (game.over, game.ending, len(game.moves)) == (True, 0, 2)


def test_starts_and_restarts_are_drawn_evenly():
    level = grid("SCS/.G.")
    assert 450 < sum(where(Game(level, seed)) == "0,0" for seed in range(1000)) < 550
    entries = level.model.entries(state_of(level, "0,0"), 1)
    outcomes = level.model.outcomes
    assert {level.state_name(outcomes.next_state[e]): outcomes.probability[e] for e in entries} == {
        "0,0": 0.5,
        "0,2": 0.5,
    }


def test_equal_seeds_slip_on_the_same_turns_whatever_the_moves():
    level = grid("......../S......./......../.......G", "slip = 0.5")
    slips = [
        [move.slipped for move in play(level, moves, seed=5).moves] for moves in ("UUUUUUUU", "LRLRLULU")
    ]
    assert slips[0] == slips[1]
    assert any(slips[0])


@given(small_grids())
def test_odds_sum_to_one_and_the_source_gives_the_same_level(level):
    world = level.model.outcomes
    sums = np.add.reduceat(world.probability, world.first[:-1][level.model.allowed.ravel()].astype(int))
    assert np.allclose(sums, 1)
    again = parse_level(level.source)
    assert again.fingerprint == level.fingerprint
    assert all(np.array_equal(one, other) for one, other in zip(again.model.outcomes, world, strict=True))


@pytest.mark.parametrize(
    ("ours", "theirs", "their_actions"),
    [
        ("frozen-lake", "FrozenLake-v1", (3, 2, 1, 0)),
        ("frozen-lake-8", "FrozenLake8x8-v1", (3, 2, 1, 0)),
        ("cliff", "CliffWalking-v1", (0, 1, 2, 3)),
    ],
)
def test_tables_agree_with_gymnasium(ours, theirs, their_actions):
    level, table = load_level(ours), gymnasium.make(theirs).unwrapped.P
    world, cell = level.model.outcomes, level.cells @ (level.width, 1)
    for state in level.model.playable_states:
        for action, their_action in enumerate(their_actions):
            mine = [
                (
                    round(world.probability[e], 9),
                    cell[world.next_state[e]],
                    world.reward[e],
                    bool(world.ending[e]),
                )
                for e in level.model.entries(state, action)
            ]
            assert sorted(mine) == sorted(
                (round(p, 9), *rest) for p, *rest in table[cell[state]][their_action]
            )
