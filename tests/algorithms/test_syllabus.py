"""Returns, traces, the queue and the other explorations: by hand, and against the book's results."""

import math

import numpy as np
import pytest

from tests.helpers import ALGORITHM_NAMES, grid, new_run
from tests.ui.pilot import running
from tui_explorer import sweep, train
from tui_explorer.algorithms.move_queue import blank_queue, pop, push
from tui_explorer.planning.solver import lowest_par
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel

UP, RIGHT, DOWN, LEFT = range(4)


def walked(moves, algorithm, rules="", values=None, **options):
    """On S..G, where a move costs 1 and the last pays 10."""
    run = new_run(
        grid("S..G", rules), algorithm=algorithm, **{"alpha": 0.5, "gamma": 0.5, "epsilon": 0, **options}
    )
    for where, value in (values or {}).items():
        run.set_values(where, value)
    for action in moves:
        run.step(action)
    return run


def test_monte_carlo_waits_and_then_learns_each_first_try():
    assert not walked([RIGHT] * 2, "monte-carlo").q[:3].any()
    run = walked([RIGHT, LEFT, RIGHT, RIGHT, RIGHT], "monte-carlo")  # returns: -1.25, -0.5, 1, 4, 10
    assert [*run.q[:3, RIGHT], run.q[1, LEFT], run.updates] == [-0.625, 2, 5, -0.25, 4]


def test_a_return_that_is_cut_off_ends_with_the_tables_value():
    assert walked([RIGHT] * 2, "monte-carlo", "max_moves = 2", {(2, UP): 8}).q[:2, RIGHT].tolist() == [
        0.25,
        1.5,
    ]


def test_n_step_sarsa():
    run = walked([RIGHT] * 2, "n-step-sarsa", values={(2, RIGHT): 8}, n_steps=2)
    assert run.q[:2, RIGHT].tolist() == [0.25, 0]  # G = -1 - 0.5 + 0.25 × 8
    run.step(RIGHT)
    assert run.q[:3, RIGHT].tolist() == [0.25, 2, 9]


@pytest.mark.parametrize("algorithm", ["sarsa-lambda", "q-lambda"])
def test_a_trace_shares_each_error(algorithm):
    run = walked([RIGHT] * 3, algorithm, **{"lambda": 0.5})  # errors -1, -1, 10; traces fade by a quarter
    assert run.q[:3, RIGHT].tolist() == [-0.5 - 0.125 + 0.3125, -0.5 + 1.25, 5]


def test_watkins_cuts_the_trace_at_a_move_that_is_not_the_best():
    run = walked([RIGHT] * 3, "q-lambda", values={(2, UP): 4}, **{"lambda": 0.5})  # errors -1, 1, 10
    assert run.q[:3, RIGHT].tolist() == [-0.5 + 0.125, 0.5, 5]


@pytest.mark.parametrize(("traces", "value"), [("replacing", -0.75), ("accumulating", -0.8125)])
def test_a_repeated_move(traces, value):
    assert (
        walked([UP, UP], "sarsa-lambda", values={(0, LEFT): -9}, traces=traces, seed=1, **{"lambda": 0.5}).q[
            0, UP
        ]
        == value
    )


@pytest.mark.parametrize(
    ("algorithm", "options"), [("n-step-sarsa", {"n_steps": 1}), ("sarsa-lambda", {"lambda_": 0})]
)
def test_at_their_shortest_they_are_sarsa(algorithm, options):
    usual = {"alpha": 0.3, "epsilon": 0.2, "steps": 2000}
    theirs, sarsa = (
        train("textbook", algorithm=algorithm, **options, **usual),
        train("textbook", algorithm="sarsa", **usual),
    )
    assert np.allclose(theirs.agent.q, sarsa.agent.q)


@pytest.mark.parametrize(("algorithm", "reached"), [("sarsa", 1), ("sarsa-lambda", 20), ("q-lambda", 20)])
def test_one_episode_with_traces_reaches_back_along_the_whole_route(algorithm, reached):
    run = new_run(grid("S" + "." * 19 + "G", "step_reward = 0"), algorithm=algorithm, alpha=0.5, gamma=0.9)
    for _ in range(20):
        run.step(RIGHT)
    assert (run.q[:20, RIGHT] > 0).sum() == reached


