from functools import reduce
from operator import xor

import pytest

from tests.helpers import cli_json, random_game
from tui_explorer import ExplorerError, load_level, review, solve, train
from tui_explorer.coaching.review import review_game
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.catalogue import SHIPPED
from tui_explorer.world.game import Game
from tui_explorer.world.level_file import parse_level

ROOMS = (SHIPPED / "rooms.toml").read_text()
ROOMS_Q = {
    "A": {"E": 80},
    "B": {"D": 64, "F": 100},
    "C": {"D": 64},
    "D": {"B": 80, "C": 51.2, "E": 80},
    "E": {"A": 64, "D": 64, "F": 100},
}


def rounded(q, by=1):
    return {
        state: {action: round(value / by, 6) for action, value in row.items()} for state, row in q.items()
    }


@pytest.mark.parametrize("command", ["solve", "train"])
def test_rooms(command):
    result = cli_json(command, "rooms")
    assert rounded(result["q"]) == ROOMS_Q
    assert (result["par"], result["policy"]["C"], result["policy"]["B"]) == (100, "D", "F")
    assert load_level("rooms").model.actions == tuple("ABCDEF")


def test_where_f_goes_on_the_values_are_five_times_as_large():
    level = parse_level(
        ROOMS.replace('goal = "F"', "") + '[states.F]\nB = "B"\nE = "E"\nF = { to = "F", reward = 100 }'
    )
    for agent in (solve(level).agent, train(level).agent):
        assert rounded(agent.by_name()["q"], by=5) == ROOMS_Q | {"F": {"B": 80, "E": 80, "F": 100}}


def test_the_commute_by_hand():
    park = (0.8 * -5 + 0.2 * -8) / 0.8
    assert solve("commute").par == pytest.approx(0.7 * (-5 - 14) + 0.3 * (-10 - 12 + park))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            'E = "E"',
            'E = [{ to = "E", p = 0.5 }, { to = "B", p = 0.4 }]',
            "states, A, E: the probabilities sum to 0.9",
        ),
        ('E = "E"', 'E = "Z"', "states, A, E: unknown state 'Z'"),
        ('E = "E"', 'E = { to = "E", prob = 1 }', "states, A, E: unknown key 'prob'"),
        ('E = "E"', "E = 3", "states, A, E: unknown state '3'"),
        ('E = "E"', "", "states, A: this is a dead end"),
        ('goal = "F"', 'goal = ["F", "A"]', "ends the game, yet has moves"),
        ('"B", "D"', '"F", "D"', "a start ends the game"),
        ('"B", "D"', '"Q", "D"', "start: unknown state 'Q'"),
    ],
)
def test_bad_graphs(old, new, words):
    with pytest.raises(ExplorerError) as refusal:
        parse_level(ROOMS.replace(old, new, 1))
    assert words in str(refusal.value)


def test_letter_case_and_the_stored_source():
    level = parse_level(ROOMS.replace('to = "F"', 'TO = "f"').replace("states.", "States."))
    assert rounded(solve(parse_level(level.source)).agent.by_name()["q"]) == ROOMS_Q


def test_a_move_that_is_not_allowed_is_named():
    with pytest.raises(ExplorerError, match="move 1: that move cannot be made"):
        review("rooms", "CCC", seed=1)


def is_lost(piles):
    """Bouton's rule for the game in which taking the last object loses."""
    return reduce(xor, piles) == (1 if max(piles) <= 1 else 0)


@pytest.mark.parametrize("piles", [[1, 3, 5, 7], [2, 2], [4, 6, 9, 3, 1], [30]])
def test_self_play_wins_from_every_winning_position(piles):
    level = parse_level(f"piles = {piles}")
    trained = train(level)
    for state in level.model.playable_states:
        left = level.left(state)
        if not is_lost(left):
            pile, count = level.moves[trained.agent.policy[state]]
            left[pile] -= count
            assert is_lost(left)
    assert trained.expected_score == trained.par == (-1 if is_lost(piles) else 1)


def test_nim_has_384_states_and_the_first_player_loses():
    assert cli_json("check", "nim") == {"states": 384, "max_moves": 16, "par": -1}


def test_an_untrained_player_loses_a_won_game_against_perfect_play():
    assert train(parse_level("piles = [3, 4, 5]"), steps=1).expected_score == -1


def test_a_review_counts_the_opponents_mistakes_as_luck():
    level = load_level("nim")
    for seed in range(20):
        game = Game(level, seed, random_game(level, seed).actions, second=bool(seed % 2))
        result = review_game(game, Solver(level))
        assert result.par == (1 if game.second else -1)
        assert result.score == result.par - result.mistakes + result.luck
        assert min(result.mistakes, result.luck) >= 0


def test_too_much_nim():
    with pytest.raises(ExplorerError, match="limit is 1,000,000"):
        parse_level("piles = [99, 99, 99, 99]")
