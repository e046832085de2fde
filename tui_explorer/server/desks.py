"""A desk is a process with a thread for each of its students.

A fork costs 20 MB, because Python writes to every object that it uses, and a further student only 4 MB.
So students have a desk each until the desks run out, and then they share.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NoReturn

from tui_explorer.play.cpu import Budget
from tui_explorer.server.seat import Seat, Ticket
from tui_explorer.ui.launch import collect_rarely

log = logging.getLogger(__name__)

Ending = tuple[int, int]  # a game's number, and its exit status
# Every thread that waits for the GIL wakes this often, so a short interval would swamp a busy machine.
SWITCH_SECONDS = 0.02


class Desk:
    """The fork server's end. `forget` closes what the new process must not hold open."""

    def __init__(self, first: Ticket, budget: Budget, forget: Callable[[], None]) -> None:
        self.colours, self.games, self.takes_more = first.colours, set[int](), True
        self.pipe, theirs = multiprocessing.Pipe()

        def work() -> None:
            forget()
            self.pipe.close()
            _seat_students(theirs, first, budget)

        with theirs:
            self._process = multiprocessing.get_context("fork").Process(target=work)
            self._process.start()

    def seat(self, number: int, ticket: Ticket) -> None:
        self.games.add(number)
        with suppress(OSError):  # if it has just died, `endings` will say so
            self.pipe.send((number, ticket))

    def endings(self) -> Iterator[Ending]:
        """Call when the pipe has something to read."""
        try:
            number, status = self.pipe.recv()
            ended = self.games & {number}
        except (EOFError, OSError):
            self._process.join()
            ended, status = set(self.games), self._process.exitcode or -signal.SIGHUP
        self.games -= ended
        return ((number, status) for number in ended)

    def give_up_on(self, number: int) -> Ending:
        """A thread cannot be killed, so it goes with its desk, once the others have left."""
        self.games.remove(number)
        self.takes_more = False
        return number, -signal.SIGKILL

    def close(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.join()
        self._process.close()


def _seat_students(pipe: Connection, first: Ticket, budget: Budget) -> NoReturn:
    def play(number: int, seat: Seat) -> None:
        status = seat.play()
        del seats[number], seat
        with sending, suppress(OSError):
            pipe.send((number, status))
        gc.collect()

    def leave(*_: object) -> NoReturn:
        for seat in list(seats.values()):
            seat.put_away()
        os._exit(0)

    seats, sending = dict[int, Seat](), threading.Lock()
    first.adopt_colours()
    collect_rarely()
    sys.setswitchinterval(SWITCH_SECONDS)
    threading.excepthook = lambda crash: log.error("a thread crashed", exc_info=crash.exc_value)
    for stop_signal in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop_signal, leave)
    with suppress(EOFError, OSError):
        while True:
            number, ticket = pipe.recv()
            seats[number] = Seat(ticket, budget)
            threading.Thread(target=play, args=(number, seats[number]), name=ticket.name).start()
    leave()
