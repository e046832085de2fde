import json
import shlex
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from tests.helpers import cli, cli_json, refusal, small_grids
from tests.ui.pilot import running
from tui_explorer import load_level, solve, train, what_if
from tui_explorer.experiments.runners import on_threads
from tui_explorer.experiments.sweep import Sweep
from tui_explorer.planning.solver import Solver
from tui_explorer.play.planner import Planner
from tui_explorer.progress import ignore
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel


def top_row(*arguments):
    return [value for name, value in cli_json("solve", *arguments)["values"].items() if name[0] == "0"]


def test_examples_3_5_and_3_8():
    assert top_row("jump-grid", "--policy", "random") == pytest.approx([3.3, 8.8, 4.4, 5.3, 1.5], abs=0.05)
    assert top_row("jump-grid") == pytest.approx([22.0, 24.4, 22.0, 19.4, 17.5], abs=0.05)


def test_example_4_1():
    assert top_row("corner-grid", "--policy", "Random") == pytest.approx([-14, -20, -22])
    assert top_row("corner-grid", "--policy", "random", "--sweeps", 3) == [-2.4375, -2.9375, -3]


def test_the_book_grid_after_some_sweeps():
    assert not any(top_row("book-grid", "--sweeps", 0))
    two, three = (cli_json("solve", "book-grid", "--sweeps", k)["values"] for k in (2, 3))
    assert {name: value for name, value in two.items() if value} == pytest.approx(
        {"0,2": 0.72, "0,3": 1, "1,3": -1}
    )
    assert [three[name] for name in ("0,1", "0,2", "1,2")] == pytest.approx([0.52, 0.78, 0.43], abs=0.005)


@pytest.mark.parametrize(
    ("gamma", "slip", "first", "at_the_fork"),
    [(0.3, 0, "right", "up"), (0.9, 0, "right", "right"), (0.9, 0.2, "up", "right")],
)
def test_the_discount_grids_questions(gamma, slip, first, at_the_fork):
    policy = cli_json("solve", "discount-grid", "--gamma", gamma, "--slip", slip)["policy"]
    assert (policy["3,0"], policy["3,2"]) == (first, at_the_fork)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(small_grids())
def test_policy_iteration_only_improves_and_ends_at_the_optimal_values(level):
    solved, playable = solve(level, 0.9, method="policy-iteration"), level.model.playable
    values = np.array([agent.values[playable] for agent, _ in solved.rounds])
    assert (np.diff(values, axis=0) > -1e-7).all() and solved.rounds[-1][1] == 0
    assert np.allclose(values[-1], solve(level, 0.9).agent.values[playable])
    assert np.allclose(values[0], solve(level, 0.9, policy="random", sweeps=300).agent.values[playable])


@pytest.mark.parametrize("level", ["nim", "commute", "frozen-lake", "ghost-alley"])
def test_policy_iteration_on_other_worlds(level):
    solved = cli_json("solve", level, "--method", "policy-iteration")
    assert (
        solved["values"] == pytest.approx(cli_json("solve", level)["values"])
        and solved["rounds"][0]["changed"]
    )


MOVES = {
    f"{r},{c}": "up" if r else "left" for r in range(4) for c in range(4) if (r, c) not in ((0, 0), (3, 3))
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.txt", "\ufeff  G←←←\r\n\r\n↑↑↑↑\n^^^^\nNNN."),
        ("p.csv", "State;Action\n" + "".join(f"{state};{move.upper()}\n" for state, move in MOVES.items())),
        ("p.csv", "state,action\n" + "".join(f"{state},{move}\n" for state, move in MOVES.items())),
        ("p.json", json.dumps(MOVES)),
        ("p.json", json.dumps({"policy": {state: {move: 1} for state, move in MOVES.items()}})),
        ("p.json", json.dumps([3] * 4 + [0] * 12)),
        ("p.csv", "0,0,0,1\n" * 4 + "1,0,0,0\n" * 12),
    ],
)
def test_a_given_policy(tmp_path, name, text):
    (path := tmp_path / name).write_text(text, "utf-8", newline="")
    solved = cli_json("solve", "corner-grid", "--policy", path, "--actions", "up,right,down,left")
    assert solved["policy"] == MOVES and solved["values"]["3,2"] == pytest.approx(-5)


def test_a_policy_that_never_ends_has_values_only_if_they_have_a_sum(tmp_path):
    assert "never ends the game" in refusal("solve", "corner-grid", "--policy", "up")
    assert top_row("corner-grid", "--policy", "up", "--gamma", 0.5) == pytest.approx([-2] * 3)
    assert top_row("corner-grid", "--policy", "up", "--step-reward", 0) == [0] * 3
    (path := tmp_path / "p.txt").write_text("G<<<\n^^^^\n^.^^\n^^^G")
    assert "state 2,1: the policy has no move" in refusal("solve", "corner-grid", "--policy", path)


