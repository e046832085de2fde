"""The one widget that shows a view. It redraws only what changed."""

import time
from dataclasses import dataclass
from typing import cast

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from tui_explorer.play.cpu import BUSY
from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.textual_internals import forget_lines
from tui_explorer.ui.views.canvas import Canvas, Line, View, fit

SMALLEST_WIDTH = 12


class Pane(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Wheeled(Message):
        pane: "Pane"
        rows: int

    @dataclass
    class Pointed(Message):
        """A button is down over something that the view has named."""

        pane: "Pane"
        target: tuple[int, int]
        dragging: bool

    def __init__(self, id: str, view: View | None = None, classes: str = "box") -> None:
        super().__init__(id=id, classes=classes)
        self._view, self._heading = view, ""
        self._canvas = Canvas(0, 0)
        self._lines: list[Line] = []
        self._next_frame: Timer | None = None

    def show(self, view: View, title: str = "") -> None:
        if title != self._heading:
            self._heading, self.border_title = title, Content(title)  # Content is never read as markup
        if view != self._view:
            self._view = view
            self._repaint()

    def _repaint(self) -> None:
        before, size = self._lines, (self._canvas.width, self._canvas.height)
        explorer, region = cast(ExplorerApp, self.app), self.content_region
        self._paint(region.size)
        if self._lines == before:
            return
        if size == region.size and (printer := explorer.printer_for(self.screen)):
            forget_lines(self)
            printer.print_changes(region.offset, before, self._lines)
        else:
            rows = [y for y, line in enumerate(self._lines) if [line] != before[y : y + 1]]
            self.refresh(*[Region(0, y, region.width, 1) for y in rows])

    def _paint(self, size: Size) -> None:
        width, height = self._canvas.width, self._canvas.height = size
        effects, cpu = self._canvas.effects, cast(ExplorerApp, self.app).player.limits.cpu
        # With nobody to watch, a screen's text does not depend on the time.
        effects.tick(None if self.app.is_headless or cpu.backlog > BUSY else time.monotonic())
        lines = self._view.paint(self._canvas) if self._view and width >= SMALLEST_WIDTH and height else []
        self._lines = [fit(line, width) for line in [*lines, *[[]] * height][:height]]
        if self._next_frame:
            self._next_frame.stop()
        self._next_frame = self.set_timer(effects.wait, self._repaint) if effects.wait else None

    def render_line(self, y: int) -> Strip:
        if self.size != (self._canvas.width, self._canvas.height):
            self._paint(self.size)
        style = cast(ExplorerApp, self.app).ink.style
        line = self._lines[y] if y < len(self._lines) else []
        return Strip([Segment(text, style(role)) for text, role in line], self.size.width)

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Wheeled(self, 3))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Wheeled(self, -3))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event, dragging=False)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._point(event, dragging=True)

    def _point(self, event: events.MouseEvent, dragging: bool) -> None:
        if (offset := event.get_content_offset(self)) is not None and (
            target := self._canvas.locate(*offset)
        ):
            self.post_message(self.Pointed(self, target, dragging))
