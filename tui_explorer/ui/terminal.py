"""A Unix terminal of any age, at the far end of a slow line that may drop."""

import select
import termios
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import cast

from textual import events
from textual.drivers import linux_driver
from textual.message import Message

from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.frames import FrameDiffer
from tui_explorer.ui.mouse import InputDecoder
from tui_explorer.ui.textual_internals import app_of, decode_input_with

# Terminal.app prints the "p" of a query about a mode, and over SSH nothing tells that it is Terminal.app.
MODE_QUERIES = ("\x1b[?2026$p", "\x1b[?2048$p")
# Draws a character of two bytes, asks where the cursor is, and rubs the character out.
UNICODE_PROBE = "\r·\x1b[6n\r\x1b[K"
# To a terminal without Unicode, some bytes of a frame open a control string that swallows what follows.
END_STRING_AND_CLEAR = "\x1b\\\x1b[2J"
# The kitty protocol gives the keypad's keys names of their own.
KEYPAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
    "equal": ("equals_sign", "="),
}
STALL_SECONDS = 2

decode_input_with(InputDecoder)


class ThriftyDriver(linux_driver.LinuxDriver):
    bytes_written = 0
    _awaits_probe = False

    @cached_property
    def frames(self) -> FrameDiffer:
        return FrameDiffer()

    @property
    def app(self) -> ExplorerApp:
        return cast(ExplorerApp, app_of(self))

    def start_application_mode(self) -> None:
        """Nothing waits for the probe's answer: it comes in among the keys, if it comes at all."""
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if not self.app.ascii.enabled:
            self._awaits_probe = True
            self.write(UNICODE_PROBE)

    def write(self, data: str) -> None:
        if data not in MODE_QUERIES and (data := self.frames.shrink(data)):
            self.bytes_written += len(data.encode(errors="replace"))
            super().write(data)

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.CursorPosition):
            if self._awaits_probe and message.x != 1:
                self.app.call_later(self._fall_back_to_ascii)
            self._awaits_probe = False  # Ctrl+F3 looks like an answer
        elif isinstance(message, events.Key) and message.key in KEYPAD:
            super().process_message(events.Key(*KEYPAD[message.key]))
        else:
            super().process_message(message)

    def _fall_back_to_ascii(self) -> None:
        self.write(END_STRING_AND_CLEAR)
        self.frames.forget()
        self.app.use_ascii(True)


def watch_for_hang_up(hung_up: Callable[[], None]) -> None:
    """A closed terminal does not always send SIGHUP, and Textual would then spin for ever."""

    def watch() -> None:
        poll = select.poll()
        poll.register(0, select.POLLHUP)
        if not poll.poll()[0][1] & select.POLLNVAL:  # macOS cannot poll a terminal
            hung_up()

    threading.Thread(target=watch, daemon=True, name="hang-up").start()


def watch_for_stall(stopping: threading.Event, stalled: Callable[[], None]) -> None:
    """Textual cannot stop while its output is unread, and would wait for ever."""
    usual_modes = termios.tcgetattr(0)

    def watch() -> None:
        stopping.wait()
        while select.select([], [2], [], STALL_SECONDS)[1]:
            time.sleep(0.1)
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, usual_modes)
        stalled()

    threading.Thread(target=watch, daemon=True, name="stall").start()
