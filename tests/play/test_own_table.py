import numpy as np
import pytest

from tests.helpers import new_run, random_game
from tui_explorer import load_level
from tui_explorer.play.session import Session


@pytest.mark.parametrize("level_id", ["bridge", "textbook", "cliff", "commute", "nim"])
def test_a_run_learns_what_really_happened_in_a_game(level_id):
    level = load_level(level_id)
    run, q = new_run(level, alpha=0.5, gamma=0.9), level.model.blank_table()
    for seed in range(10):
        for move in random_game(level, seed).moves:
            run.learn_from(move)
            future = 0 if move.ending else level.model.turn_sign * q[move.next_state].max()
            q[move.state, move.action] += 0.5 * (move.reward + 0.9 * future - q[move.state, move.action])
            assert (run.last_update().taken, run.last_update().next_state) == (move.taken, move.next_state)
    assert np.allclose(run.q, q) and q[level.model.allowed].any()


def test_the_table_outlasts_a_game_and_takes_in_a_resumed_one(player):
    session = Session(player, level := load_level("cliff"), 1)
    session.move(0)
    session.restart()
    assert session.own_table.update is None
    session.move(0)
    assert session.own_table.agent.q[session.game.start, 0] == -0.75
    session.close()
    player.writes.flush()
    again = Session(player, level, 1)
    again.resume()
    assert again.own_table.agent.q[again.game.start, 0] == -0.5


def test_fog_fills_no_table(player):
    player.prefer(fog=True)
    session = Session(player, load_level("cliff"), 1)
    session.move(0)
    assert session.own_table.agent is None


def test_in_nim_both_sides_teach_and_the_rival_stays_random(player):
    session = Session(player, level := load_level("nim"), 1)
    while not session.game.over:
        session.move(int(level.model.allowed[session.game.state].argmax()))
    assert session.own_table.agent.visits.sum() == len(session.game.moves)
    assert session.rival.agent is session.blank
