import pytest

from tests.helpers import new_run
from tui_explorer import load_level, train
from tui_explorer.learning.diagnosis import diagnose
from tui_explorer.learning.solver import Solver


@pytest.mark.parametrize(
    ("level_id", "options", "cause", "words"),
    [
        ("big-maze", {"steps": 500}, "no-goal", "never saw the goal in 500 steps"),
        ("dyna-maze", {"episodes": 30, "gamma": 1, "epsilon": 1, "initial_q": 1}, "loop", "loops"),
        ("first-steps", {"episodes": 6, "epsilon": 0.5}, "loop", "train longer"),
        ("gems", {"epsilon": 0, "steps": 200_000}, "exploration", "Exploration ended early"),
        ("textbook", {"algorithm": "dyna-q", "steps": 500_000, "epsilon_end": 0}, "model", "latest outcome"),
        ("mud", {"gamma": 0.1}, "gamma", "cares too little for what comes later"),
        ("first-steps", {"alpha": 0.0001}, "loop", "raise alpha"),
        ("near-and-far", {"gamma": 0.7}, "gamma", "even a perfect table scores 1:"),
        ("frozen-lake-8", {"alpha": 0.9, "steps": 3_000_000}, "alpha", "Alpha 0.9 is too high"),
        ("cliff", {"algorithm": "expected-sarsa", "epsilon": 0.3, "steps": 300_000}, "on-policy", "SARSA"),
    ],
)
def test_each_way_to_fail_is_named(level_id, options, cause, words):
    level = load_level(level_id)
    diagnosis = diagnose(new_run(level, **options).finish(), Solver(level))
    assert diagnosis.cause == cause
    assert words in diagnosis.sentence


def test_the_gamma_that_it_suggests_is_a_cure():
    suggested = train("near-and-far", gamma=0.7).diagnosis.split()[-1].rstrip(".")
    assert train("near-and-far", gamma=suggested).expected_score == 10