def test_a_table_of_chances_is_not_taken_for_values(tmp_path):
    np.save(path := tmp_path / "even.npy", np.ones((16, 4)) / 4)
    assert top_row("corner-grid", "--policy", path) == pytest.approx([-14, -20, -22])
    rows = [f'"{state}",{move},0.25' for state in MOVES for move in ("up", "right", "down", "left")]
    (path := tmp_path / "even.csv").write_text("\n".join(["state,action,chance", *rows]))
    assert top_row("corner-grid", "--policy", path) == pytest.approx([-14, -20, -22])


def test_action_numbers_in_another_order_and_a_map_with_rewards_in_it(tmp_path):
    np.save(path := tmp_path / "p.npy", np.array([0] * 4 + [3] * 12))
    assert (
        cli_json("solve", "corner-grid", "--policy", path, "--actions", "left,down,right,up")["policy"]
        == MOVES
    )
    (path := tmp_path / "p.txt").write_text("> > > +1\n^ # ^ -1\n^ < < <")
    assert top_row("textbook", "--policy", path) == pytest.approx(top_row("textbook"))


def test_the_books_figure_4_1_and_its_last_move_at_another_price():
    assert cli_json("solve", "corner-grid", "--policy", "random", "--sweeps", 1)["policy"]["0,1"] == "left"
    assert top_row("corner-grid", "--policy", "random", "--step-reward", -2) == pytest.approx([-28, -40, -44])


def test_a_figures_band_is_that_of_the_smoothed_runs():
    sweep = Sweep(load_level("cliff"), {"alpha": 0.5, "epsilon": 0.1, "episodes": 200}, 4)
    sweep.smooths = True
    with on_threads(1) as runner:
        sweep.run(runner)
    runs = [
        train("cliff", alpha=0.5, epsilon=0.1, episodes=200, seed=seed).curve.score[95:106].mean()
        for seed in range(4)
    ]
    _, mean, margin = sweep.tallies[0].curve(is_smoothed=True)
    assert (mean[100], margin[100]) == pytest.approx((np.mean(runs), 3.182 * np.std(runs, ddof=1) / 2))


def test_what_if_is_part_of_the_command_that_repeats_a_run():
    first = cli_json("train", "cliff", "--slip", "1/10", "--step-reward", -2, "--steps", 500)
    assert cli_json(*shlex.split(first["command"])[1:])["q"] == first["q"] and first["par"] < -26
    assert "Only grids slip" in refusal("solve", "rooms", "--slip", 0.1)


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        ("solve jump-grid", "a.pdf", b"%PDF"),
        ("solve commute --policy random", "a.svg", b"<?xml"),
        ("train nim --steps 900", "a.PNG", b"\x89PNG"),
        ("train ghost-alley --steps 1", "a.svg", b"<?xml"),
        ("sweep cliff --alpha 0.1,0.5 --seeds 2 --episodes 9 --jobs 1", "a.png", b"\x89PNG"),
    ],
)
def test_figures(tmp_path, arguments, name, start):
    assert cli(*arguments.split(), "--plot", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_figure_shows_the_values_and_a_name_as_it_is_typed(tmp_path):
    (level := tmp_path / "l.toml").write_text('name = "$\\\\nonsense{$"\nmap = "S.G"')
    cli("solve", level, "--plot", figure := tmp_path / "a.svg")
    assert "nonsense{$: Optimal values" in figure.read_text() and "<!-- 9 -->" in figure.read_text()
    assert ".png, .svg or .pdf" in refusal("solve", level, "--plot", level)


def test_a_dial_is_marked_where_the_best_moves_change():
    planner = Planner(Solver(level := load_level("textbook-exit")), 1.0, None)
    notches, marks = (
        planner.notches("step_reward", planner.own_rules),
        planner.marks("step_reward", planner.own_rules, ignore),
    )
    costs = [notch for notch in notches if notch < 0]
    policies = [solve(what_if(level, step_reward=cost), 1).agent.policy.tolist() for cost in costs]
    assert marks[: len(costs) - 1] == [one != other for one, other in pairwise(policies)]
    assert (
        marks[notches.index(-0.1)] and not marks[notches.index(-0.4)]
    )  # the book's limits: -0.4278 and -0.0850


async def test_the_planning_screen(player):
    async with running(player, "corner-grid") as app:
        await app.press("i ] n n")
        assert "A random policy" in app.text and "-1.75" in app.text
        await app.press("right")
        assert "Settled" in app.text and "-22" in app.text
        await app.press("] n n")
        assert "the policy is optimal" in app.text
        await app.press("] T down down 0 enter up right")
        assert "The values diverge" in app.text
        await app.press("T 0 . 5 enter n")
        assert "After sweep 1" in app.text and "what if" in app.text


@pytest.mark.parametrize(("kind", "size"), [("maze", 151), ("lake", 40)])
def test_policy_iteration_where_the_random_policy_is_hopeless(kind, size):
    solved = solve(level := GridLevel(kind, generate(kind, size, 0)), method="policy-iteration")
    playable = level.model.playable
    assert len(solved.rounds) < 30 and np.allclose(
        solved.agent.values[playable], solve(level).agent.values[playable]
    )
