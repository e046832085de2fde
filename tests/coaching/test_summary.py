"""Each kind of sentence is followed up, to show that it is true."""

import re

import pytest

from tests.helpers import new_run
from tui_explorer import load_level
from tui_explorer.coaching.measured import MeasuredRun
from tui_explorer.coaching.summary import summarise
from tui_explorer.planning.solver import Solver


def measured(level_id, **options):
    level = load_level(level_id)
    return MeasuredRun(Solver(level), new_run(level, **options).settings)


def figures(sentence):
    return [float(each.replace(",", "")) for each in re.findall(r"-?\d[\d,]*(?:\.\d+)?", sentence)]


def measure_after(run, episodes):
    again = new_run(run.level, **run.settings.options())
    again.advance(until_episode=int(episodes))
    return run.solver.measure(again.policy())


@pytest.mark.parametrize(
    ("level_id", "clause"), [("cliff", "one can cost 100."), ("textbook", "luck counts too.")]
)
def test_a_low_training_score_is_put_down_to_random_moves_and_rises_without_them(level_id, clause):
    run = measured(level_id, epsilon=0.5, steps=300_000).finish()
    greedy, training, share, *_ = figures(sentence := summarise(run))
    assert sentence.endswith(f"50% of its moves are still random, and {clause}")
    assert [greedy, training, share] == pytest.approx(
        [run.solver.measure(run.policy()), run.curve().score[-20:].mean(), 100 * run.epsilon], rel=0.01
    )
    calm = new_run(run.level, epsilon=0, alpha=1e-9, episodes=1000)
    calm.set_values(..., run.q)
    assert calm.finish().training_score == pytest.approx(greedy, abs=0.05)


def test_the_episode_at_which_it_reached_par():
    run = measured("first-steps", epsilon=0, episodes=200).finish()
    episode, episodes, score = figures(sentence := summarise(run))
    assert "were at par from episode" in sentence and (episodes, score) == (200, run.solver.par)
    earlier = max(point.episodes for point in run.checkpoints if point.episodes < episode)
    assert measure_after(run, earlier) < measure_after(run, episode) == score


def test_random_moves_are_not_blamed_while_it_was_still_learning():
    whole = measured("cliff", epsilon=0.1, episodes=200).finish()
    first = next(point.episodes for point in whole.checkpoints if point.score == -13)
    assert "random" not in summarise(measured("cliff", epsilon=0.1, episodes=first).finish())


def test_self_play():
    run = measured("nim").finish()
    (games,) = figures(sentence := summarise(run))
    assert "the win in every won position" in sentence and measure_after(run, games) == 1


def test_a_stopped_run():
    run = measured("cliff")
    assert "before it had finished an episode" in summarise(run)
    while run.episodes < 5:
        run.advance()
    assert figures(summarise(run)) == [5, measure_after(run, 5)]
