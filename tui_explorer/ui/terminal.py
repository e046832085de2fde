"""A Unix terminal of any age, at the far end of a slow line that may drop."""

import asyncio
import os
import select
import sys
import termios
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TextIO, cast

from textual import constants, events
from textual.driver import Driver
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.frames import FrameDiffer
from tui_explorer.ui.mouse import InputDecoder
from tui_explorer.ui.textual_internals import KeyParser, app_of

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
ESCAPE_SECONDS = constants.ESCAPE_DELAY + 0.005


class ThriftyDriver(Driver):
    """It reads and writes on the app's own thread. On a busy machine, each change of thread is another wait."""

    bytes_written = 0
    _awaits_probe = False
    _keys = 0
    _output: TextIO | None = sys.__stderr__
    _escape_timer: asyncio.TimerHandle | None = None

    @cached_property
    def _unsent(self) -> list[str]:
        return []

    @cached_property
    def frames(self) -> FrameDiffer:
        return FrameDiffer()

    @property
    def app(self) -> ExplorerApp:
        return cast(ExplorerApp, app_of(self))

    def listen(self, keys: int, output: TextIO | None) -> None:
        """Nothing waits for the probe's answer: it comes in among the keys, if it comes at all."""
        self._keys, self._output = keys, output
        asyncio.get_running_loop().add_reader(keys, self._read, KeyParser(), InputDecoder())
        if not self.app.ascii.enabled:
            self._awaits_probe = True
            self.write(UNICODE_PROBE)

    def stop_listening(self) -> None:
        asyncio.get_running_loop().remove_reader(self._keys)

    def heard(self, data: bytes) -> None:
        """Told of all input before it is parsed. There is none at a hang-up."""

    def _read(self, parser: KeyParser, decoder: InputDecoder) -> None:
        data = b""
        with suppress(OSError):
            data = os.read(self._keys, 4096)
        self.heard(data)
        if not data:
            self.stop_listening()
        elif text := decoder.decode(data):
            self._deliver(parser.feed(text))
            if self._escape_timer:
                self._escape_timer.cancel()
            # Only time tells the Esc key from the start of a sequence.
            self._escape_timer = asyncio.get_running_loop().call_later(
                ESCAPE_SECONDS, lambda: self._deliver(parser.tick())
            )

    def _deliver(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.process_message(message)

    def send_message(self, message: Message) -> None:
        self.app.post_message(message)

    def write(self, data: str) -> None:
        if data not in MODE_QUERIES and (data := self.frames.shrink(data)):
            self.bytes_written += len(data.encode(errors="replace"))
            if not self._unsent:  # all that one key changes goes out together
                asyncio.get_running_loop().call_soon(self.flush)
            self._unsent.append(data)

    def flush(self) -> None:
        text, self._unsent[:] = "".join(self._unsent), []
        with suppress(OSError):
            print(text, end="", file=self._output, flush=True)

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


class LocalDriver(ThriftyDriver, LinuxDriver):
    """The process's own terminal, whose modes and signals Textual looks after."""

    def start_application_mode(self) -> None:
        LinuxDriver.start_application_mode(self)  # type: ignore[no-untyped-call]
        self.listen(self.fileno, sys.__stderr__)

    def run_input_thread(self) -> None:
        pass

    def disable_input(self) -> None:
        self.stop_listening()
        LinuxDriver.disable_input(self)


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
