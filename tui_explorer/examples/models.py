"""The classifiers, all scikit-learn's."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, get_args

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import Perceptron
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tui_explorer.errors import ExplorerError
from tui_explorer.examples.category_tree import CategoryTree
from tui_explorer.examples.datasets import Dataset
from tui_explorer.text import counted
from tui_explorer.world.model import Ints

Name = Literal["knn", "perceptron", "svm", "tree", "bayes", "vote"]
Metric = Literal["euclidean", "manhattan", "cosine"]
Kernel = Literal["linear", "polynomial", "rbf"]
Margin = Literal["soft", "hard"]
Count = Annotated[int, Meta(ge=1, le=10_000)]
MODELS: tuple[Name, ...] = get_args(Name)
CHOICES = {
    "model": MODELS,
    "metric": get_args(Metric),
    "kernel": get_args(Kernel),
    "margin": get_args(Margin),
}

PASSES = 200
HARD = 1e6  # the price of a margin violation that stands in for "never"
VOTERS = 3
FEW_EXAMPLES = 40  # a quarter of these would be no test


class ModelSpec(Struct, frozen=True):
    model: Name = "knn"
    k: Count = 5
    metric: Metric = "euclidean"
    kernel: Kernel = "linear"
    margin: Margin = "soft"
    depth: Count | None = None

    @property
    def title(self) -> str:
        return {
            "knn": f"{self.k}-NN, {self.metric}",
            "svm": f"SVM, {self.kernel}, {self.margin}",
            "tree": f"tree, depth {self.depth or 'unlimited'}",
            "bayes": "naive Bayes",
            "vote": f"vote of the best {VOTERS}",
        }.get(self.model, self.model)


@contextmanager
def quietly() -> Iterator[None]:
    """What a library would warn of is explained in plain words instead."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def support_vector_machine(kernel: Kernel, margin: Margin) -> Any:
    name, price = "poly" if kernel == "polynomial" else kernel, HARD if margin == "hard" else 1.0
    return SVC(
        C=price, kernel=name, degree=2, coef0=1, tol=1e-6 if margin == "hard" else 1e-3, max_iter=100_000
    )


def _build(spec: ModelSpec, seed: int) -> Any:
    if spec.model == "knn":
        return KNeighborsClassifier(spec.k, metric=spec.metric)
    if spec.model == "perceptron":
        return make_pipeline(StandardScaler(), Perceptron(max_iter=PASSES, tol=None, random_state=seed))
    if spec.model == "svm":
        return make_pipeline(StandardScaler(), support_vector_machine(spec.kernel, spec.margin))
    if spec.model == "tree":
        return DecisionTreeClassifier(criterion="entropy", max_depth=spec.depth, random_state=seed)
    return GaussianNB(var_smoothing=1e-2)  # a yes-or-no feature often has no variance within a class


@quietly()
def fit(spec: ModelSpec, data: Dataset, seed: int) -> Any:
    if spec.model == "knn" and spec.k > len(data.y):
        problem = f"your k is {spec.k}, but it has only {counted(len(data.y), 'example')} to learn from"
        raise ExplorerError(problem, "Lower k, or add examples.")
    if len(set(data.y.tolist())) < 2 or not np.ptp(data.x, axis=0).any():  # a small fold may be like this
        return DummyClassifier().fit(data.x, data.y)
    if spec.model == "tree" and data.columns:
        return CategoryTree(data, spec.depth)
    if spec.model == "bayes" and data.columns and all(column.categories for column in data.columns):
        return MultinomialNB(alpha=1e-10).fit(
            data.x, data.y
        )  # on these features, it is the lectures' counting
    if spec.model == "vote":
        voters = [(each.model, _build(each, seed % 2**32)) for each in _best_voters(spec, data, seed)]
        return VotingClassifier(voters).fit(data.x, data.y)
    model = _build(spec, seed % 2**32).fit(data.x, data.y)
    if spec.model == "svm" and spec.margin == "hard" and model.score(data.x, data.y) < 1:
        problem = (
            f"no hard margin was found: no {spec.kernel} boundary that it tried separates these examples"
        )
        raise ExplorerError(problem, "Use a soft margin, or another kernel.")
    return model


