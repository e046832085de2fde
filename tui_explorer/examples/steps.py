"""Each blackboard method, step by step. What is written by hand here is tested against scikit-learn."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import linprog
from scipy.stats import entropy
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tui_explorer.errors import ExplorerError
from tui_explorer.examples.blackboard import Frame, Problem, Spot, written
from tui_explorer.examples.evaluation import Method, score
from tui_explorer.examples.models import Kernel, quietly, support_vector_machine
from tui_explorer.examples.regions import check_enough_points
from tui_explorer.text import counted, number, operand
from tui_explorer.world.model import Floats, Ints

MOST_FRAMES = 2000
LISTED = 8


@quietly()
def steps(problem: Problem) -> list[Frame]:
    try:
        if not problem.points:
            raise ExplorerError("There are no points", "Place some with 1 and 2.")
        frames = list(itertools.islice(METHODS[problem.choices.method](problem), MOST_FRAMES))
    except ExplorerError as error:
        return [Frame([error.sentence])]
    if len(frames) == MOST_FRAMES:
        frames.append(Frame([f"It stops here, after {MOST_FRAMES:,} steps."]))
    return frames


def _need_both_classes(problem: Problem) -> None:
    if len(set(problem.y.tolist())) < 2:
        raise ExplorerError(
            "All points are of one class, so there is nothing to separate", "Place one of the other."
        )


def is_separable(x: Floats, y: Ints) -> bool:
    """Whether some line has all of one class on each side, which is a linear program."""
    signed = np.column_stack([np.ones(len(x)), x]) * np.where(y, -1, 1)[:, None]
    return bool(linprog(np.zeros(3), signed, -np.ones(len(x)), bounds=(None, None)).status == 0)


def _neighbours(problem: Problem) -> Iterator[Frame]:
    x, y, k, metric = problem.x, problem.y, problem.choices.k, problem.choices.metric
    if not problem.markers:
        raise ExplorerError("There is no point to classify", "Place one with 3.")
    if k > len(x):
        raise ExplorerError(
            f"your k is {k}, but it has only {counted(len(x), 'point')}", "Lower k with T, or add points."
        )
    query = problem.markers[-1]
    by = {
        name: pairwise_distances([query], x, metric=name)[0] for name in ("euclidean", "manhattan", "cosine")
    }
    for place, spot in enumerate(x):
        across, up = (number(abs(gap)) for gap in spot - query)
        text = [
            f"From {written(query)} to {written(spot)}:",
            f"Euclidean √({across}² + {up}²) = {number(by['euclidean'][place])}",
            f"Manhattan {across} + {up} = {number(by['manhattan'][place])}",
            f"Cosine similarity a·b / |a||b| = {number(1 - by['cosine'][place])}; its distance is 1 less that",
        ]
        yield Frame(text, tuple(each[place] for each in by.values()), (place,), ((query, tuple(spot)),))
    nearest = by[metric].argsort(kind="stable")[:k]
    votes = np.bincount(y[nearest], minlength=2)
    text = [f"The {k} nearest, by {metric} distance:"]
    text += [
        f"{written(x[at])} {problem.classes[y[at]]}: {number(by[metric][at])}" for at in nearest[:LISTED]
    ]
    text += ["", f"{votes[1]} for {problem.classes[1]}, {votes[0]} for {problem.classes[0]}."]
    text.append(
        "A tie: an odd k avoids this."
        if votes[0] == votes[1]
        else f"So it is {problem.classes[votes.argmax()]}."
    )
    yield Frame(text, (int(votes.argmax()),), tuple(nearest), tuple((query, tuple(x[at])) for at in nearest))


def _line_frame(text: list[str], weights: Floats, ringed: tuple[int, ...] = ()) -> Frame:
    bias, first, second = weights.tolist()
    return Frame(
        text,
        (bias, first, second),
        ringed,
        lines=((bias, first, second),),
        shade=lambda spots: (spots @ weights[1:] + bias >= 0) * 1,
    )


def _perceptron(problem: Problem) -> Iterator[Frame]:
    rate, weights, updates = problem.choices.rate, np.array(problem.weights, float), 0
    inputs, separable = (
        np.column_stack([np.ones(len(problem.x)), problem.x]),
        is_separable(problem.x, problem.y),
    )
    yield _line_frame([f"w = {written(weights)}, bias first.", "It says 1 where w·x >= 0."], weights)
    for count in itertools.count(1) if separable else range(1, 4):
        before = updates
        for place, (point, target) in enumerate(zip(inputs, problem.y.tolist(), strict=True)):
            total = float(weights @ point)
            said = int(total >= 0)
            terms = " + ".join(
                f"{operand(w)}×{operand(value)}" for w, value in zip(weights, point, strict=True)
            )
            text = [
                f"Pass {count}: {written(point[1:])} is {target}.",
                f"w·x = {terms} = {number(total)}",
                "",
            ]
            if said == target:
                text.append(f"It says {said}: right, so w stays.")
            else:
                text += [
                    f"It says {said}: wrong.",
                    f"w ←─ {written(weights)} + {rate:g}×({target} - {said})×{written(point)}",
                ]
                weights, updates = weights + rate * (target - said) * point, updates + 1
                text.append(f"w = {written(weights)}")
            yield _line_frame(text, weights, (place,))
        if updates == before:
            yield _line_frame(
                [
                    f"No mistakes in that pass: done after {counted(updates, 'update')}.",
                    f"w = {written(weights)}",
                ],
                weights,
            )
            return
    yield _line_frame(
        [
            "No line separates these points, so the perceptron would go on for ever.",
            "",
            "Try an SVM with a kernel (T).",
        ],
        weights,
    )


def _svm(problem: Problem) -> Iterator[Frame]:
    _need_both_classes(problem)
    x, y, choices = problem.x, problem.y, problem.choices
    if choices.kernel != "linear":
        yield _with_kernel(problem, choices.kernel)
    elif choices.margin == "hard" and not is_separable(x, y):
        yield Frame(
            ["No line separates these points, so there is no hard margin.", "", "Press n to try a kernel."]
        )
        yield from (_with_kernel(problem, kernel) for kernel in ("polynomial", "rbf"))
    else:
        middle = x.mean(axis=0)  # the solver is more exact near the origin
        machine = support_vector_machine("linear", choices.margin).fit(x - middle, y)
        w = machine.coef_[0]
        bias, length = float(machine.intercept_[0] - w @ middle), float(np.hypot(*w))
        frame = _line_frame(
            [f"The {choices.margin}-margin line w·x + b = 0:", f"w = {written(w)}", f"b = {number(bias)}"],
            np.array([bias, *w]),
        )
        yield frame
        if length < 1e-9:
            yield Frame(["No line does better than guessing one class.", "", "Try a kernel (T)."])
            return
        reach = x @ w + bias
        touching = tuple(np.flatnonzero(np.where(y, reach, -reach) < 1 + 1e-3).tolist())
        text = [*frame.text[1:], "", "Support vectors, where w·x + b is from -1 to 1:"]
        text += [f"{written(x[at])}: {number(reach[at])}" for at in touching[:LISTED]]
        text += ["", f"Margin 2/|w| = 2/{number(length)} = {number(2 / length)}"]
        lines = tuple((bias + side, float(w[0]), float(w[1])) for side in (0, -1, 1))
        yield frame._replace(text=text, result=(*frame.result, 2 / length), ringed=touching, lines=lines)


def _with_kernel(problem: Problem, kernel: Kernel) -> Frame:
    machine = make_pipeline(StandardScaler(), support_vector_machine(kernel, problem.choices.margin)).fit(
        problem.x, problem.y
    )
    wrong, vectors = (
        int((machine.predict(problem.x) != problem.y).sum()),
        tuple(machine[-1].support_.tolist()),
    )
    formula = "(γ a·b + 1)²" if kernel == "polynomial" else "exp(-γ |a - b|²)"
    verdict = (
        f"It still gets {counted(wrong, 'point')} wrong." if wrong else "It separates all of the points."
    )
    text = [
        f"The {kernel} kernel K(a,b) = {formula} takes the place of a·b, so the boundary can bend.",
        "",
        verdict,
    ]
    return Frame(
        [*text, f"It rests on {counted(len(vectors), 'support vector')}."],
        (wrong,),
        vectors,
        shade=machine.predict,
    )


def _bits(labels: Ints) -> float:
    return float(entropy(np.bincount(labels), base=2))


def _tree(problem: Problem) -> Iterator[Frame]:
    _need_both_classes(problem)
    x, y = problem.x, problem.y
    cuts: list[tuple[Spot, Spot]] = []
    waiting = [(np.arange(len(x)), np.array(problem.corners, float))]  # points, and the box that they are in
    while waiting:
        rows, box = waiting.pop(0)
        if not (before := _bits(y[rows])):
            continue
        counts = np.bincount(y[rows])
        terms = " ".join(f"- {count}/{len(rows)}×log2({count}/{len(rows)})" for count in counts)
        text = [
            f"{counts[1]} {problem.classes[1]} and {counts[0]} {problem.classes[0]}.",
            f"Entropy {terms} = {number(before)} bits",
        ]
        options = []
        for axis in range(2):
            for low, high in itertools.pairwise(np.unique(x[rows, axis]).tolist()):
                sides = rows[x[rows, axis] <= low], rows[x[rows, axis] > low]
                after = sum(len(side) / len(rows) * _bits(y[side]) for side in sides)
                options.append((before - after, axis, (low + high) / 2, sides))
        if not options:
            yield Frame(
                [*text, "They lie on one spot, so no split can part them."], (), tuple(rows), tuple(cuts)
            )
            continue
        options.sort(key=lambda option: -option[0])
        listed = [
            f"{problem.axes[axis]} <= {number(at)}: {number(gain)}" for gain, axis, at, _ in options[:LISTED]
        ]
        yield Frame([*text, "", "The gain of each split:", *listed], (before,), tuple(rows), tuple(cuts))
        gain, axis, at, sides = options[0]
        below, above = box.copy(), box.copy()
        below[1, axis] = above[0, axis] = at
        cuts.append((tuple(above[0]), tuple(below[1])))
        waiting += zip(sides, (below, above), strict=True)
        left = " + ".join(f"{len(side)}/{len(rows)}×{number(_bits(y[side]))}" for side in sides)
        text = [
            f"Split on {problem.axes[axis]} <= {number(at)}.",
            f"Gain {number(before)} - ({left}) = {number(gain)} bits",
        ]
        yield Frame(text, (gain, axis, at), segments=tuple(cuts))


def _k_means(problem: Problem) -> Iterator[Frame]:
    x, k = problem.x, problem.choices.k
    check_enough_points(x, k)
    # The markers first, and then points, if there are too few.
    centres = np.array(list(dict.fromkeys([*problem.markers[-k:], *map(tuple, x.tolist())]))[:k], float)
    spots, groups = tuple(map(tuple, centres.tolist())), None
    yield Frame([f"The centres start at {', '.join(map(written, centres))}."], centres=spots)
    while True:
        gaps = pairwise_distances(x, centres)
        if groups == (groups := tuple(gaps.argmin(axis=1).tolist())):
            inertia = float((gaps.min(axis=1) ** 2).sum())
            text = [
                "No point changes its group, so it is done.",
                f"The squared distances sum to {number(inertia)}.",
            ]
            yield Frame(text, (inertia,), groups=groups, centres=spots)
            return
        listed = [
            f"{written(x[at])}: {written(gaps[at])} → {groups[at] + 1}" for at in range(min(len(x), LISTED))
        ]
        yield Frame(["Assign each point to its nearest centre:", *listed], groups=groups, centres=spots)
        text = ["Move each centre to its group's mean:"]
        for group in sorted(set(groups)):
            members = x[np.array(groups) == group]
            centres[group] = members.mean(axis=0)
            text.append(
                f"{group + 1}: {written(members.sum(axis=0))} / {len(members)} = {written(centres[group])}"
            )
        spots = tuple(map(tuple, centres.tolist()))
        yield Frame(text, groups=groups, centres=spots)


def _metrics(problem: Problem) -> Iterator[Frame]:
    _need_both_classes(problem)
    scores = score(problem.y, (problem.x[:, 0] >= 0) * 1, list(problem.classes), Method())
    (tn, fp), (fn, tp) = scores.confusion
    rule = _line_frame(
        [
            f"A rule says {problem.classes[1]} where {problem.axes[0]} >= 0.",
            f"TP {tp}, FN {fn}, FP {fp}, TN {tn}",
            "",
        ],
        np.array([0.0, 1, 0]),
    )
    text = list(rule.text)
    for name, sums, value in (
        ("Accuracy", f"({tp} + {tn}) / {len(problem.y)}", scores.accuracy),
        ("Precision", f"{tp} / ({tp} + {fp})", scores.precision[1]),
        ("Recall", f"{tp} / ({tp} + {fn})", scores.recall[1]),
    ):
        text = [*text, f"{name} {sums} = {'undefined' if value is None else number(value)}"]
        yield rule._replace(text=text, result=() if value is None else (value,))


METHODS: dict[str, Callable[[Problem], Iterator[Frame]]] = {
    "knn": _neighbours,
    "perceptron": _perceptron,
    "svm": _svm,
    "tree": _tree,
    "k-means": _k_means,
    "metrics": _metrics,
}
