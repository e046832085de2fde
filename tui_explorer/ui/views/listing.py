"""A list with a cursor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tui_explorer.ui.views.canvas import YOU, Canvas, Line, spread


class Row(NamedTuple):
    left: Line
    right: Line


@dataclass(frozen=True)
class Listing:
    rows: Sequence[Row]
    cursor: int
    heading: Row | None = None

    def paint(self, canvas: Canvas) -> list[Line]:
        return paint_rows(canvas, len(self.rows), self.rows.__getitem__, self.cursor, self.heading)


def paint_rows(
    canvas: Canvas, count: int, row_at: Callable[[int], Row], cursor: int, heading: Row | None
) -> list[Line]:
    """Asks only for the rows in sight."""

    def line(row: Row, is_chosen: bool) -> Line:
        spans = spread([(">" if is_chosen else " ", YOU), *row.left], [*row.right, (" ", "")], canvas.width)
        return [(text, f"bold on panel {role}") for text, role in spans] if is_chosen else spans

    lines = [[(text, "bold muted") for text, _ in line(heading, False)]] if heading else []
    window, top = canvas.window("rows", cursor, canvas.height - len(lines), count), len(lines)
    canvas.locate = lambda x, y: (window[y - top], 0) if 0 <= y - top < len(window) else None
    return lines + [line(row_at(place), place == cursor) for place in window]
