"""What runs in a student's own process."""

import fcntl
import logging
import os
import random
import sys
import termios
import threading
from dataclasses import dataclass

from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab_file import Lab
from tui_explorer.locales import LOCALE_VARIABLES, rules_out_unicode
from tui_explorer.play.coursework import Enrolment
from tui_explorer.play.cpu import CpuShare
from tui_explorer.play.player import Limits, Player
from tui_explorer.play.session import Session
from tui_explorer.server.log import start_log
from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.launch import launch, prepare_terminal
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.screens.start import LANDMARKS, opening_page
from tui_explorer.ui.textual_internals import RaisesCrashes

log = logging.getLogger(__name__)

HOSTED_STATES = 20_000
SORRY = "Sorry, the game hit an error, which is in the server's log. Log in again to go on.\r\n"
TERMINAL_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", *LOCALE_VARIABLES)


@dataclass(frozen=True)
class Ticket:
    classroom: Classroom
    lab: Lab
    name: str
    tty: str
    environment: dict[str, str]
    training_cores: float


class HostedApp(ExplorerApp, RaisesCrashes):
    """On a crash, Textual would show the student the source and its variables."""


def sit(ticket: Ticket) -> None:
    start_log(ticket.classroom)
    threading.excepthook = lambda crash: log.error(
        "%s: a thread crashed", ticket.name, exc_info=crash.exc_value
    )
    app = None
    try:
        _take_terminal(ticket)
        is_plain = rules_out_unicode(ticket.environment) or ticket.environment["TERM"].startswith("vt")
        cpu = CpuShare(ticket.classroom.cpu_ledger, ticket.training_cores)
        limits = Limits(workers=3, frame_seconds=0.4, cpu=cpu, states=HOSTED_STATES, hosted=True)
        enrolment = Enrolment(ticket.lab, ticket.name, classroom=ticket.classroom)
        player = Player(ticket.classroom.home(ticket.name), limits, enrolment)
        first_page = opening_page if ticket.lab.is_course and player.home.is_unused else PlayScreen
        session = Session(player, player.last_level(), random.SystemRandom().randrange(1, 10_000))
        session.resume()
        launch(app := HostedApp(session, first_page, is_plain, LANDMARKS))
    except Exception:
        log.exception("%s: crashed", ticket.name)
        os.write(1, SORRY.encode())
        if app:
            app.put_away()
    finally:
        os._exit(1)


def _take_terminal(ticket: Ticket) -> None:
    """Without a controlling terminal of its own, the process would hear of neither a resize nor a hang-up."""
    os.setsid()
    tty = os.open(ticket.tty, os.O_RDWR)
    fcntl.ioctl(tty, termios.TIOCSCTTY, 0)
    for stream in range(3):
        os.dup2(tty, stream)
    # multiprocessing has closed stdin, and the server's own locale must not choose the encoding.
    vars(sys)["__stdin__"] = sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    vars(sys)["__stderr__"] = sys.stderr = os.fdopen(
        2, "w", encoding="utf-8", errors="replace", closefd=False
    )
    for name in TERMINAL_VARIABLES:
        os.environ.pop(name, None)
    os.environ.update(ticket.environment)
    prepare_terminal()
