import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ALGORITHM_NAMES, grid, new_run, small_grids, state_of
from tui_explorer import ExplorerError, load_level, solve, train

UP, RIGHT, DOWN, LEFT = range(4)


def test_one_update_by_hand():
    run = new_run(grid("S.G"), alpha=0.5, gamma=0.5)
    run.set_values((0, RIGHT), 5)
    run.set_values(1, (7, 5, 0, 0))
    run.step(RIGHT)
    assert run.q[0, RIGHT] == run.last_update().new == 3.75


def test_the_table_cannot_be_changed_behind_the_loops_back():
    run = new_run(grid("S.G"), epsilon=0, steps=1000).finish()
    with pytest.raises(ValueError, match="read-only"):
        run.q[0, UP] = 99
    run.set_values((0, UP), 99)
    run.restart_at(0)
    run.step()
    assert run.last_update().action == UP


def test_an_ending_has_no_future_but_a_cut_off_does():
    run = new_run(grid("GS.", "max_moves = 1"), alpha=1, gamma=1, initial_q=100)
    run.step(LEFT)
    run.step(RIGHT)
    assert (run.q[1, LEFT], run.q[1, RIGHT], run.episodes) == (10, 99, 2)


def test_ties_are_drawn_evenly():
    run = new_run(grid("S..G", "step_reward = 0\nmax_moves = 1"), epsilon=0, steps=40_000).finish()
    assert run.visits[0] / 40_000 == pytest.approx([0.25] * 4, abs=0.01)


def test_the_random_move_may_be_the_best_one():
    run = new_run(grid("SG", "max_moves = 1"), epsilon=0.8, gamma=0, steps=100_000).finish()
    assert run.visits[0] / 100_000 == pytest.approx([0.2, 0.4, 0.2, 0.2], abs=0.01)


@pytest.mark.parametrize("rows", ["X.X/.S./.G.", "SCS/X.G"])
def test_the_learner_meets_the_true_odds(rows):
    level = grid(rows, "slip = 0.4")
    run, states = new_run(level, gamma=0.5, epsilon=1, steps=4_000_000).finish(), level.model.playable_states
    assert np.allclose(run.q[states], solve(level, 0.5).agent.q[states], atol=1)


@given(small_grids(), st.sampled_from(ALGORITHM_NAMES), st.lists(st.integers(0, 60), max_size=12))
def test_pauses_change_nothing(level, algorithm, slices):
    whole, paused = (new_run(level, algorithm=algorithm, steps=500, seed=3) for _ in range(2))
    for steps in slices:
        paused.advance(steps)
    assert np.array_equal(whole.finish().q, paused.finish().q)
    assert whole.training_score == paused.training_score


@pytest.mark.parametrize(
    ("options", "halfway", "last"),
    [
        ({"alpha": 1}, 0.55, 0.1),
        ({"epsilon": 0.3}, 0.3, 0.3),
        ({"epsilon": 0.5, "epsilon_end": 0}, 0.25, 0),
        ({"epsilon_schedule": "exponential", "epsilon_end": 0.01}, 0.1, 0.01),
    ],
)
def test_epsilon_schedules(options, halfway, last):
    run = new_run(load_level("cliff"), episodes=100, **options)
    run.advance(until_episode=41)
    assert run.epsilon == pytest.approx(halfway)
    assert run.finish().epsilon == pytest.approx(last)


def test_a_given_alpha_is_constant_and_with_a_given_epsilon_it_falls_with_visits_on_ice():
    level, start = load_level("textbook"), state_of(load_level("textbook"), "2,0")
    assert (new_run(level, alpha=0.3, steps=9999).finish().alphas() == 0.3).all()
    assert new_run(level, epsilon=1, steps=9999).finish().alphas()[start].max() < 0.2


@pytest.mark.parametrize(
    "options", [{"alpha": 0}, {"gamma": "nan"}, {"steps": 1, "episodes": 1}, {"alfa": 1}]
)
def test_bad_options(options):
    with pytest.raises(ExplorerError):
        train("cliff", **options)


def test_memory_does_not_grow_with_the_run():
    def peak(steps):
        tracemalloc.start()
        new_run(level, steps=steps).finish()
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    level = load_level("frozen-lake")
    peak(1)
    assert peak(20_000_000) < 1.5 * peak(1000)


def test_the_curve_adds_up_to_the_run():
    run = new_run(load_level("frozen-lake"), episodes=5000).finish()
    curve = run.curve()
    counts = np.diff(curve.episodes, prepend=0)
    assert (curve.steps @ counts, curve.score @ counts) == pytest.approx((run.steps, run.successes))