@pytest.mark.parametrize("algorithm", ["monte-carlo", "n-step-sarsa", "sarsa-lambda"])
def test_a_dropped_episode_gets_no_credit(algorithm):
    run = walked([RIGHT], algorithm, "step_reward = 0")
    run.restart_at(2)
    run.step(RIGHT)
    assert run.q[:3, RIGHT].tolist() == [0, 0, 5]


def test_prioritized_sweeping_works_back_from_a_surprise_as_far_as_it_may():
    run = walked([RIGHT] * 3, "prioritized-sweeping", "step_reward = 0", planning_steps=2)
    assert (run.q[:3, RIGHT].tolist(), run.updates) == ([0, 1.25, 5], 2)
    assert [(spot.state, spot.action, spot.amount) for spot in run.spots()] == [(0, RIGHT, 0.625)]


def test_the_queue_gives_the_most_urgent_first():
    dice, queue, wanted = np.random.default_rng(0), blank_queue(50), {}
    for move, priority in zip(dice.integers(50, size=300).tolist(), dice.random(300), strict=True):
        push(queue, move, priority)
        wanted[move] = max(wanted.get(move, 0), priority)
        if move % 3 == 0:
            assert wanted.pop(pop(queue)) > max(wanted.values(), default=0)


def test_softmax_chooses_by_its_formula():
    run = new_run(grid("SG", "max_moves = 1"), exploration="softmax", temperature=2, alpha=1e-12, steps=8000)
    run.set_values(0, [0, 2 * math.log(2), 0, 2 * math.log(4)])
    assert list(run.weights().values()) == pytest.approx([0.125, 0.25, 0.125, 0.5])
    assert run.finish().visits[0] == pytest.approx([1000, 2000, 1000, 4000], rel=0.1)


def test_ucb_tries_everything_once_and_then_follows_its_bound():
    run = new_run(grid("SG", "max_moves = 1"), exploration="ucb", ucb_c=20, alpha=1, gamma=0)
    run.advance(5)
    assert run.visits[0].tolist() == [1, 2, 1, 1]
    others, best = -1 + 20 * math.sqrt(math.log(5)), 10 + 20 * math.sqrt(math.log(5) / 2)
    assert list(run.weights().values()) == pytest.approx([others, best, others, others])


def test_double_q_goes_left_less():
    rows = sweep("casino", 100, algorithm="q-learning,double-q", alpha=0.1, epsilon=0.1, episodes=300)
    lured, wary = (row["steps"] / 300 - 1 for row in rows)
    assert wary < 0.15 < 0.3 < lured


def test_prioritized_sweeping_needs_several_times_fewer_updates_than_dyna_q():
    options = {"planning_steps": 5, "alpha": 0.5, "epsilon": 0.1}
    dyna, swept = sweep("dyna-maze", 20, until_par=True, algorithm="dyna-q,prioritized-sweeping", **options)
    assert dyna["expected_score"] == swept["expected_score"] == 1 and dyna["updates"] > 5 * swept["updates"]


@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ALGORITHM_NAMES[5:]),
        {"exploration": "softmax"},
        {"exploration": "ucb"},
    ],
)
def test_the_defaults_reach_par_on_generated_levels(options):
    for kind, size in (("maze", 9), ("cave", 8), ("lake", 5)):
        trained = train(level := GridLevel(kind, generate(kind, size, 77)), **options)
        assert trained.expected_score >= lowest_par(level.model, trained.par)


@pytest.mark.parametrize(
    ("algorithm", "shown"),
    [
        ("monte-carlo", "Returns: 0,2 → 10   0,1 → 8"),
        ("n-step-sarsa", "G = r + γ×r'"),
        ("sarsa-lambda", "Traces: 0,2 → 1   0,1 → 0.81"),
        ("prioritized-sweeping", "Queue:"),
    ],
)
async def test_the_step_view_shows_the_idea(player, algorithm, shown):
    async with running(player, grid("S..G")) as app:
        await app.press("n T" + " right" * ALGORITHM_NAMES.index(algorithm) + " enter right right right")
        assert shown in app.text
