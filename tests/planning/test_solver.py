from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import grid, small_grids
from tui_explorer import ExplorerError, load_level, solve, train
from tui_explorer.planning import solver as solver_module
from tui_explorer.planning.solver import Solver
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level_file import parse_level

CELLS = ("0,0", "0,1", "0,2", "1,0", "1,2", "2,0", "2,1", "2,2", "2,3")


@pytest.mark.parametrize(
    ("level", "gamma", "values"),
    [
        ("textbook", 1, ".8516 .9078 .9578 .8016 .7003 .7453 .6953 .6514 .4279"),
        ("textbook-exit", 1, ".812 .868 .918 .762 .660 .705 .655 .611 .388"),
        ("book-grid", 0.9, ".6450 .7444 .8478 .5663 .5719 .4907 .4308 .4755 .2773"),
    ],
)
def test_the_textbook_grids(level, gamma, values):
    solved = solve(level).agent.by_name()["values"]
    places = len(values.split()[0]) - 1
    assert solve(level).gamma == gamma
    assert [round(solved[cell], places) for cell in CELLS] == [float(value) for value in values.split()]


@pytest.mark.parametrize(
    ("level", "par"), [("cliff", -13), ("windy", -15), ("frozen-lake", 0.74419), ("frozen-lake-8", 0.91322)]
)
def test_par(level, par):
    assert round(solve(level).par, 5) == par


def test_the_dyna_maze_takes_14_moves():
    assert solve("dyna-maze", 0.95).agent.by_name()["values"]["2,0"] == pytest.approx(0.95**13)
    assert round(0.95**13, 5) == 0.51334


@pytest.mark.parametrize(("level", "score"), [("frozen-lake", 0.740), ("frozen-lake-8", 0.890)])
def test_a_policy_that_ignores_the_clock(level, score):
    assert round(Solver(load_level(level)).evaluate(solve(level).agent.policy).score, 3) == score


def by_recursion(model, choices):
    world = model.outcomes

    @cache
    def value(state, left):
        return left and max(
            sum(
                world.probability[e]
                * (world.reward[e] + (0 if world.ending[e] else value(world.next_state[e], left - 1)))
                for e in model.entries(state, action)
            )
            for action in choices(state)
        )

    return np.mean([value(start, model.max_moves) for start in model.starts])


@given(small_grids(), st.integers(0, 99))
def test_par_and_expected_score_match_their_definitions(level, seed):
    solver, policy = Solver(level), np.random.default_rng(seed).integers(0, 4, level.model.states)
    assert solver.par == pytest.approx(by_recursion(level.model, lambda state: range(4)))
    assert solver.evaluate(policy).score == pytest.approx(
        by_recursion(level.model, lambda state: [policy[state]])
    )


@given(small_grids(), st.sampled_from([0, 0.5, 0.99]))
def test_optimal_values_satisfy_bellman(level, gamma):
    values, q, policy = Solver(level).solve(gamma)
    states = level.model.playable_states
    assert np.allclose(values[states], q[states].max(axis=1))
    assert np.allclose(values[states], q[states, policy[states]])


@pytest.mark.parametrize(
    "rules", ["", "slip = 0.3", "step_reward = 0", "max_moves = 30", "slip = 0.6\nmax_moves = 150"]
)
def test_the_shortcut_for_large_levels_changes_no_par(rules, monkeypatch):
    level = grid(generate("cave", 25, seed=1).map, rules)
    exact = Solver(level).par
    monkeypatch.setattr(solver_module, "SMALL", 0)
    assert Solver(level).par == pytest.approx(exact, abs=1e-9)


def test_at_gamma_1_the_policy_does_not_loop_among_ties():
    assert Solver(load_level("dyna-maze")).evaluate(solve("dyna-maze", 1).agent.policy).success == 1


@pytest.mark.parametrize("work", [solve, train])
def test_values_that_diverge_are_refused(work):
    with pytest.raises(ExplorerError, match="diverge at gamma 1, because a loop earns"):
        work(grid("S.G", "step_reward = 1"), gamma=1)


def test_a_trap_with_no_way_out_diverges_too():
    level = grid("#.##/#.##/S..G/....", "wind = [0, 1, 0, 0]")
    with pytest.raises(ExplorerError, match="may go on for ever"):
        solve(level, 1)
    assert train(level).expected_score == solve(level).par == 8


def test_a_tile_that_pays_less_than_the_way_back_converges():
    level = grid(".../SA./..G", tables="[tiles.A]\nreward = 0.5")
    assert solve(level, 1).agent.by_name()["values"]["1,0"] == 9.5


def test_a_large_maze_has_its_length_as_par():
    level = GridLevel("maze", generate("maze", 201, seed=0))
    assert solve(level).par == 11 - level.model.depth


def test_the_default_gamma_suits_a_start_that_is_walled_in():
    trained = train(grid("S..G/####/S..."))
    assert trained.expected_score == trained.par == (8 - 100) / 2


def test_a_loop_that_pays_nothing_keeps_no_overestimate():
    fall = '[states.B]\ngo = { to = "lost", reward = -20 }'
    gamble = 'go = [{ to = "won", reward = 10 }, { to = "B" }]'
    level = parse_level(f'goal = "won"\nfail = "lost"\n[states.A]\nstay = "A"\n{gamble}\n{fall}')
    assert solve(level, 1).agent.by_name()["values"] == {"A": 0, "B": -20}


def test_a_long_evaluation_comes_in_slices(monkeypatch):
    level, heard = grid("S../..G", "slip = 0.1\nmax_moves = 999"), []
    whole = Solver(level).evaluate(policy := np.zeros(6, int))
    monkeypatch.setattr(solver_module, "BACKUPS_PER_SLICE", 0)
    assert Solver(level, heard.append).evaluate(policy) == pytest.approx(whole)
    assert len(heard) == 4
