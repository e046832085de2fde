"""Commands for running a class, with a server or without."""

import gc
import ipaddress
import socket
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_explorer import files
from tui_explorer.cli.output import echo, echo_facts, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import ExplorerError
from tui_explorer.sheets import Sheet
from tui_explorer.text import counted, plain

if TYPE_CHECKING:
    from tui_explorer.lab.lab_file import Lab
    from tui_explorer.lab.standing import Standing

data_option = click.option(
    "--data", type=Path, metavar="DIR", help="The server's folder, if not the usual one."
)
csv_option = click.option(
    "--csv", "csv_file", type=Path, metavar="FILE", help="Also write a row for each student."
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=2222, show_default=True)
@click.option("--code", envvar="TUI_EXPLORER_CODE", help="The class code.  [default: one is made and kept]")
@click.option(
    "--lab", "lab_name", metavar="FILE", help="A lab file, two-hours or course.  [default: the last]"
)
@click.option("--max-students", type=click.IntRange(1, 1000), default=100, show_default=True)
@click.option("--idle-minutes", type=click.FloatRange(0.01, 10_000), default=30, show_default=True)
@click.option(
    "--processes",
    type=click.IntRange(1, 1000),
    default=25,
    show_default=True,
    help="Students have one each, and share when there are more students than this.",
)
@data_option
def serve(
    host: str,
    port: int,
    code: str | None,
    lab_name: str | None,
    max_students: int,
    idle_minutes: float,
    processes: int,
    data: Path | None,
) -> None:
    """Let a class play over SSH."""
    try:
        import fcntl  # noqa: F401
    except ImportError:
        cure = "Use Linux, macOS or WSL, or run the class without a server: see `tui-explorer lab --help`."
        raise ExplorerError("the server needs Unix", cure) from None
    import asyncio

    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.lab_file import Lab, read_lab
    from tui_explorer.server.server import Server, Setup

    if not host.strip() or (code is not None and not code.strip()):
        raise ExplorerError("--host and --code cannot be empty", "Give a value, or leave the option out.")
    classroom, lab = Classroom.at(data), read_lab(lab_name) if lab_name else None
    lab = lab or (classroom.load(Lab) if classroom.has(Lab) else read_lab("course"))
    setup = Setup(host, port, code and code.strip(), max_students, 60 * idle_minutes, processes)
    server = Server(classroom, lab, setup)

    def announce(actual_port: int) -> None:
        address = ipaddress.ip_address(socket.getaddrinfo(host, None)[0][4][0])
        echo(f"Serving {lab.name}. Students type:\n")
        echo(f"    ssh -p {actual_port} NAME@{socket.gethostname() if address.is_unspecified else host}\n")
        echo_facts(Class_code=server.code, Host_key=server.key.get_fingerprint(), Files=classroom.folder)
        echo("A new student whose client asks only for a password gives the class code there.")
        if (seats := server.capacity.students) < max_students:
            echo(f"The limit on open files leaves room for {counted(seats, 'student')}. Raise `ulimit -Hn`.")
        if address.is_loopback:
            echo(
                "It listens on loopback, so only this machine can connect. For a class, give --host 0.0.0.0."
            )
        echo("`tui-explorer board` shows the class. Ctrl+C stops.")

    gc.set_threshold(5000)  # it runs for days, so undo the setting for short commands
    asyncio.run(server.run(announce))
    echo("Stopped.")


@click.command()
@data_option
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
def board(data: Path | None, ascii_only: bool) -> None:
    """Show the class, for a projector."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.lab_file import Lab
    from tui_explorer.play.coursework import Enrolment
    from tui_explorer.play.player import Player
    from tui_explorer.play.session import Session
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.app import ExplorerApp
    from tui_explorer.ui.launch import launch, prepare_terminal
    from tui_explorer.ui.screens.instructor import InstructorScreen

    classroom = Classroom.at(data)
    lab = classroom.load(Lab)
    ascii_only = not prepare_terminal() or ascii_only
    player = Player(
        Home.at(classroom.folder / "instructor"), enrolment=Enrolment(lab, "", classroom=classroom)
    )
    launch(ExplorerApp(Session(player, lab.levels[0].level(), seed=0), InstructorScreen, ascii_only))


@click.command()
@data_option
@csv_option
@json_flag
def results(data: Path | None, csv_file: Path | None, as_json: bool) -> None:
    """List what each of a server's students has done."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.lab_file import Lab

    classroom = Classroom.at(data)
    lab = classroom.load(Lab)
    _report(lab, [classroom.standing(lab, name, rate=True) for name in classroom.names()], csv_file, as_json)


@click.command()
@click.argument("action", type=click.Choice(["reset", "remove"], case_sensitive=False))
@click.argument("name")
@data_option
def student(action: str, name: str, data: Path | None) -> None:
    """Reset a student's password, or remove the name."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.server.accounts import Accounts

    accounts = Accounts(classroom := Classroom.at(data))
    if action == "reset":
        echo(f"One-time password for {plain(name)}: {accounts.reset(name)}")
    else:
        accounts.remove(name)
        echo(f"Removed {name}. Any work is kept in {classroom.folder / 'removed'}")


@click.command()
@click.argument("lab_name", metavar="LAB")
@click.argument("folder", type=Path)
@csv_option
@json_flag
def grade(lab_name: str, folder: Path, csv_file: Path | None, as_json: bool) -> None:
    """Grade a folder of hand-in files by replaying them."""
    from tui_explorer.lab.hand_in import grade_folder
    from tui_explorer.lab.lab_file import read_lab

    files.check_writable(csv_file)
    lab = read_lab(lab_name)
    with progress_bar("Grading") as progress:
        standings = grade_folder(lab, folder, progress)
    _report(lab, standings, csv_file, as_json)


def _report(lab: "Lab", standings: list["Standing"], csv_file: Path | None, as_json: bool) -> None:
    from tui_explorer.lab.standing import results_table

    heading, rows = results_table(lab, standings)
    if csv_file:
        Sheet(heading, rows).save(csv_file)
    if as_json:
        echo_json([dict(zip(heading, row, strict=True)) for row in rows])
        return
    marks = ["".join("✓" if done else "·" for done in each.done) for each in standings]
    shown = [(row[0], row[2], mark, row[4], row[1]) for row, mark in zip(rows, marks, strict=True)]
    echo_table(("name", "done", "tasks", "games", "status"), shown)
    echo(f"\n{counted(len(rows), 'student')}, {counted(len(lab.tasks), 'task')}.")


COMMANDS = (serve, board, results, student, grade)