def _best_voters(spec: ModelSpec, data: Dataset, seed: int) -> list[ModelSpec]:
    """Chosen on a split of the training examples, so that the test examples have no say."""
    try:
        learn, judge = map(data.part, splits(data, None, seed)[0])
    except ExplorerError:
        learn = judge = data
    entrants = [replace(spec, model=name, k=min(spec.k, len(learn.y)), margin="soft") for name in MODELS[:-1]]
    return sorted(entrants, key=lambda each: -fit(each, learn, seed).score(judge.x, judge.y))[:VOTERS]


@quietly()
def splits(data: Dataset, folds: int | None, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and test rows: 75/25, or k folds. A game's moves stay together, as they are much alike."""
    seed %= 2**32
    is_few = len(data.y) <= FEW_EXAMPLES
    if data.columns and (
        is_few or np.bincount(data.y).min() < (folds or 4)
    ):  # classes cannot be shared evenly
        if (folds or 2) > len(data.y):
            raise ExplorerError(f"{folds or 2} folds need that many examples", "Use fewer folds.")
        return list(
            KFold(folds or (len(data.y) if is_few else 4), shuffle=True, random_state=seed).split(data.x)
        )
    if data.games is None:
        if folds and folds > (fewest := int(np.bincount(data.y).min())):
            raise ExplorerError(
                f"{folds} folds need that many of each class, and one has {fewest}", "Use fewer folds."
            )
        splitter = (
            StratifiedKFold(folds, shuffle=True, random_state=seed)
            if folds
            else StratifiedShuffleSplit(1, test_size=0.25, random_state=seed)
        )
        return list(splitter.split(data.x, data.y))
    if (games := len(set(data.games.tolist()))) < (folds or 2):
        problem = f"games are never split, so this needs {folds or 2} of them, not {games}"
        raise ExplorerError(problem, "Play more, or use fewer folds.")
    splitter = (
        GroupKFold(folds, shuffle=True, random_state=seed)
        if folds
        else GroupShuffleSplit(1, test_size=0.25, random_state=seed)
    )
    return list(splitter.split(data.x, data.y, data.games))


def size_of(model: Any) -> int:
    """How many numbers it has to remember."""
    core = model[-1] if hasattr(model, "steps") else model
    if isinstance(core, CategoryTree):
        return core.size
    if isinstance(core, KNeighborsClassifier):
        return int(core.n_samples_fit_ * (core.n_features_in_ + 1))
    if isinstance(core, DecisionTreeClassifier):
        return int(
            3 * core.get_n_leaves() - 2
        )  # a feature and a threshold for each split, a class for each leaf
    if isinstance(core, GaussianNB):
        return int(2 * core.theta_.size + len(core.class_prior_))
    if isinstance(core, MultinomialNB):
        return int(core.feature_count_.size + len(core.class_count_))
    if hasattr(core, "coef_"):
        return int(core.coef_.size + core.intercept_.size)
    return int(core.support_vectors_.size + core.dual_coef_.size) if isinstance(core, SVC) else 1


def describe(model: Any, data: Dataset) -> list[str]:
    """What can be said of a fitted model in words. A tree is drawn."""
    if isinstance(model, VotingClassifier):
        return [f"The voters are {', '.join(model.named_estimators_)}."]
    if isinstance(model, CategoryTree):
        return model.described()
    if isinstance(model, DecisionTreeClassifier):
        return list(_branches(model, data))
    if hasattr(model, "steps") and isinstance(model[-1], Perceptron) and model.score(data.x, data.y) < 1:
        return [f"It found no lines that separate these examples, and stopped after {PASSES} passes."]
    return []


def _branches(model: Any, data: Dataset) -> Iterator[str]:
    tree, waiting = model.tree_, [(0, "", "")]
    while waiting:
        node, lead, indent = waiting.pop()
        count, yes, no = int(tree.n_node_samples[node]), tree.children_left[node], tree.children_right[node]
        if yes < 0:
            yield f"{lead}{data.classes[model.classes_[tree.value[node].argmax()]]} ({counted(count, 'example')})"
            continue
        gain = (
            tree.impurity[node]
            - sum(tree.n_node_samples[side] * tree.impurity[side] for side in (yes, no)) / count
        )
        feature = tree.feature[node]
        question = f"{data.features[feature]} <= {tree.threshold[node]:.4g}"
        if set(data.x[:, feature].tolist()) == {0, 1} and data.features[feature] not in ("row", "column"):
            question, yes, no = data.features[feature], no, yes
        yield f"{lead}{question}?  gain {gain:.2f} bits"
        waiting += [(no, f"{indent}└ no: ", f"{indent}  "), (yes, f"{indent}├ yes: ", f"{indent}│ ")]
