"""Commands for running a class, with a server or without."""

import gc
import ipaddress
import logging
import shlex
import socket
from contextlib import suppress
from pathlib import Path

import click

from tui_explorer.cli.output import echo, echo_facts
from tui_explorer.errors import ExplorerError
from tui_explorer.text import counted, listed

data_option = click.option(
    "--data", type=Path, metavar="DIR", help="The server's folder, if not the usual one."
)


def command_with(data: Path | None, words: str) -> str:
    """A command that can be pasted as it is printed."""
    return f"tui-explorer {words}" + (f" --data {shlex.quote(str(data.absolute()))}" if data else "")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=2222, show_default=True)
@click.option("--code", envvar="TUI_EXPLORER_CODE", help="The class code.  [default: one is made and kept]")
@click.option(
    "--lab",
    "lab_name",
    metavar="LAB",
    help="A lab file, a folder of them, two-hours, three-weeks or course.  [default: the last]",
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
    from tui_explorer.lab.times import told
    from tui_explorer.server.registrar import Registrar
    from tui_explorer.server.server import Server, Setup

    if not host.strip() or (code is not None and not code.strip()):
        raise ExplorerError("--host and --code cannot be empty", "Give a value, or leave the option out.")

    def tell(news: str) -> None:
        logging.getLogger(__name__).info("%s", news)
        with suppress(OSError):  # the terminal that started it may be gone
            click.echo(news, err=True)

    registrar = Registrar(classroom := Classroom.at(data), lab_name, tell)
    setup = Setup(host, port, code and code.strip(), max_students, 60 * idle_minutes, processes)
    server = Server(classroom, registrar, setup)

    def announce(actual_port: int) -> None:
        address = ipaddress.ip_address(socket.getaddrinfo(host, None)[0][4][0])
        labs = registrar.term.offered
        for lab in [each for each in labs if each.opens or each.due]:
            times = [f"{word} {told(at)}" for word, at in (("opens", lab.opens), ("due", lab.due)) if at]
            echo(f"{lab.name}: {', '.join(times)}")
        echo(f"Serving {listed([lab.name for lab in labs])}. Students type:\n")
        echo(f"    ssh -p {actual_port} NAME@{socket.gethostname() if address.is_unspecified else host}\n")
        echo_facts(Class_code=server.code, Host_key=server.key.get_fingerprint(), Files=classroom.folder)
        echo("A new student whose client asks only for a password gives the class code there.")
        if (seats := server.capacity.students) < max_students:
            echo(f"The limit on open files leaves room for {counted(seats, 'student')}. Raise `ulimit -Hn`.")
        if address.is_loopback:
            echo(
                "It listens on loopback, so only this machine can connect. For a class, give --host 0.0.0.0."
            )
        echo(
            f"`{command_with(data, 'board')}` shows the class, and `{command_with(data, 'results')}` its marks."
        )
        echo("Ctrl+C stops.")

    gc.set_threshold(5000)  # it runs for days, so undo the setting for short commands
    asyncio.run(server.run(announce))
    echo("Stopped.")


@click.command()
@data_option
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
def board(data: Path | None, ascii_only: bool) -> None:
    """Show the class, for a projector."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.play.coursework import Enrolment, current_lab
    from tui_explorer.play.player import Player
    from tui_explorer.play.session import Session
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.app import ExplorerApp
    from tui_explorer.ui.launch import launch, prepare_terminal
    from tui_explorer.ui.screens.instructor import InstructorScreen

    classroom = Classroom.at(data)
    lab = current_lab((term := classroom.term()).open_labs() or term.offered[:1])
    ascii_only = not prepare_terminal() or ascii_only
    player = Player(
        Home.at(classroom.folder / "instructor"), enrolment=Enrolment(lab, "", classroom=classroom)
    )
    launch(ExplorerApp(Session(player, lab.levels[0].level(), seed=0), InstructorScreen, ascii_only))


COMMANDS = (serve, board)
