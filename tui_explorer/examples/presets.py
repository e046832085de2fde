"""The worked examples that the blackboard starts with."""

from tui_explorer.examples.blackboard import Choices, Point, Problem, Spot


def _points(negative: list[Spot], positive: list[Spot]) -> tuple[Point, ...]:
    return tuple(Point(*spot, label) for label, spots in enumerate((negative, positive)) for spot in spots)


AROUND_ZERO = ((-4, -4), (4, 4))
SMALL = ((-1, -1), (6, 6))
SVM = Choices("svm")

PRESETS = (
    Problem(
        "Three neighbours",
        Choices(),
        _points([(7, 7), (7, 4)], [(3, 4), (1, 4)]),
        ((3, 7),),
        classes=("Bad", "Good"),
    ),
    Problem("Distances", Choices(k=1), _points([], [(3, 5)]), ((1, 2),), corners=SMALL),
    Problem("Cosine", Choices(k=1, metric="cosine"), _points([], [(1, 1)]), ((-1, 1),), corners=AROUND_ZERO),
    Problem(
        "Perceptron",
        Choices("perceptron", rate=0.1),
        (Point(1, 1, 1), Point(2, 0.4, 0), Point(-2, 0, 1)),
        weights=(2, -1, 1),
        corners=AROUND_ZERO,
        classes=("0", "1"),
    ),
    Problem(
        "Perceptron, one point",
        Choices("perceptron"),
        (Point(2, -1, 1),),
        weights=(0.5, -1, 1),
        corners=AROUND_ZERO,
        classes=("0", "1"),
    ),
    Problem("Widest margin 1", SVM, _points([(3, 4)], [(1, 2), (0, 3)]), corners=SMALL),
    Problem("Widest margin 2", SVM, _points([(3, 4)], [(2, 1), (4, 2)]), corners=SMALL),
    Problem("Widest margin 3", SVM, _points([(1, 4), (0, 2)], [(3, 2), (4, 4)]), corners=SMALL),
    Problem(
        "No line will do",
        SVM,
        _points([(-3, 0), (3, 0), (0, 3), (0, -3)], [(-1, 0), (1, 0), (0, 0.5)]),
        corners=AROUND_ZERO,
    ),
    Problem(
        "Will it rain?",
        Choices("tree"),
        _points([(49, 1015.5), (79, 1031.1)], [(93, 999.7), (65, 984.9), (90, 975.2)]),
        corners=((40, 960), (100, 1040)),
        pitch=(2, 5),
        axes=("humidity", "pressure"),
        classes=("Dry", "Rain"),
    ),
    Problem(
        "Two means",
        Choices("k-means", k=2),
        _points([(x, 0) for x in (5, 7, 10, 12, 13)], []),
        ((3, 0), (15, 0)),
        corners=((0, -6), (18, 6)),
        pitch=(1, 1),
    ),
    Problem(
        "Precision and recall",
        Choices("metrics"),
        _points(
            [(2, -2), *[(-0.5 * column, -0.5 * row) for column in range(1, 7) for row in range(1, 6)]],
            [(1, 2), (2, 1), *[(-0.5 * column, 2) for column in range(1, 8)]],
        ),
        corners=AROUND_ZERO,
    ),
)
