"""The shortcuts for large levels, forced on small ones, against plain sweeps."""

import numpy as np
import pytest

from tests.helpers import grid
from tui_explorer.planning import backups, iteration
from tui_explorer.planning.solver import Solver
from tui_explorer.planning.strips import Strips
from tui_explorer.world.generators import generate

HOLES = "[tiles.H]\nreward = {}\neffect = 'end'"


def made(kind, size, rules, tables=""):
    return grid(generate(kind, size, seed=3).map, rules, tables)


@pytest.mark.parametrize(
    ("kind", "rules", "tables", "gamma"),
    [
        ("maze", "slip = 0.2", "", 1),
        ("cave", "slip = 0.66", "", 1),
        ("cave", "slip = 0.2\nstep_reward = 0.1", "", 0.999),
        ("lake", "slip = 0.2\nstep_reward = 0", HOLES.format(0), 0.9995),
        ("lake", "slip = 0.66\nstep_reward = -0.01", HOLES.format(-5), 1),
        ("empty", "slip = 0.3\nwind = [" + "0, 1, " * 20 + "]", "", 0.9),
    ],
)
def test_the_shortcuts_change_no_answer(monkeypatch, kind, rules, tables, gamma):
    level = made(kind, 40, f"{rules}\nmax_moves = 600", tables)
    plain = Solver(level)
    monkeypatch.setattr(iteration, "MANY_BACKUPS", 10**12)
    par, values = plain.par, plain.solve(gamma).values
    monkeypatch.setattr(iteration, "MANY_BACKUPS", 0)
    monkeypatch.setattr(iteration, "FEW_OUTCOMES", 0)
    assert Solver(level).par == pytest.approx(par, abs=1e-9)
    assert np.allclose(Solver(level).solve(gamma).values, values, rtol=1e-9, atol=1e-9)


def test_only_open_ground_that_strips_describe_exactly_gets_them():
    def has_strips(level):
        return Strips.of(level.model, level.model.outcomes) is not None

    assert has_strips(made("lake", 60, "slip = 0.2", HOLES.format(-5)))
    assert not has_strips(made("maze", 60, "slip = 0.2"))
    cliff = generate("empty", 60, 0).map.replace(
        ".", "C", 1
    )  # landing at the start pays two different amounts
    assert not has_strips(grid(cliff, "slip = 0.2"))


def test_the_work_on_a_slippery_maze_grows_with_its_states_and_no_faster(monkeypatch):
    monkeypatch.setattr(iteration, "FEW_OUTCOMES", 0)
    sweep, counts = backups.sweep, []
    monkeypatch.setattr(backups, "sweep", lambda *given: counts.append(done := sweep(*given)) or done)
    Solver(made("maze", 151, "slip = 0.2")).solve(1)
    assert sum(sweeps for sweeps, _ in counts) < 10  # after one wave
