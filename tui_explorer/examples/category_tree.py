"""The lectures' decision tree, ID3, with a branch for each category. scikit-learn's can only split in two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tui_explorer.examples.datasets import Column, Dataset
from tui_explorer.text import counted
from tui_explorer.world.model import Flags, Floats, Ints

DEEPEST = 100


class Split(NamedTuple):
    gain: float
    column: Column
    first: int  # the column's first feature
    threshold: float = 0.0  # for numbers

    @property
    def question(self) -> str:
        return self.column.name + ("" if self.column.categories else f" <= {self.threshold:.4g}")

    def sides(self, x: Floats) -> dict[str, Flags]:
        if self.column.categories:
            return {name: x[:, self.first + place] == 1 for place, name in enumerate(self.column.categories)}
        is_low = x[:, self.first] <= self.threshold
        return {"true": is_low, "false": ~is_low}


def entropy(counts: Floats) -> Floats:
    """In bits, of each row of class counts."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return np.asarray(-(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1))


def _left_over(counts: Floats) -> Floats:
    """Entropy times the number of examples."""
    return np.asarray(counts.sum(axis=-1) * entropy(counts))


def best_splits(x: Floats, is_class: Floats, columns: Sequence[Column]) -> Iterator[Split]:
    """One for each column that can part these examples."""
    total, first = is_class.sum(axis=0), 0
    for column in columns:
        if column.categories:
            counts = x[:, first : first + len(column.categories)].T @ is_class
            if counts.any(axis=1).sum() > 1:
                yield Split(float(entropy(total) - _left_over(counts).sum() / len(x)), column, first)
        elif len(cuts := np.flatnonzero(np.diff(values := np.sort(x[:, first])))):
            below = is_class[x[:, first].argsort()].cumsum(axis=0)[cuts]
            left = _left_over(below) + _left_over(total - below)
            cut = cuts[left.argmin()]
            yield Split(
                float(entropy(total) - left.min() / len(x)), column, first, values[cut : cut + 2].mean()
            )
        first += len(column.features)


class CategoryTree:
    def __init__(self, data: Dataset, depth: int | None) -> None:
        is_class = np.eye(len(data.classes))[data.y]
        self._count, self._entropy = len(data.y), float(entropy(is_class.sum(axis=0)))
        self._label, self._classes = int(is_class.sum(axis=0).argmax()), data.classes
        depth = min(DEEPEST if depth is None else depth, DEEPEST)
        self._splits = list(best_splits(data.x, is_class, data.columns)) if depth and self._entropy else []
        self._splits.sort(key=lambda split: -round(split.gain, 12))
        sides = self._splits[0].sides(data.x) if self._splits else {}
        self._branches = {
            name: CategoryTree(data.part(np.flatnonzero(rows)), depth - 1)
            for name, rows in sides.items()
            if rows.any()
        }

    def predict(self, x: Floats) -> Ints:
        """A category that never got this far gets the commonest class here."""
        labels, sides = np.full(len(x), self._label), self._splits[0].sides(x) if self._splits else {}
        for name, branch in self._branches.items():
            if sides[name].any():
                labels[sides[name]] = branch.predict(x[sides[name]])
        return labels

    def score(self, x: Floats, y: Ints) -> float:
        return float((self.predict(x) == y).mean())

    @property
    def size(self) -> int:
        return 1 + bool(self._splits) + sum(branch.size for branch in self._branches.values())

    def described(self) -> list[str]:
        gains = ", ".join(f"{split.question} {split.gain:z.3f}" for split in self._splits[:12])
        return [
            f"Entropy {self._entropy:z.3f} bits. Gains at the root: {gains or 'none'}",
            *self._drawn("", ""),
        ]

    def _drawn(self, lead: str, indent: str) -> Iterator[str]:
        if not self._splits:
            yield f"{lead}{self._classes[self._label]} ({counted(self._count, 'example')})"
            return
        yield f"{lead}{self._splits[0].question}?  gain {self._splits[0].gain:z.3f} bits"
        for place, (name, branch) in enumerate(self._branches.items(), 1):
            fork, stem = ("└", " ") if place == len(self._branches) else ("├", "│")
            yield from branch._drawn(f"{indent}{fork} {name}: ", f"{indent}{stem} ")
