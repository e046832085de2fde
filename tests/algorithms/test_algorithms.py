"""Each by hand, on S.G with Q(S,right) = 5, next values 7, 5, 1, 3, reward -1, alpha 0.5 and gamma 0.5."""

import pytest

from tests.helpers import ALGORITHM_NAMES, grid, new_run
from tui_explorer import sweep, train

RIGHT = 1
NEXT = (7, 5, 1, 3)


def prepared(algorithm, **options):
    run = new_run(grid("S.G"), algorithm=algorithm, alpha=0.5, gamma=0.5, **options)
    run.set_values((0, RIGHT), 5)
    run.set_values(1, NEXT)
    return run


def test_sarsa_uses_the_move_that_it_then_makes():
    seen = set()
    for seed in range(40):
        run = prepared("sarsa", epsilon=1, seed=seed)
        run.step(RIGHT)
        learned = run.q[0, RIGHT]
        run.step()
        seen.add((run.last_update().action, learned))
    assert seen == {(0, 3.75), (1, 3.25), (2, 2.25), (3, 2.75)}


def test_expected_sarsa():
    run = prepared("expected-sarsa", epsilon=0.4)
    run.step(RIGHT)
    assert run.q[0, RIGHT] == pytest.approx(3.45)  # the future is 0.6 × 7 + 0.4 × 4 = 5.8


def test_double_q_picks_with_one_table_and_values_with_the_other():
    seen = set()
    for seed in range(20):
        run = prepared("double-q", seed=seed)
        twins = run.memory
        twins[:, 0, RIGHT], twins[:, 1] = (5, 1), (NEXT, (2, 0, 9, 0))
        run.step(RIGHT)
        seen.add((*twins[:, 0, RIGHT], run.q[0, RIGHT]))
    assert seen == {(2.5, 1, 1.75), (5, 0.25, 2.625)}


def test_dyna_q_replays_the_only_move_that_it_knows():
    run = prepared("dyna-q", planning_steps=2)
    run.step(RIGHT)
    assert (run.q[0, RIGHT], run.visits.sum()) == (2.8125, 1)  # 5, 3.75, 3.125, 2.8125


def test_optimism_explores_without_epsilon():
    assert train("near-and-far", epsilon=0).expected_score == 1
    assert train("near-and-far", epsilon=0, initial_q=10).expected_score == 10


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES[:4])
def test_those_without_a_model_learn_on_slippery_ground(algorithm):
    assert train("textbook", algorithm=algorithm, steps=500_000, epsilon_end=0).expected_score > 0.72


def test_on_the_cliff_sarsa_trains_better_and_q_learning_finds_the_edge():
    q_learning, sarsa = sweep("cliff", 50, algorithm="q-learning,sarsa", alpha=0.5, epsilon=0.1, episodes=500)
    assert sarsa["training_score"] - sarsa["training_score_ci"] > q_learning["training_score"] + 5
    assert q_learning["expected_score"] == -13
    assert sarsa["expected_score"] < -15


def test_in_the_dyna_maze_more_planning_needs_fewer_episodes():
    def episodes_to_learn(planning):
        curves = [
            train(
                "dyna-maze",
                algorithm="dyna-q",
                planning_steps=planning,
                alpha=0.1,
                epsilon=0.1,
                episodes=50,
                seed=seed,
            ).curve
            for seed in range(30)
        ]
        return int((sum(curve.steps for curve in curves) / 30 < 25).argmax()) + 1

    none, some, much = map(episodes_to_learn, (0, 5, 50))
    assert much <= 5 and much < some <= 10 and none >= 20
