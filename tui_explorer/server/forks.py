"""The fork server: one preloaded process, which forks the desks that students sit at.

The standard library's is reached through a socket in the temporary folder, where cleaners remove it.
This one is reached through a pipe.
"""

import asyncio
import itertools
import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.play.cpu import Budget
from tui_explorer.server import preload
from tui_explorer.server.desks import Desk
from tui_explorer.server.log import start_log
from tui_explorer.server.seat import Ticket


class Furnishing(NamedTuple):
    classroom: Classroom
    most_desks: int
    budget: Budget


class ForkServer:
    """It is sent a game's number with a ticket, or with None to kill it, and answers with how it ended."""

    def __init__(self, room: Furnishing) -> None:
        self._room = room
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
                multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, self._room)).start()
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


def _serve(pipe: Connection, room: Furnishing) -> None:
    os.setsid()  # Ctrl+C is for the server, which then closes the pipe
    start_log(room.classroom)
    preload.everything()
    desks: list[Desk] = []
    with suppress(EOFError, ConnectionError):
        pipe.send((None, None))  # ready
        while True:
            ready = wait([pipe, *[desk.pipe for desk in desks]])
            for ending in [each for desk in desks if desk.pipe in ready for each in desk.endings()]:
                pipe.send(ending)
            if pipe in ready:
                _obey(pipe, desks, room)
            for desk in [each for each in desks if not each.games]:
                desks.remove(desk)
                desk.close()
    os._exit(0)  # the desks hear that their pipes have closed, and save their games


def _obey(pipe: Connection, desks: list[Desk], room: Furnishing) -> None:
    def forget() -> None:
        for each in (pipe, *[desk.pipe for desk in desks]):  # or a death at its other end would go unnoticed
            each.close()

    number, ticket = pipe.recv()
    if ticket is None:
        for desk in [each for each in desks if number in each.games]:
            pipe.send(desk.give_up_on(number))
        return
    preload.levels_of(room.classroom)
    colours = ticket.colours
    suitable = [desk for desk in desks if desk.games and desk.takes_more and desk.colours == colours]
    try:
        if len(desks) < room.most_desks or not suitable:
            desks.append(desk := Desk(ticket, room.budget, forget))
        else:
            desk = min(suitable, key=lambda each: len(each.games))
        desk.seat(number, ticket)
    except OSError as error:
        pipe.send((number, error))
