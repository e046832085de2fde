"""More students than processes."""

import asyncio
import os
import signal
import sys
import termios
from pathlib import Path

import pytest

from tests.helpers import cli_json
from tests.server.host import CODE, PASSWORD, serving
from tests.terminal import Terminal


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    flags = ("--code", CODE, "--lab", "two-hours", "--processes", "1")
    with serving(tmp_path_factory.mktemp("class") / "server", *flags) as running:
        yield running


async def test_each_at_a_desk_has_their_own_game_size_and_alphabet(host):
    async with host.student("ann") as ann, host.student("bob", env={"LANG": "C"}) as bob:
        await asyncio.gather(ann.wait_for("q Quit"), bob.wait_for("q Quit"))
        assert len(host.games()) == 1
        ann.press("down down")
        bob.press("right")
        ann.screen.resize(40, 140)
        ann.process.change_terminal_size(140, 40)
        await asyncio.gather(ann.wait_for("Move 2 of"), ann.wait_for("visits"), bob.wait_for("Move 1 of"))
        assert bob.output.isascii() and not ann.output.isascii()
        ann.connection.abort()
        async with host.student("ann", PASSWORD) as again:
            await again.wait_for("Move 2 of")
        bob.press("right")
        await bob.wait_for("Move 2 of")


async def test_a_terminal_with_other_colours_gets_another_desk(host):
    async with host.student("many") as many, host.student("few", term="xterm") as few:
        await asyncio.gather(many.wait_for("q Quit"), few.wait_for("q Quit"))
        assert b"38;5;" in many.output and b"38;5;" not in few.output


async def test_a_student_whose_output_is_blocked_holds_up_nobody(host):
    async with host.student("deaf") as deaf:
        await deaf.wait_for("q Quit")
        before = ptys(host)
        async with host.student("keen") as keen:
            await keen.wait_for("q Quit")
            for path in before:
                termios.tcflow(pty := os.open(path, os.O_RDWR | os.O_NOCTTY), termios.TCOOFF)
                os.close(pty)
            deaf.press("down")
            for count in (1, 2, 3):
                keen.press("left")
                await keen.wait_for(f"Move {count} of")


def ptys(host):
    links = [link for desk in host.games() for link in Path(f"/proc/{desk.pid}/fd").glob("*")]
    return {str(link.resolve()) for link in links if "/pts/" in str(link.resolve())}


@pytest.mark.parametrize("victim", ["server", "desk"])
async def test_everyone_at_a_desk_is_saved_when_it_is_stopped(tmp_path, victim):
    with serving(tmp_path, "--code", CODE, "--lab", "two-hours", "--processes", "1") as host:
        async with host.student("ann") as ann, host.student("bob") as bob:
            for student in (ann, bob):
                await student.wait_for("q Quit")
                student.press("right right down right right up right right")
                await student.wait_for("GOAL")
                student.press("r down")
                await student.wait_for("Move 1 of")
            (desk,) = host.games()
            os.kill(*((desk.pid, signal.SIGTERM) if victim == "desk" else (host.process.pid, signal.SIGKILL)))
            await asyncio.to_thread(desk.wait, 30)
    assert [row["games"] for row in cli_json("results", "--data", tmp_path)] == [1, 1]
    with serving(tmp_path) as host:
        for name in ("ann", "bob"):
            async with host.student(name, PASSWORD) as student:
                await student.wait_for("Move 1 of")


CRASHING = """
import os, sys, tty
from pathlib import Path
from tui_explorer.lab.classroom import Classroom
from tui_explorer.server import log, registrar, seat
from tui_explorer.ui.screens.parts.training import Training
Training.action_train = lambda self: 1 / 0
log.start_log(room := Classroom.at(Path(sys.argv[1])))
tty.setraw(0)
room.save(registrar.Registrar(room, "two-hours").term)
ticket = seat.Ticket(room, "sam", os.ttyname(0), {"TERM": "xterm"})
print("status", seat.Seat(ticket, None).play())
"""


def test_a_crash_ends_only_its_game_and_goes_to_the_log_and_not_to_the_student(tmp_path):
    with Terminal(sys.executable, "-c", CRASHING, tmp_path) as game:
        game.wait_for("q Quit")
        game.press("t")
        game.wait_for("status 1")
    assert b"Sorry" in game.output
    assert b"ZeroDivision" not in game.output
    assert "ZeroDivision" in (tmp_path / "server.log").read_text()
