"""The blackboard's plane."""

from dataclasses import dataclass

import numpy as np

from tui_explorer.examples.blackboard import Frame, Problem, Spot
from tui_explorer.text import number
from tui_explorer.ui.views.canvas import SERIES, Canvas, Line
from tui_explorer.ui.views.plot import Dots

LOOKS = (("o", "warning"), ("+", "primary"))
PAPERS = ("", "on heat0")
LABEL = 5


def lattice(problem: Problem) -> tuple[list[float], list[float]]:
    """Where the cursor can be, along each axis."""
    xs, ys = (
        np.arange(low, high + pitch / 2, pitch).tolist()
        for low, high, pitch in zip(*problem.corners, problem.pitch, strict=True)
    )
    return xs, ys


@dataclass(frozen=True, eq=False)
class Plane:
    problem: Problem
    frame: Frame
    cursor: Spot

    def paint(self, canvas: Canvas) -> list[Line]:
        problem, frame = self.problem, self.frame
        (left, bottom), (right, top) = problem.corners
        dots = Dots(max(canvas.width - LABEL - 2, 2), max(canvas.height - 1, 2))
        xs, ys = np.linspace(left, right, dots.width), np.linspace(top, bottom, dots.height)

        def in_dots(spot: Spot) -> Spot:
            across, down = (spot[0] - left) / (right - left), (top - spot[1]) / (top - bottom)
            return 2 * across * (dots.width - 1) + 0.5, 4 * down * (dots.height - 1) + 1.5

        def cell(spot: Spot) -> tuple[int, int]:
            return int(abs(xs - spot[0]).argmin()), int(abs(ys - spot[1]).argmin())

        def locate(x: int, y: int) -> tuple[int, int] | None:
            if not (0 <= x - LABEL - 1 < dots.width and y < dots.height):
                return None
            return round((xs[x - LABEL - 1] - left) / problem.pitch[0]), round(
                (ys[y] - bottom) / problem.pitch[1]
            )

        canvas.locate = locate
        for place, line in reversed(list(enumerate(frame.lines))):
            if ends := _clipped(line, problem.corners):
                dots.stroke(in_dots(ends[0]), in_dots(ends[1]), "muted" if place else "success")
        for start, end in frame.segments:
            dots.stroke(in_dots(start), in_dots(end), "success")
        for place, point in enumerate(problem.points):
            glyph, role = (
                (str(frame.groups[place] + 1)[-1], SERIES[frame.groups[place] % len(SERIES)])
                if frame.groups
                else LOOKS[point.label]
            )
            dots.write(
                *cell(point[:2]), glyph, f"bold {role}" + (" reverse" if place in frame.ringed else "")
            )
        for group, centre in enumerate(frame.centres):
            column, row = cell(centre)
            dots.write(
                column,
                row - ((column, row) in map(cell, problem.x.tolist())),
                "×",
                f"bold reverse {SERIES[group % len(SERIES)]}",
            )
        if problem.markers and problem.choices.method == "knn":
            dots.write(*cell(problem.markers[-1]), "?", "bold accent")
        column, row = cell(self.cursor)
        for side, bracket in ((-1, "["), (1, "]")):
            if 0 <= column + side < dots.width and dots.cells[row][column + side][0] not in "o+?":
                dots.write(column + side, row, bracket, "bold accent")
        if frame.shade:  # dotted too, for terminals without colour
            classes = (
                frame.shade(np.array([(x, y) for y in ys for x in xs])).reshape(dots.height, -1).tolist()
            )
            dots.cells = [
                [
                    ("·", "faint on heat0")
                    if text == " " and shade
                    else (text, f"{role} {'' if 'reverse' in role else PAPERS[shade]}")
                    for (text, role), shade in zip(cells, shades, strict=True)
                ]
                for cells, shades in zip(dots.cells, classes, strict=True)
            ]
        ticks = {cell((left, y))[1]: number(y) for y in (bottom, (bottom + top) / 2, top)}
        lines: list[Line] = [
            [(ticks.get(at, "").rjust(LABEL), "muted"), ("┤" if at in ticks else "│", "faint"), *cells]
            for at, cells in enumerate(dots.cells)
        ]
        middle = number((left + right) / 2).center(dots.width - 8)
        return [*lines, [(f"{'':{LABEL + 1}}{number(left):<4}{middle}{number(right):>4}", "muted")]]


def _clipped(line: tuple[float, float, float], corners: tuple[Spot, Spot]) -> tuple[Spot, Spot] | None:
    """Where a line crosses the plane's edges."""
    (bias, across, up), ((left, bottom), (right, top)) = line, corners
    crossings = [(x, -(bias + across * x) / up) for x in (left, right) if up]
    crossings += [(-(bias + up * y) / across, y) for y in (bottom, top) if across]
    inside = sorted(
        (x, y) for x, y in crossings if left - 1e-9 <= x <= right + 1e-9 and bottom - 1e-9 <= y <= top + 1e-9
    )
    return (inside[0], inside[-1]) if inside else None
