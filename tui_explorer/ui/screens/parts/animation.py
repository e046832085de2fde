"""Letting an agent move at a pace that can be watched."""

from collections.abc import Callable
from itertools import count

from textual.timer import Timer

from tui_explorer.ui.screens.page import Part

MOVE_SECONDS = 0.2


class Animation(Part):
    _timer: Timer | None = None

    def start(self, advance: Callable[[int], bool]) -> None:
        """Call `advance` with a number of moves until it returns False. A long game speeds up."""
        self.stop()
        ticks = count(1)

        def tick() -> None:
            if not advance(min(int(1.25 ** min(max(next(ticks) - 25, 0), 99)), 2000)):
                self.stop()
            self.page.explorer.request_redraw()

        self._timer = self.page.set_interval(MOVE_SECONDS, tick)

    def stop(self) -> None:
        if self._timer:
            self._timer.stop()
