import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.cluster import KMeans
from sklearn.linear_model import Perceptron
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from tui_explorer.examples.blackboard import WAYS, Choices, Point, Problem
from tui_explorer.examples.presets import PRESETS
from tui_explorer.examples.steps import steps

pytestmark = pytest.mark.filterwarnings("error")
PRESET = {problem.title: problem for problem in PRESETS}


def results(title):
    return [frame.result for frame in steps(PRESET[title])]


def near(*values):
    return pytest.approx(values, abs=6e-4)


def test_distances():
    assert results("Distances")[0][:2] == near(3.606, 5)
    assert 1 - results("Cosine")[0][2] == pytest.approx(0)


def test_three_neighbours():
    frames = steps(PRESET["Three neighbours"])
    assert tuple(frame.result[0] for frame in frames[:4]) == near(4, 5, 3, 3.606)
    assert frames[-1].text[-1] == "So it is Good."


def test_the_perceptron():
    assert results("Perceptron")[-1] == near(1.9, -1.2, 0.96)
    assert "after 1 update." in steps(PRESET["Perceptron"])[-1].text[0]
    assert results("Perceptron, one point")[-1] == near(1.5, 1, 0)


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        (1, (5 / 2, -1 / 2, -1 / 2, 2.828)),
        (2, (1, 2 / 5, -4 / 5, 2.236)),
        (3, (-1 / 3, 2 / 3, -1 / 3, 2.683)),
    ],
)
def test_hard_margins(count, expected):
    assert results(f"Widest margin {count}")[-1] == near(*expected)


def test_a_kernel_separates_what_no_line_can():
    problem = PRESET["No line will do"]
    assert "No line separates" in steps(problem)[0].text[0]
    assert results("No line will do")[1:] == [(0,), (0,)]
    assert "for ever" in steps(replace(problem, choices=Choices("perceptron")))[-1].text[0]


def test_one_split_on_pressure_gains_all():
    (entropy,), (gain, axis, _) = results("Will it rain?")
    assert (entropy, gain, axis) == near(0.971, 0.971, 1)


def test_metrics():
    assert sum(results("Precision and recall"), ()) == near(0.8, 2 / 3, 2 / 9)


def test_two_means():
    assert steps(PRESET["Two means"])[-1].groups == (0, 0, 1, 1, 1)


@pytest.mark.parametrize("seed", range(10))
def test_the_steps_agree_with_scikit_learn(seed):
    x = np.random.default_rng(seed).normal(size=(20, 2))
    y = (x @ (1, 2) > 0.3) * 1
    x += np.where(y, 0.2, -0.2)[:, None]
    problem = Problem(
        "",
        Choices(),
        tuple(Point(*spot, label) for spot, label in zip(x, y, strict=True)),
        ((0.1, 0.2), (1, 0)),
    )

    def frames(method, **more):
        return steps(replace(problem, choices=Choices(method, k=2 if method == "k-means" else 3), **more))

    assert frames("knn")[-1].result[0] == KNeighborsClassifier(3).fit(x, y).predict([(1, 0)])[0]
    theirs = Perceptron(shuffle=False, tol=None).fit(x, y, coef_init=[(0.1, -0.3)], intercept_init=[0.2])
    assert frames("perceptron", weights=(0.2, 0.1, -0.3))[-1].result == near(
        *theirs.intercept_, *theirs.coef_[0]
    )
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(x, y).tree_
    assert frames("tree")[1].result[0] == pytest.approx(
        tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / 20
    )
    means = KMeans(2, init=np.array(problem.markers), n_init=1, tol=0).fit(x)
    assert frames("k-means")[-1].groups == tuple(means.labels_)


POINTS = st.lists(st.builds(Point, st.integers(0, 3), st.integers(0, 3), st.integers(0, 1)), max_size=8)


@given(
    POINTS,
    st.sampled_from(WAYS),
    st.sampled_from(["linear", "polynomial", "rbf"]),
    st.sampled_from(["hard", "soft"]),
)
def test_any_points_get_steps_or_an_explanation(points, method, kernel, margin):
    frames = steps(Problem("", Choices(method, kernel=kernel, margin=margin), tuple(points), ((0, 0),)))
    assert frames and all(frame.text for frame in frames)
