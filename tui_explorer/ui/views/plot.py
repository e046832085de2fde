"""Curves in braille dots, sized for a pane that may be only four rows high."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_explorer.text import fitted, short_count
from tui_explorer.ui.views.canvas import Canvas, Line, Span
from tui_explorer.world.model import Floats

BRAILLE = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
LABEL = 6
BAND = (":", "band-ink on band")  # a tint, or dots where colours are few
JAGGED = 3  # a line that travels this many times its own height is smoothed


@dataclass(frozen=True, eq=False)
class Series:
    x: ArrayLike
    y: ArrayLike
    role: str
    kind: Literal["line", "dots", "points"] = "line"
    spread: ArrayLike | None = None  # half the height of a band around the line
    label: str = ""  # a letter or a word, written on the line so that it needs no colour


class Mark(NamedTuple):
    """A level line, such as par."""

    value: float
    label: str
    role: str


class Dots:
    """A grid of characters that can also be drawn on at 2 × 4 dots to each."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: list[list[Span]] = [[(" ", "")] * width for _ in range(height)]

    def dot(self, x: int, y: int, role: str) -> None:
        if 0 <= x < 2 * self.width and 0 <= y < 4 * self.height:
            old = ord(self.cells[y // 4][x // 2][0])
            bits = old if 0x2800 <= old <= 0x28FF else 0x2800
            self.cells[y // 4][x // 2] = (chr(bits | BRAILLE[y % 4][x % 2]), role)

    def stroke(self, start: tuple[float, float], end: tuple[float, float], role: str) -> None:
        steps = int(max(abs(end[0] - start[0]), abs(end[1] - start[1]))) + 1
        for x, y in np.linspace(start, end, steps + 1).round().astype(int).tolist():
            self.dot(x, y, role)

    def is_free(self, column: int, row: int, width: int) -> bool:
        """Whether this stretch has nothing on it but dots."""
        return 0 <= row < self.height and all(
            not role or "\u2800" <= char <= "\u28ff"
            for char, role in self.cells[row][max(column, 0) : column + width]
        )

    def write(self, column: int, row: int, text: str, role: str) -> None:
        for x, char in enumerate(text, column):
            if 0 <= x < self.width and 0 <= row < self.height:
                self.cells[row][x] = (char, role)


@dataclass(frozen=True)
class Plot:
    series: tuple[Series, ...]
    marks: tuple[Mark, ...]
    x_end: float  # x runs from 1 to this
    x_label: str = "episodes"
    log_x: bool = False
    floor: float = (
        -np.inf
    )  # lower values are drawn at the foot, so that one bad start does not flatten the rest

    def paint(self, canvas: Canvas) -> list[Line]:
        width, height = canvas.width - LABEL - 1, canvas.height - 1
        if width < 4 or height < 1:
            return []
        curves = [
            (series, *self._columns(series, series.y, 2 * width))
            for series in self.series
            if np.size(series.x)
        ]
        smooth = [
            _smoothed(y) if series.kind != "points" and _is_jagged(np.maximum(y, self.floor)) else y
            for series, _, y in curves
        ]
        is_smoothed = any(after is not curve[2] for after, curve in zip(smooth, curves, strict=True))
        curves = [(series, xs, ys) for (series, xs, _), ys in zip(curves, smooth, strict=True)]
        shown = np.concatenate([[mark.value for mark in self.marks], *[y for _, _, y in curves]])
        high = float(shown.max()) if len(shown) else 1.0
        lowest = float(shown.min(initial=high))
        low = min([max(lowest, self.floor), *[mark.value for mark in self.marks]])
        low = low if low < high - 1e-9 else high - max(abs(high), 1)

        def dot_rows(values: ArrayLike) -> list[int]:
            """The highest value is in the middle of the top row, level with a mark there."""
            share = (high - np.clip(np.atleast_1d(values), low, high)) / (high - low)
            return list((1 + share * (4 * height - 3)).round().astype(int).tolist())

        dots = Dots(width, height)
        labels = {0: (fitted(high, LABEL), "muted")}
        labels[height - 1] = (("<" if lowest < low else "") + fitted(low, LABEL - 1), "muted")
        for mark in self.marks:
            row = dot_rows(mark.value)[0] // 4
            dots.write(0, row, "┄" * width, mark.role)
            labels[row] = (fitted(mark.value, LABEL), mark.role)
        band: set[tuple[int, int]] = set()
        for series, xs, ys in curves:
            if series.spread is not None:
                half = _smoothed(self._columns(series, series.spread, 2 * width)[1])
                for x, top, bottom in zip(xs, dot_rows(ys + half), dot_rows(ys - half), strict=True):
                    band |= {(x // 2, row) for row in range(top // 4, bottom // 4 + 1)}
        for series, xs, ys in curves:
            _draw(dots, series, xs, dot_rows(ys))
        self._name_marks(dots, [dot_rows(mark.value)[0] // 4 for mark in self.marks])
        _name_curves(dots, [(series, xs, dot_rows(ys)) for series, xs, ys in curves if series.label])
        for column, row in band:
            char, role = dots.cells[row][column]
            dots.cells[row][column] = BAND if char == " " else (char, f"{role} on band")

        lines: list[Line] = []
        for row, cells in enumerate(dots.cells):
            text, role = labels.get(row, ("", ""))
            lines.append([(text.rjust(LABEL), role), ("┤" if text else "│", "faint"), *cells])
        end = short_count(self.x_end)
        title = f"{self.x_label} (log)" if self.log_x else self.x_label
        if is_smoothed and len(title) + len(end) + 13 <= width:
            title += ", smoothed"
        return [*lines, [(f"{'':{LABEL + 1}}1{title.center(width - 1 - len(end))}{end}", "muted")]]

    def _name_marks(self, dots: Dots, rows: list[int]) -> None:
        """Names go on the first stretch of their line that no curve has covered."""
        for row in set(rows):
            marks = [mark for mark, at in zip(self.marks, rows, strict=True) if at == row][::-1]
            chars = "".join(char for char, _ in dots.cells[row])
            column = chars.find("┄" * sum(len(mark.label) + 1 for mark in marks))
            column = column if column >= 0 else chars.rfind("●") + 1
            for mark in marks:
                dots.write(column, row, f"{mark.label} ", mark.role)
                column += len(mark.label) + 1

    def _columns(self, series: Series, values: ArrayLike, count: int) -> tuple[list[int], Floats]:
        """The mean in each column of dots, with the gaps bridged."""
        x, end = np.maximum(np.asarray(series.x, float), 1), max(self.x_end, 2)
        share = np.log(x) / np.log(end) if self.log_x else (x - 1) / (end - 1)
        column = (share.clip(0, 1) * (count - 1)).round().astype(int)
        filled = np.flatnonzero(sizes := np.bincount(column))
        means = np.bincount(column, np.asarray(values, float))[filled] / sizes[filled]
        if series.kind == "points":
            return filled.tolist(), means
        every = np.arange(filled[0], filled[-1] + 1)
        return every.tolist(), np.interp(every, filled, means)


def _is_jagged(values: Floats) -> bool:
    return len(values) >= 12 and bool(np.abs(np.diff(values)).sum() > JAGGED * np.ptp(values))


def _smoothed(values: Floats) -> Floats:
    """A running mean. It narrows towards the ends, which keep their own values."""
    places = np.arange(len(values))
    reach = np.minimum(np.minimum(places, places[::-1]), max(len(values) // 24, 2))
    sums = np.concatenate([[0], values.cumsum()])
    return np.asarray((sums[places + reach + 1] - sums[places - reach]) / (2 * reach + 1))


def _name_curves(dots: Dots, curves: list[tuple[Series, list[int], list[int]]]) -> None:
    """Each name goes twice on its own line, in a column of its own, so that lines that meet keep theirs."""
    for place, (series, xs, ys) in enumerate(curves, 1):
        for half in (0, 1):
            at = int((len(xs) - 1) * (half + place / (len(curves) + 1)) / 2)
            column = min(xs[at] // 2, dots.width - len(series.label))
            dots.write(column, ys[at] // 4, series.label, f"bold {series.role}")


def _draw(dots: Dots, series: Series, xs: list[int], ys: list[int]) -> None:
    for x, y, before in zip(xs, ys, [ys[0], *ys], strict=False):
        if series.kind == "points":
            dots.write(x // 2, y // 4, "●", series.role)
        elif series.kind == "dots":
            if x % 2 == 0:
                dots.write(x // 2, y // 4, "·", series.role)
        else:
            for between in range(min(y, before + 1), max(y, before - 1) + 1):
                dots.dot(x, between, series.role)
