"""The rows above and below every screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_explorer.ui.views.canvas import Canvas, Line, Span, length, spread


@dataclass(frozen=True)
class TitleBar:
    parts: tuple[str, ...]
    right: str = ""
    status: Sequence[Span] = ()
    badge: str = ""  # it takes the place of `right`, and is never cut

    def paint(self, canvas: Canvas) -> list[Line]:
        facts = [(" · ".join(self.parts) + "    ", ""), *self.status]
        left, right = (
            [(" Intelligent Explorer", "bold title"), (" · ", ""), *facts],
            [(f" {self.badge or self.right} ", "bold reverse warning" if self.badge else "muted")],
        )
        if length(left) + length(right) > canvas.width:
            left = [(" ", ""), *facts]
        return [[(text, f"{role} on panel") for text, role in spread(left, right, canvas.width)]]


@dataclass(frozen=True)
class KeyBar:
    """As many keys as fit, and always the last `kept`."""

    keys: tuple[tuple[str, str], ...]
    kept: int = 2

    def paint(self, canvas: Canvas) -> list[Line]:
        items = [[(f" {key}", "bold accent"), (f" {title} ", "")] for key, title in self.keys]
        while len(items) > self.kept and sum(map(length, items)) > canvas.width:
            del items[-self.kept - 1]
        line = spread([span for item in items for span in item], [], canvas.width)
        return [[(text, f"{role} on panel") for text, role in line]]
