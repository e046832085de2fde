import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import cli, cli_json, grid, play, random_game, refusal, state_of
from tests.ui.pilot import running
from tui_explorer import load_level
from tui_explorer.examples import datasets, evaluation
from tui_explorer.examples.copycat import train_copycat
from tui_explorer.examples.evaluation import Method
from tui_explorer.examples.models import MODELS, ModelSpec, splits
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.scorebook import Scorebook

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
DETOUR = "DDDRRRRRRUUU"


@pytest.mark.parametrize("data", ["iris", "digits"])
def test_knn_is_about_97_percent_right(data):
    accuracies = [cli_json("classify", data, "--folds", 5, "--seed", seed)["accuracy"] for seed in range(10)]
    assert np.mean(accuracies) == pytest.approx(0.97, abs=0.02)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_on_iris_and_on_moves(model):
    result = cli_json("classify", "iris", "--model", model)
    assert result["accuracy"] > 0.7
    assert np.sum(result["confusion"]) == 38
    assert np.trace(result["confusion"]) / 38 == result["accuracy"]
    assert (
        cli_json("classify", "textbook", "--teacher", "perfect", "--model", model, "--folds", 4)["accuracy"]
        > 0.7
    )


def test_the_cost_weighted_error():
    true, predicted = np.repeat([1, 1, 0, 0], [2, 7, 1, 30]), np.repeat([1, 0, 1, 0], [2, 7, 1, 30])
    assert (
        evaluation.score(true, predicted, ["no", "yes"], Method(cost=10)).cost_weighted_error
        == (7 * 10 + 1) / 40
    )


@pytest.mark.parametrize("folds", [None, 3])
def test_games_are_never_split(folds):
    level = load_level("bridge")
    data = datasets.from_games(level, [random_game(level, seed) for seed in range(8)])
    assert all(
        set(data.games[learn]).isdisjoint(data.games[test]) for learn, test in splits(data, folds, seed=0)
    )


def test_deep_trees_overfit_and_the_prior_prefers_small_ones():
    digits, iris = datasets.bundled("digits"), datasets.bundled("iris")
    curve = evaluation.fitting_curve(ModelSpec("tree"), digits, Method())
    assert curve[0].train_accuracy < 0.3
    assert curve[-1].train_accuracy == 1 > curve[-1].accuracy + 0.1
    ranked = evaluation.hypotheses(iris, seed=0)
    assert (ranked[0].errors, max(ranked, key=lambda each: each.log_posterior).title) == (0, "tree to 2")


def test_the_copycat_copies_a_mistake_and_is_lost_off_the_path():
    level = load_level("first-steps")
    copycat = train_copycat(
        Solver(level), ModelSpec(k=1), datasets.from_games(level, [play(level, DETOUR)]), seed=0
    )
    assert copycat.expected_score == -1
    assert np.flatnonzero(copycat.taught & ~copycat.is_best).tolist() == [
        state_of(level, "0,0"),
        state_of(level, "1,0"),
    ]
    assert not copycat.is_best[level.model.playable & ~copycat.taught].all()


@pytest.mark.parametrize("level", ["gems", "rooms", "nim"])
def test_a_tree_taught_by_the_perfect_player_reaches_par(level):
    result = cli_json("classify", level, "--teacher", "perfect", "--model", "tree")
    assert result["expected_score"] == result["par"]


def test_plain_explanations(home, tmp_path):
    assert "too few examples" in refusal("classify", "cliff")
    (path := tmp_path / "line.txt").write_text("S..G")
    book = Scorebook(home.scorebook)
    book.add(play(grid("S..G"), "RRR"), "play")
    assert "every example is 'right'" in refusal("classify", path)
    book.add(play(grid("S..G"), "URRR"), "play")
    assert "k is 9, but it has only" in refusal("classify", path, "-k", 9)
    assert "needs 5 of them, not 2" in refusal("classify", path, "--folds", 5)
    assert "no hard margin" in refusal("classify", "iris", "--model", "svm", "--margin", "hard")
    assert "found no lines" in cli("classify", "iris", "--model", "perceptron").stdout
    assert "k is 9, but it has only 3 different" in refusal("cluster", path, "-k", 9)


def test_cluster():
    assert cli_json("cluster", "iris", "-k", 3)["inertia"] == pytest.approx(78.85, abs=0.01)
    result = cli_json("cluster", "dyna-maze", "-k", 2)
    labels = dict(zip(result["states"], result["labels"], strict=True))
    assert (labels["2,0"], labels["1,8"], len(result["centers"])) == (0, 1, 2)


def test_without_the_extra_one_line_says_how_to_get_it():
    code = "import sys; sys.modules['sklearn'] = None; from tui_explorer.cli import main; main(['classify', 'iris'])"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert 'pip install --prefer-binary ".[ml]"' in result.stderr


async def test_the_copycat_learns_from_a_game_and_races_both(player):
    async with running(player, "first-steps") as app:
        await app.press("down down down " + "right " * 6 + "up up up M enter")
        assert all(words in app.text for words in ("taught by your games", "12 examples", "gain", "↓?"))
        await app.press("v enter right right down right right up right right enter")
        race = app.app.screen.race
        assert [game.score for game in (*race.round, *race.copycat_games)] == [3, 3, -1]


async def test_evaluation_regions_and_the_blackboard(player):
    async with running(player, "four-by-four") as app:
        await app.press("M down enter m")
        assert all(words in app.text for words in ("setosa", "Likelihood × prior", "Test accuracy"))
        await app.press("T right right enter")
        assert "There are too few examples" in app.text
        await app.press("q down enter plus")
        assert "k = 5" in app.text and "Inertia" in app.text
        await app.press("q down enter f")
        assert "So it is Good." in app.text
        await app.press("r 1 right right 3")
        assert "k is 3, but it has only 1" in app.text
