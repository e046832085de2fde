"""What a view paints on, and helpers for lines of styled text."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from rich.cells import cell_len, set_cell_size

from tui_explorer.ui.views.effects import Effects

Span = tuple[str, str]  # text, and its role: see Ink
Line = list[Span]

YOU, AGENT, PAR = "accent", "secondary", "success"
SERIES = (AGENT, "primary", "warning", "teal", "error", "text")
FLASH = "bold reverse success"  # a value that has just changed


@dataclass
class Canvas:
    width: int
    height: int
    locate: Callable[[int, int], tuple[int, int] | None] = lambda x, y: None  # set by clickable views
    _origins: dict[str, int] = field(default_factory=dict)
    effects: Effects = field(default_factory=Effects)
    _kept: dict[str, tuple[object, dict[Any, Any]]] = field(default_factory=dict)

    def part(self, width: int, height: int) -> "Canvas":
        """For a view inside another. It keeps the pane's scrolling and effects."""
        return Canvas(width, height, _origins=self._origins, effects=self.effects, _kept=self._kept)

    def kept(self, name: str, basis: object) -> dict[Any, Any]:
        """Room for a view's pieces, which last from one painting to the next until `basis` changes."""
        if name not in self._kept or self._kept[name][0] != basis:
            self._kept[name] = basis, {}
        return self._kept[name][1]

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


class Unbroken(list[Span]):
    """A line that is never wrapped, such as a formula. The first of its wordings that fits is shown."""

    def __init__(self, *wordings: str, role: str = "") -> None:
        super().__init__([(wordings[0], role)])
        self._wordings, self._role = wordings, role

    def within(self, width: int) -> Line:
        return [
            (
                next((each for each in self._wordings if cell_len(each) <= width), self._wordings[-1]),
                self._role,
            )
        ]


@dataclass(frozen=True)
class Lines:
    """Ready lines. A line of one span is a paragraph, and is wrapped."""

    lines: Sequence[Line]

    def paint(self, canvas: Canvas) -> list[Line]:
        return indented(flowed(self.lines, canvas.width - 2))


@dataclass(frozen=True)
class Verbatim:
    lines: list[Line]

    def paint(self, canvas: Canvas) -> list[Line]:
        return self.lines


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
            *self.lower.paint(canvas.part(canvas.width, self.rows)),
        ]


def length(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def fit(line: Line, width: int) -> Line:
    """Cut or pad to exactly `width` cells, and join neighbours of one role."""
    fitted: Line = []
    last_role = None
    for span in [*line, (" " * width, "")]:
        text, role = span
        if (cells := len(text) if text.isascii() else cell_len(text)) > width:
            text, cells = set_cell_size(text, width), width
            span = text, role
        if role == last_role:
            fitted[-1] = (fitted[-1][0] + text, role)
        elif text:
            fitted.append(span)
            last_role = role
        if not (width := width - cells):
            break
    return fitted


def overlaid(line: Line, column: int, span: Span) -> Line:
    """The line with this span written over it."""
    rest, skip = [], column + cell_len(span[0])
    for text, role in line:
        if skip < len(text):
            rest.append((text[max(skip, 0) :], role))
        skip -= len(text)
    return [*fit(line, column), span, *rest]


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
    rows: list[Line] = []
    for line in lines:
        if isinstance(line, Unbroken):
            rows.append(line.within(width))
        else:
            rows += paragraph(line[0][0], width, line[0][1]) if len(line) == 1 else [line]
    return rows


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
