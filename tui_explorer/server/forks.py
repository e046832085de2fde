"""The fork server: one preloaded process, which forks each student's.

The standard library's is reached through a socket in the temporary folder, where cleaners remove it.
This one is reached through a pipe.
"""

import asyncio
import itertools
import multiprocessing
import os
import signal
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from tui_explorer.errors import ExplorerError
from tui_explorer.server.seat import Ticket, sit


class ForkServer:
    """It is sent a game's number with a ticket, or with None to kill it, and answers with how it ended."""

    def __init__(self) -> None:
        self._pipe: Connection | None = None
        self._numbers = itertools.count()
        self._games: dict[int, asyncio.Future[int]] = {}

    def warm_up(self) -> None:
        """Waits for its imports and any compiling, so that no student has to."""
        try:
            self._connected().recv()
        except EOFError:
            raise ExplorerError("the game could not be loaded", "Check that memory is free.") from None

    def fork(self, ticket: Ticket) -> asyncio.Future[int]:
        """The game's exit status, which is minus the signal if it was killed."""
        self._connected().send((number := next(self._numbers), ticket))
        self._games[number] = asyncio.get_running_loop().create_future()
        return self._games[number]

    def kill(self, game: asyncio.Future[int]) -> None:
        for number, each in self._games.items():
            if each is game:
                self._connected().send((number, None))

    def close(self) -> None:
        if self._pipe:
            asyncio.get_running_loop().remove_reader(self._pipe)
            self._pipe.close()
            self._pipe = None
        while self._games:
            self._games.popitem()[1].set_result(-signal.SIGHUP)

    def _connected(self) -> Connection:
        if self._pipe is None:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,)).start()
            asyncio.get_running_loop().add_reader(ours, self._receive, ours)
            self._pipe = ours
        return self._pipe

    def _receive(self, pipe: Connection) -> None:
        try:
            number, outcome = pipe.recv()
        except (EOFError, OSError):  # it was killed, and the next login starts another
            return self.close()
        if isinstance(outcome, OSError):
            self._games.pop(number).set_exception(outcome)
        elif number is not None:
            self._games.pop(number).set_result(outcome)


def _serve(pipe: Connection) -> None:
    os.setsid()  # Ctrl+C is for the server, which then closes the pipe
    import_module("tui_explorer.server.preload")
    games: dict[int, BaseProcess] = {}
    with suppress(EOFError, ConnectionError):
        pipe.send((None, None))  # ready
        while True:
            ready = wait([pipe, *[game.sentinel for game in games.values()]])
            for number in [number for number, game in games.items() if game.sentinel in ready]:
                games[number].join()
                pipe.send((number, games[number].exitcode))
                games.pop(number).close()
            if pipe in ready:
                _obey(pipe, games)
    os._exit(0)  # the games hear that their terminals have closed, and save themselves


def _obey(pipe: Connection, games: dict[int, BaseProcess]) -> None:
    def play() -> None:
        pipe.close()  # or the server would not notice the fork server's death
        sit(ticket)

    number, ticket = pipe.recv()
    if ticket:
        try:
            (game := multiprocessing.get_context("fork").Process(target=play)).start()
            games[number] = game
        except OSError as error:
            pipe.send((number, error))
    elif number in games:
        games[number].kill()
