import shlex

import pytest

from tests.helpers import cli, cli_json, grid, new_run
from tests.unseen_levels import bad_settings, follow_advice, unseen_level
from tui_explorer import load_level, train
from tui_explorer.coaching.advice import advise
from tui_explorer.planning.solver import Solver, lowest_par
from tui_explorer.text import number
from tui_explorer.world.options import Options


def reaches_par(trained):
    return trained.expected_score >= lowest_par(trained.agent.level.model, trained.par)


@pytest.mark.parametrize(
    ("level_id", "options", "words", "changed"),
    [
        ("big-maze", {"steps": 500}, "never saw the goal in 500 steps", "steps"),
        ("dyna-maze", {"episodes": 30, "gamma": 1, "epsilon": 1, "initial_q": 1}, "loops", "gamma"),
        ("first-steps", {"episodes": 6, "epsilon": 0.5}, "loops", "episodes"),
        ("gems", {"epsilon": 0, "steps": 200_000}, "explored too little", "epsilon"),
        (
            "textbook",
            {"algorithm": "dyna-q", "steps": 500_000, "epsilon_end": 0},
            "latest outcome",
            "algorithm",
        ),
        ("mud", {"gamma": 0.1}, "cares too little for what comes later", "gamma"),
        ("first-steps", {"alpha": 0.0001}, "loops", "alpha"),
        ("near-and-far", {"gamma": 0.7}, "even a perfect table scores 1.", "gamma"),
        ("frozen-lake", {"alpha": 0.9, "steps": 1_000_000}, "Alpha 0.9 is too high", "alpha_end"),
        ("cliff", {"algorithm": "expected-sarsa", "epsilon": 0.3, "steps": 300_000}, "SARSA", "epsilon"),
        ("cliff", {"algorithm": "sarsa", "alpha": 0.8}, "", "epsilon"),
    ],
)
def test_each_way_to_fail_is_named_and_its_advice_gives_the_score_that_it_promises(
    level_id, options, words, changed
):
    failed, cured = follow_advice(level_id, options)
    assert words in failed.diagnosis and changed in failed.advice
    assert reaches_par(cured) and not reaches_par(failed)
    assert failed.diagnosis.endswith(f"it scores {number(cured.expected_score)}.")


@pytest.mark.parametrize("seed", range(25))
def test_three_pieces_of_advice_lead_from_bad_settings_to_par(seed):
    assert reaches_par(follow_advice(unseen_level(seed, 40), bad_settings(seed))[-1])


def test_a_gamma_that_is_too_patient_is_not_blamed_on_the_clock():
    level = grid("G....S.o", "step_reward = 0\nmax_moves = 3", '[tiles.o]\nreward = 1\neffect = "end"')
    failed, cured = follow_advice(level, {"gamma": 0.9})
    assert "too patient" in failed.diagnosis
    assert cured.expected_score == cured.par == 1


def test_where_no_gamma_helps_there_is_no_advice():
    rules = "step_reward = 0\nslip = 0.6\nmax_moves = 30"
    level = grid("S.../.H.H/...H/H..G", rules, "[tiles.H]\nreward = -10\n[tiles.G]\nreward = 100")
    last = follow_advice(level, {})[-1]
    assert "moves left" in last.diagnosis and last.advice is None and not reaches_par(last)


def test_a_level_whose_own_settings_fail_is_cured_too():
    level = grid(
        "o.S......G",
        "step_reward = 0",
        '[tiles.o]\nreward = 1\neffect = "end"\n[training]\nalpha = 1e-9\nepsilon = 0\nsteps = 50',
    )
    runs = follow_advice(level, {})
    assert (runs[0].expected_score < 10, runs[-1].expected_score) == (True, 10)


def test_a_level_that_is_at_fault_is_blamed():
    assert "goal is 4 moves away" in train(grid("S...G", "max_moves = 2")).diagnosis
    assert "no reason to reach" in train(grid("S...G", "step_reward = 0", "[tiles.G]\nreward = 0")).diagnosis


def test_the_manuals_recipe_for_sarsas_safe_way():
    assert train("cliff", algorithm="sarsa", alpha=0.1, epsilon=0.1).expected_score in (-15, -17)


def test_advice_leaves_a_lock_alone():
    level, lock = load_level("near-and-far"), Options(epsilon=0.0).over(Options())
    advice = advise(new_run(level, epsilon=0).finish(), Solver(level), Options(), lock)
    assert advice.changes.keys().isdisjoint(lock.fixed)
    assert train(level, epsilon=0, **advice.changes).expected_score == 10


def test_nim_is_advised_until_it_finds_every_win():
    runs = follow_advice("nim", {"episodes": 50})
    assert runs[0].success_rate < 1 == runs[-1].success_rate


def test_the_command_line_gives_advice_as_json_and_as_a_command():
    assert cli_json("train", "near-and-far", "--gamma", 0.7)["advice"] == {"gamma": 0.995}
    assert cli_json("train", "near-and-far")["advice"] is None
    command = cli("train", "near-and-far", "--gamma", 0.7).stdout.split("Take the advice: tui-explorer")[1]
    assert cli_json(*shlex.split(command))["expected_score"] == 10
