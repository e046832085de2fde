"""A Unix terminal at the far end of a slow line that may drop."""

import codecs
import select
import threading
from collections.abc import Callable
from functools import cached_property, partial

from textual.drivers import linux_driver

from tui_explorer.ui.frames import FrameDiffer

# Textual decodes keys strictly, so one byte from a Latin-1 keyboard would end the app.
vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(
    codecs.getincrementaldecoder(name), "ignore"
)


class ThriftyDriver(linux_driver.LinuxDriver):
    bytes_written = 0

    @cached_property
    def frames(self) -> FrameDiffer:
        return FrameDiffer()

    def write(self, data: str) -> None:
        if data := self.frames.shrink(data):
            self.bytes_written += len(data.encode(errors="replace"))
            super().write(data)


def watch_for_hang_up(hung_up: Callable[[], None]) -> None:
    """A closed terminal does not always send SIGHUP, and Textual would then spin for ever."""

    def watch() -> None:
        poll = select.poll()
        poll.register(0, select.POLLHUP)
        if not poll.poll()[0][1] & select.POLLNVAL:  # macOS cannot poll a terminal
            hung_up()

    threading.Thread(target=watch, daemon=True, name="hang-up").start()
