"""One student's game, on a pty of their own."""

import io
import logging
import os
import random
from contextlib import suppress
from dataclasses import dataclass

from rich.console import Console

from tui_explorer.lab.classroom import Classroom
from tui_explorer.locales import LOCALE_VARIABLES, rules_out_unicode
from tui_explorer.play.coursework import Enrolment, current_lab, open_labs
from tui_explorer.play.cpu import Budget, CpuShare
from tui_explorer.play.player import Limits, Player
from tui_explorer.play.session import Session
from tui_explorer.storage.preferences import load_preferences
from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.remote import run_on_pty
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.screens.room_link import RoomLink
from tui_explorer.ui.screens.start import LANDMARKS, opening_page
from tui_explorer.ui.textual_internals import RaisesCrashes

log = logging.getLogger(__name__)

HOSTED_STATES = 20_000
SORRY = "Sorry, the game hit an error, which is in the server's log. Log in again to go on.\r\n"
TERMINAL_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", *LOCALE_VARIABLES)


@dataclass(frozen=True)
class Ticket:
    classroom: Classroom
    name: str
    tty: str
    environment: dict[str, str]

    @property
    def colours(self) -> object:
        """Rich keeps one escape code for each style in a process, so all at a desk must have the same."""
        console = Console(file=io.StringIO(), force_terminal=True, _environ=self.environment)
        return console.color_system, console.no_color

    def adopt_colours(self) -> None:
        for name in TERMINAL_VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(self.environment)


class HostedApp(ExplorerApp, RaisesCrashes):
    """On a crash, Textual would show the student the source and its variables."""


class Seat:
    def __init__(self, ticket: Ticket, budget: Budget) -> None:
        self._ticket, self._budget = ticket, budget
        self._game: HostedApp | None = None

    def play(self) -> int:
        """Returns an exit status."""
        flags = os.O_RDWR | os.O_NOCTTY
        with (
            suppress(OSError),
            os.fdopen(os.open(self._ticket.tty, flags), "w", encoding="utf-8", errors="replace") as pty,
        ):
            try:
                self._game = self._new_app()
                run_on_pty(
                    self._game, pty, RoomLink(self._game, self._ticket.classroom, self._ticket.name).catch_up
                )
                self.put_away()
                if problem := self._game.player.writes.problem:
                    pty.write(f"{problem}\r\n")
                return 0
            except Exception:
                log.exception("%s: crashed", self._ticket.name)
                self.put_away()
                pty.write(SORRY)
        return 1

    def put_away(self) -> None:
        try:
            if self._game:
                self._game.put_away()
        except Exception:  # the others at this desk are still to be saved
            log.exception("%s: could not save", self._ticket.name)

    def _new_app(self) -> HostedApp:
        ticket = self._ticket
        is_plain = rules_out_unicode(ticket.environment) or ticket.environment["TERM"].startswith("vt")
        cpu = CpuShare(self._budget)
        limits = Limits(workers=3, frame_seconds=0.2, cpu=cpu, states=HOSTED_STATES, hosted=True)
        home = ticket.classroom.home(ticket.name)
        ticket.classroom.hand(ticket.name).unlink(missing_ok=True)  # it may be up since last week
        is_new, chosen = home.is_unused, load_preferences(home)
        is_same_week = chosen.current_lab == current_lab(open_labs(ticket.classroom)).id
        enrolment = Enrolment.on_server(ticket.classroom, ticket.name, chosen.lab if is_same_week else "")
        player = Player(home, limits, enrolment)
        first_page = opening_page if enrolment.lab.is_course and is_new else PlayScreen
        session = Session(player, player.last_level(), random.SystemRandom().randrange(1, 10_000))
        session.resume()
        return HostedApp(session, first_page, is_plain, LANDMARKS)
