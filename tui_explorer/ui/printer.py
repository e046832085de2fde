"""The short way from a pane to the terminal. Textual's compositor costs more than all the rest of a key."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from textual.color import BLACK
from textual.filter import LineFilter
from textual.strip import Strip

from tui_explorer.ui.frames import move_to
from tui_explorer.ui.themes import Ink
from tui_explorer.ui.views.canvas import Line, Span


class Printer:
    """It writes frames just as Textual would, but of only the spans that are new."""

    def __init__(
        self, write: Callable[[str], None], console: Console, ink: Ink, filters: Sequence[LineFilter]
    ) -> None:
        self._write, self._console, self._ink, self._filters = write, console, ink, filters
        self._coded = lru_cache(maxsize=1024)(self._code)

    def print_changes(self, corner: tuple[int, int], before: list[Line], after: list[Line]) -> None:
        frame, (left, top) = [], corner
        for row, (old, new) in enumerate(zip(before, after, strict=True), top + 1):
            if old != new:
                shown = _by_column(old, left)
                for column, span in _by_column(new, left).items():
                    if shown.get(column) != span:
                        frame += [move_to(row, column), self._coded(span)]
        self._write("".join(frame))

    def _code(self, span: Span) -> str:
        segments = [Segment(span[0], self._ink.style(span[1]))]
        for each in self._filters:
            segments = each.apply(segments, BLACK)
        return Strip(segments).render(self._console)


def _by_column(line: Line, column: int) -> dict[int, Span]:
    spans = {}
    for span in line:
        spans[column] = span
        column += cell_len(span[0])
    return spans
