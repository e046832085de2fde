"""One SSH channel, joined to one student's game by a pty."""

import asyncio
import fcntl
import logging
import os
import re
import struct
import termios
import time
import tty
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import asyncssh

from tui_explorer.errors import ExplorerError
from tui_explorer.server.forks import ForkServer
from tui_explorer.server.hidden_input import HiddenInput
from tui_explorer.server.login import Admitted, Login, Prompt
from tui_explorer.server.seat import TERMINAL_VARIABLES, Ticket
from tui_explorer.ui.remote import RESIZED, RESTORE_TERMINAL

log = logging.getLogger(__name__)

MOST_COLUMNS, MOST_ROWS = 400, 150
INPUT_BYTES_PER_SECOND = 8000
GRACE_SECONDS = 6


class Console(asyncssh.SSHServerSession[bytes]):
    """asyncssh refuses commands and subsystems such as SFTP unless told otherwise."""

    student: Admitted  # once it asks for a seat

    def __init__(self, login: Login, seat_me: Callable[["Console"], Awaitable[None]]) -> None:
        self._login, self._seat_me = login, seat_me
        self._typed = HiddenInput()
        self.last_input, self.since = time.monotonic(), time.time()
        self._loop = asyncio.get_running_loop()
        self._ending: asyncio.Future[str] = self._loop.create_future()
        self._pty: int | None = None
        self._second, self._received = 0, 0
        self.task: asyncio.Future[None] | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return self.task is None

    def session_started(self) -> None:
        if self._channel.get_terminal_type() is None:
            self.say_goodbye("The game needs a terminal: use ssh -t.", status=1)
        else:
            self.task = asyncio.ensure_future(self._enter())

    async def _enter(self) -> None:
        """A client that knows only the password method has yet to choose its own password."""
        try:
            while isinstance(step := self._login.step, Prompt):
                await self._login.answer(await self._ask(step))
        except ExplorerError as error:
            return self.say_goodbye(error.sentence, status=1)
        self.student = step
        await self._seat_me(self)

    async def _ask(self, prompt: Prompt) -> str:
        self._write(f"{prompt.note}\r\n{prompt.label}".lstrip())
        line = asyncio.ensure_future(self._typed.line())
        await self._until_done_or_ended(line)
        self._write("\r\n")
        if line.cancel():
            raise ExplorerError("no password was chosen", "Log in again.")
        return line.result()

    async def _until_done_or_ended(self, work: asyncio.Future[Any]) -> None:
        await asyncio.wait([work, self._ending], return_when=asyncio.FIRST_COMPLETED)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.last_input = time.monotonic()
        if int(self.last_input) != self._second:
            self._second, self._received = int(self.last_input), 0
        self._received += len(data)
        if self._received > INPUT_BYTES_PER_SECOND:
            return
        if self._pty is None:
            self._typed.feed(data)
        else:
            with suppress(OSError):  # keys that the game has no room for are dropped
                os.write(self._pty, data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._pty is not None:
            size = struct.pack("4H", min(height or 24, MOST_ROWS), min(width or 80, MOST_COLUMNS), 0, 0)
            fcntl.ioctl(self._pty, termios.TIOCSWINSZ, size)
            self.nudge(RESIZED)

    def nudge(self, signal: bytes) -> None:
        with suppress(OSError):
            if self._pty is not None:
                os.write(self._pty, signal)

    def pause_writing(self) -> None:
        if self._pty is not None:
            self._loop.remove_reader(self._pty)

    def resume_writing(self) -> None:
        if self._pty is not None:
            self._loop.add_reader(self._pty, self._relay)

    def eof_received(self) -> bool:
        self.end("Your input has closed.")
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("The connection dropped.")

    def end(self, reason: str) -> None:
        if not self._ending.done():
            self._ending.set_result(reason)

    @property
    def is_ending(self) -> bool:
        return self._ending.done()

    def _write(self, text: str) -> None:
        with suppress(OSError):
            self._channel.write(text.encode())

    def say_goodbye(self, words: str, status: int = 0) -> None:
        if words:
            self._write(f"{words}\r\n")
        with suppress(OSError):
            self._channel.exit(status)

    async def play(self, forks: ForkServer, ticket: Callable[[str, dict[str, str]], Ticket]) -> None:
        """Run the game until it ends or is ended, and leave nothing running."""
        master, slave = os.openpty()
        with os.fdopen(
            slave, "rb", buffering=0
        ):  # while it is open, no other student gets a pty of this name
            try:
                tty.setraw(slave)  # keys typed ahead are kept, and not echoed
                os.set_blocking(master, False)
                self._pty = master
                self.terminal_size_changed(*self._channel.get_terminal_size())
                game = forks.fork(ticket(os.ttyname(slave), self._environment()))
                self.resume_writing()
                await self._until_done_or_ended(game)
                while game.done() and self._relay():
                    pass
            finally:
                self.pause_writing()
                self._pty = None
                os.close(master)  # a hang-up: the game saves itself and leaves
            await asyncio.wait([game], timeout=GRACE_SECONDS)
            forks.kill(game)
            status = await game
        reason = self._ending.result() if self._ending.done() else ""
        if status < 0 and not reason:
            log.error("%s: killed by signal %d", self.student.name, -status)
            reason = "The game stopped. Log in again to go on."
        self.say_goodbye(reason and f"{RESTORE_TERMINAL}\r\n{reason}", int(bool(status)))

    def _relay(self) -> bool:
        with suppress(OSError):
            if self._pty is not None and (data := os.read(self._pty, 1 << 16)):
                self._channel.write(data)
                return True
        return False

    def _environment(self) -> dict[str, str]:
        sent: Mapping[str, str] = {
            **self._channel.get_environment(),
            "TERM": self._channel.get_terminal_type() or "",
        }
        tame = {
            name: sent[name]
            for name in TERMINAL_VARIABLES
            if re.fullmatch(r"[\w.+@-]{1,40}", sent.get(name, ""), re.ASCII)
        }
        return {"TERM": "xterm"} | tame
