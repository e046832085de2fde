"""Small jobs run as plain Python, and give what the compiled code gives."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import ALGORITHM_NAMES, new_run
from tui_explorer import load_level
from tui_explorer.compiler import Kernel
from tui_explorer.planning.solver import Solver

LEVELS = ("cliff", "textbook", "ghost-alley", "commute", "nim")


def both_ways(monkeypatch, work):
    compiled = work()
    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "stays_plain", lambda *_: True)
        patch.setattr(Kernel, "is_ready", property(lambda _: False, lambda *_: None), raising=False)
        patch.delattr(Kernel, "compiled")
        return compiled, work()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
@pytest.mark.parametrize("level", LEVELS)
def test_the_same_table_to_the_last_bit(monkeypatch, level, algorithm):
    def table():
        return new_run(load_level(level), algorithm=algorithm, steps=1200).finish().q

    assert np.array_equal(*both_ways(monkeypatch, table))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", [*LEVELS, "frozen-lake"])
def test_the_same_answers_to_the_last_bit(monkeypatch, level):
    def answers():
        solver = Solver(load_level(level))
        _, q, policy = solver.solve(0.95)
        return solver.par, q.tolist(), policy.tolist(), solver.evaluate(policy)

    compiled, plain = both_ways(monkeypatch, answers)
    assert compiled == plain


def run(*words, **env):
    code = "import sys; from tui_explorer.cli import main; main(standalone_mode=False); print('numba' in sys.modules)"
    output = subprocess.check_output(
        [sys.executable, "-c", code, *words, "--json"], env=os.environ | env, text=True
    )
    result, _, has_numba = output.strip().rpartition("\n")
    return json.loads(result), has_numba == "True"


@pytest.mark.parametrize(
    "command",
    ["check ghost-town", "solve big-maze", "review frozen-lake-8 --moves UR", "train cliff"],
)
def test_a_small_job_never_loads_the_compiler(command):
    assert not run(*command.split())[1]


def test_a_larger_job_does_and_a_debugger_can_still_step_through_it():
    words = ("train", "cliff", "--steps", "50000")
    (compiled, has_numba), (stepped, _) = run(*words), run(*words, NUMBA_DISABLE_JIT="1")
    assert has_numba
    assert compiled["q"] == stepped["q"]
