import shlex

import numpy as np
import pytest

from tests.helpers import ALGORITHM_NAMES, cli, cli_json
from tests.unseen_levels import follow_advice, unseen_graph, unseen_level
from tui_explorer import load_level, train
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.catalogue import COURSE
from tui_explorer.training.settings import resolve
from tui_explorer.world.generators import GENERATORS, generate
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.options import Options


def assert_learned(level, **options):
    trained = train(level, **options)
    assert trained.diagnosis is None
    assert Solver(trained.agent.level).reaches_par(trained.expected_score)


@pytest.mark.parametrize("level_id", COURSE)
def test_shipped_levels(level_id):
    assert_learned(level_id, seed=1)


@pytest.mark.parametrize(
    "algorithm", [name for name in ALGORITHM_NAMES if name != "sarsa-lambda"]
)  # it is slow
def test_every_algorithm_finds_the_edge_of_the_cliff_or_is_advised_how(algorithm):
    runs = follow_advice("cliff", {"algorithm": algorithm})
    assert runs[-1].expected_score == -13
    assert len(runs) == 1 or algorithm in ("monte-carlo", "n-step-sarsa", "sarsa-lambda")


@pytest.mark.parametrize("seed", range(505, 515))
def test_unseen_levels(seed):
    level = unseen_level(seed, most_states=50)
    for algorithm in ALGORITHM_NAMES[:5] if level.model.deterministic else ALGORITHM_NAMES[:4]:
        assert_learned(level, algorithm=algorithm)


@pytest.mark.parametrize("seed", range(500, 504))
def test_unseen_graphs(seed):
    assert_learned(unseen_graph(seed))


@pytest.mark.parametrize(("kind", "size"), [*((kind, 18) for kind in GENERATORS), ("maze", 101)])
def test_generated_levels(kind, size):
    assert_learned(GridLevel(kind, generate(kind, size, seed=2)))


def test_a_slippery_maze():
    spec = generate("maze", 21, seed=3)
    assert_learned(GridLevel("maze", type(spec)(map=spec.map, slip=0.2)))


def test_small_levels_get_small_runs_whose_alpha_shows_in_the_formula():
    assert train("frozen-lake").agent.episodes < 30_000
    assert train("first-steps").agent.settings.alpha == 0.5


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_up_to_1000_states_a_run_is_at_most_60_million_steps(algorithm):
    level = GridLevel("lake", generate("lake", 31, seed=1))
    assert resolve(level, Options(algorithm=algorithm)).steps <= 60_000_000


@pytest.mark.parametrize("given", [{"alpha": 0.3}, {"epsilon": 0.3}, {"epsilon_end": 0.0}])
def test_with_alpha_or_epsilon_the_table_starts_from_zeros(given):
    level = load_level("gems")
    assert (resolve(level, Options()).initial_q, resolve(level, Options(**given)).initial_q) == (30, 0)


def test_the_printed_command_repeats_a_default_run():
    first = cli_json("train", "textbook", "--algorithm", "sarsa")
    assert cli_json(*shlex.split(first["command"])[1:])["q"] == first["q"]


def test_a_sweep_whose_algorithms_have_different_schedules_writes_even_rows(tmp_path):
    cli(
        "sweep",
        "mud",
        "--algorithm",
        "sarsa,q-learning",
        "--seeds",
        2,
        "--jobs",
        1,
        "--csv",
        tmp_path / "a.csv",
    )
    rows = np.loadtxt(tmp_path / "a.csv", str, delimiter=",")
    assert list(rows[1:, list(rows[0]).index("epsilon_schedule")]) == ["constant"] * 2 + ["exponential"] * 2
