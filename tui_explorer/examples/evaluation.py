"""How good a classifier is on examples that it has not seen."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from sklearn import metrics

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.examples.datasets import Dataset
from tui_explorer.examples.models import ModelSpec, describe, fit, quietly, size_of, splits
from tui_explorer.progress import Progress, ignore
from tui_explorer.world.model import Ints
from tui_explorer.world.options import Seed

KS = (1, 3, 5, 9, 15, 25, 45, 75)
DEPTHS = (1, 2, 3, 4, 6, 8, 12, 16)
LABEL_NOISE = 0.1
BITS_PER_NUMBER = 4
CANDIDATES = {
    "1-NN": ModelSpec("knn", k=1),
    "perceptron": ModelSpec("perceptron"),
    "linear SVM": ModelSpec("svm"),
    "naive Bayes": ModelSpec("bayes"),
    "full tree": ModelSpec("tree"),
    **{f"tree to {depth}": ModelSpec("tree", depth=depth) for depth in (1, 2, 3)},
}


class Method(Struct, frozen=True):
    folds: Annotated[int, Meta(ge=2, le=50)] | None = None  # None is a 75/25 holdout
    costly: str | None = None  # the class that is worst to miss; by default the rarest
    cost: Annotated[float, Meta(ge=0, le=1e6)] = 5.0
    seed: Seed = 0


class Scores(NamedTuple):
    classes: list[str]
    confusion: list[list[int]]  # a row for each true class, and a column for each prediction
    accuracy: float
    precision: list[float | None]  # None for a class that is never predicted
    recall: list[float | None]
    costly: str
    cost_weighted_error: float


class Report(NamedTuple):
    scores: Scores
    train_accuracy: float
    notes: list[str]


class Trial(NamedTuple):
    value: int  # k, or the depth
    train_accuracy: float
    accuracy: float


class Hypothesis(NamedTuple):
    title: str
    errors: int
    size: int
    log_likelihood: float
    log_posterior: float


def score(true: Ints, predicted: Ints, classes: list[str], method: Method) -> Scores:
    """Missing an example of the costly class costs `method.cost`, and any other error costs 1."""
    labels = np.union1d(true, predicted)
    names = [classes[label] for label in labels]
    with quietly():
        confusion = metrics.confusion_matrix(true, predicted, labels=labels)
        precision, recall, _, counts = metrics.precision_recall_fscore_support(
            true, predicted, labels=labels, zero_division=np.nan
        )
    costly = names[int(np.where(counts, counts, np.inf).argmin())]
    if method.costly is not None:
        costly = next((name for name in classes if name.lower() == method.costly.lower()), "")
        if not costly:
            raise ExplorerError(f"unknown class '{method.costly}'", suggest(method.costly, names), "costly")
    prices = np.where(true == classes.index(costly), method.cost, 1.0)
    precisions, recalls = (
        [None if math.isnan(each) else each for each in part.tolist()] for part in (precision, recall)
    )
    accuracy = float(metrics.accuracy_score(true, predicted))
    return Scores(
        names,
        confusion.tolist(),
        accuracy,
        precisions,
        recalls,
        costly,
        float((prices * (true != predicted)).mean()),
    )


def evaluate(spec: ModelSpec, data: Dataset, method: Method, progress: Progress = ignore) -> Report:
    data.check_learnable()
    parts, true, predicted, on_training = splits(data, method.folds, method.seed), [], [], []
    for count, (learn, test) in enumerate(parts, 1):
        model = fit(spec, training := data.part(learn), method.seed)
        true.append(data.y[test])
        predicted.append(model.predict(data.x[test]))
        on_training.append(model.score(training.x, training.y))
        progress(count / len(parts))
    scores = score(np.concatenate(true), np.concatenate(predicted), list(data.classes), method)
    if data.columns:  # the tree that an exercise asks for is that of the whole table
        model = fit(spec, training := data, method.seed)
    return Report(scores, float(np.mean(on_training)), [*data.notes, *describe(model, training)])


def fitting_curve(spec: ModelSpec, data: Dataset, method: Method, progress: Progress = ignore) -> list[Trial]:
    """Accuracy as k grows for k-NN, and for any other model as a tree's depth does."""
    fewest = min(len(learn) for learn, _ in splits(data, method.folds, method.seed))
    specs = {k: replace(spec, k=k) for k in KS if k <= fewest}
    if spec.model != "knn":
        specs = {depth: ModelSpec("tree", depth=depth) for depth in DEPTHS}
    reports = {value: evaluate(each, data, method, progress) for value, each in specs.items()}
    return [Trial(value, report.train_accuracy, report.scores.accuracy) for value, report in reports.items()]


def hypotheses(data: Dataset, seed: int, progress: Progress = ignore) -> list[Hypothesis]:
    """Models fitted to all examples, the most likely first.

    A model explains a label that it gets right with chance 0.9, and shares the rest among the other classes.
    The prior charges 4 bits for each number that the model has to remember.
    """
    others, found = len(set(data.y.tolist())) - 1, []
    for count, (title, spec) in enumerate(CANDIDATES.items(), 1):
        model = fit(spec, data, seed)
        errors, size = int((model.predict(data.x) != data.y).sum()), size_of(model)
        likelihood = (len(data.y) - errors) * math.log(1 - LABEL_NOISE) + errors * math.log(
            LABEL_NOISE / others
        )
        found.append(
            Hypothesis(title, errors, size, likelihood, likelihood - size * BITS_PER_NUMBER * math.log(2))
        )
        progress(count / len(CANDIDATES))
    return sorted(found, key=lambda each: -each.log_likelihood)
