"""Points on a plane, and a method's steps over them."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Meta, Struct

from tui_explorer.examples.models import Count, Kernel, Margin, Metric
from tui_explorer.text import number
from tui_explorer.world.model import Floats, Ints

Way = Literal["knn", "perceptron", "svm", "tree", "k-means", "metrics"]
WAYS: tuple[Way, ...] = get_args(Way)
MOST_POINTS = 60

Spot = tuple[float, float]


class Point(NamedTuple):
    x: float
    y: float
    label: int = 0


class Choices(Struct, frozen=True):
    method: Way = "knn"
    k: Count = 3
    metric: Metric = "euclidean"
    rate: Annotated[float, Meta(gt=0, le=100)] = 1.0
    kernel: Kernel = "linear"
    margin: Margin = "hard"


class Problem(Struct, frozen=True):
    title: str
    choices: Choices
    points: tuple[Point, ...]
    markers: tuple[Spot, ...] = ()  # k-NN's query is the last of these; k-means starts its centres on them
    weights: tuple[float, float, float] = (0, 0, 0)  # the perceptron's first, bias first
    corners: tuple[Spot, Spot] = ((-1, -1), (9, 9))
    pitch: Spot = (0.5, 0.5)  # of the cursor
    axes: tuple[str, str] = ("x", "y")
    classes: tuple[str, str] = ("-", "+")

    @property
    def x(self) -> Floats:
        return np.array([point[:2] for point in self.points], float).reshape(-1, 2)

    @property
    def y(self) -> Ints:
        return np.array([point.label for point in self.points], int)


class Frame(NamedTuple):
    """One step: its arithmetic, and what to draw."""

    text: list[str]
    result: tuple[float, ...] = ()  # the numbers that the step arrives at
    ringed: tuple[int, ...] = ()  # points to draw the eye to
    segments: tuple[tuple[Spot, Spot], ...] = ()
    lines: tuple[tuple[float, float, float], ...] = ()  # b + w1·x + w2·y = 0; after the first, they are faint
    shade: Callable[[Floats], Ints] | None = None  # the class of any spots
    groups: tuple[int, ...] = ()  # each point's cluster
    centres: tuple[Spot, ...] = ()


def written(values: object) -> str:
    return f"({', '.join(number(value) for value in np.ravel(np.asarray(values, float)))})"
