"""What a view paints on, and helpers for lines of styled text."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rich.cells import cell_len, set_cell_size

Span = tuple[str, str]  # text, and its role: see Ink
Line = list[Span]

YOU, AGENT, PAR = "accent", "secondary", "success"
SERIES = (AGENT, "primary", "warning", "teal", "error", "text")


@dataclass
class Canvas:
    width: int
    height: int
    locate: Callable[[int, int], tuple[int, int] | None] = lambda x, y: None  # set by clickable views
    _origins: dict[str, int] = field(default_factory=dict)

    def window(self, axis: str, focus: int, visible: int, total: int, margin: int = 0) -> range:
        """Which of `total` items to show. It jumps only when the focus leaves it, as scrolling costs bytes."""
        origin, visible = self._origins.get(axis, 0), max(min(visible, total), 0)
        margin = min(margin, (visible - 1) // 4)
        if not origin + margin <= focus < origin + visible - margin:
            origin = focus - visible // 2
        self._origins[axis] = origin = max(min(origin, total - visible), 0)
        return range(origin, origin + visible)


class View(Protocol):
    def paint(self, canvas: Canvas) -> list[Line]: ...


@dataclass(frozen=True)
class Lines:
    """Ready lines. A line of one span is a paragraph, and is wrapped."""

    lines: Sequence[Line]

    def paint(self, canvas: Canvas) -> list[Line]:
        return indented(flowed(self.lines, canvas.width - 2))


@dataclass(frozen=True)
class Stack:
    """One view, with notes that take the rows they need from its foot."""

    view: View
    notes: Sequence[Line]
    rows: int = 0  # kept free even when the notes are shorter, so that the view holds still

    def paint(self, canvas: Canvas) -> list[Line]:
        notes, height = Lines(self.notes).paint(canvas), canvas.height
        room = canvas.height = max(height - max(len(notes), self.rows), min(height, 2))
        above = self.view.paint(canvas)
        canvas.height = height
        return [*[*above, *[[]] * room][:room], *notes]


@dataclass(frozen=True)
class Pair:
    """Two views, one above the other if each can have `rows`, and otherwise only the lower."""

    upper: View
    lower: View
    rows: int

    def paint(self, canvas: Canvas) -> list[Line]:
        if canvas.height <= 2 * self.rows:
            return self.lower.paint(canvas)
        return [
            *self.upper.paint(Canvas(canvas.width, self.rows)),
            [],
            *self.lower.paint(Canvas(canvas.width, self.rows)),
        ]


def length(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Line, width: int) -> Line:
    """Cut or pad to exactly `width` cells, and join neighbours of one role."""
    fitted: Line = []
    for text, role in [*line, (" " * width, "")]:
        if (cells := cell_len(text)) > width:
            text, cells = set_cell_size(text, width), width
        if fitted and fitted[-1][1] == role:
            fitted[-1] = (fitted[-1][0] + text, role)
        elif text:
            fitted.append((text, role))
        if not (width := width - cells):
            break
    return fitted


def centred(line: Line, width: int) -> Line:
    return [(" " * ((width - length(line)) // 2), ""), *line]


def spread(left: Line, right: Line, width: int) -> Line:
    return [*fit(left, max(width - length(right), 0)), *right]


def indented(lines: Iterable[Line], by: int = 1) -> list[Line]:
    return [[(" " * by, ""), *line] for line in lines]


def paragraph(text: str, width: int, role: str = "") -> list[Line]:
    if cell_len(text) <= width:
        return [[(text, role)]]
    return [[(row, role)] for row in textwrap.wrap(text, max(width, 1), break_on_hyphens=False)]


def flowed(lines: Iterable[Line], width: int) -> list[Line]:
    return [
        row
        for line in lines
        for row in (paragraph(line[0][0], width, line[0][1]) if len(line) == 1 else [line])
    ]


def packed(items: Iterable[Line], width: int, gap: str = "  ") -> list[Line]:
    """Items side by side, in as many rows as they need."""
    rows: list[Line] = []
    for item in items:
        if rows and length(rows[-1]) + len(gap) + length(item) <= width:
            rows[-1] += [(gap, ""), *item]
        else:
            rows.append(list(item))
    return rows


def beside(left: Sequence[Line], width: int, right: Sequence[Line]) -> list[Line]:
    rows = max(len(left), len(right))
    lefts, rights = ([*side, *[[]] * rows][:rows] for side in (left, right))
    return [[*fit(one, width), *other] for one, other in zip(lefts, rights, strict=True)]


def bar(share: float, width: int, role: str) -> Line:
    filled = int(min(max(share, 0), 1) * width)
    return [("━" * filled, role), ("─" * (width - filled), "faint")]
