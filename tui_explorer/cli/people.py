"""Commands about who is in a class."""

from pathlib import Path

import click
import msgspec

from tui_explorer import files
from tui_explorer.cli.classes import command_with, data_option
from tui_explorer.cli.output import echo, echo_json, echo_table, json_flag
from tui_explorer.errors import ExplorerError, located
from tui_explorer.sheets import Sheet
from tui_explorer.text import counted, plain


@click.command()
@click.argument("file", type=Path, required=False)
@click.option("--names/--aliases", default=None, help="What boards show.  [default: aliases]")
@click.option("--csv", "--output", "output", type=Path, metavar="FILE", help="Write the table here too.")
@data_option
@json_flag
def roster(
    file: Path | None, names: bool | None, output: Path | None, data: Path | None, as_json: bool
) -> None:
    """Enrol a class list from Canvas, Moodle or a plain CSV. With no FILE, list the class."""
    from tui_explorer.lab.class_list import read_class_list
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.roster import Roster
    from tui_explorer.server.enrolling import Enrolled, enrol

    if output and output.exists():  # it may be the class list, or passwords that are still needed
        raise ExplorerError("this file exists", "Choose another name.", str(output))
    files.check_writable(output)
    classroom = Classroom.at(data)
    enrolled = (
        enrol(classroom, read_class_list(file))
        if file
        else [Enrolled(each, None) for each in classroom.people()]
    )
    if names is not None:
        classroom.save(msgspec.structs.replace(classroom.load(Roster), shows_names=names))
    heading = ("login", "password", "section", "alias", "name")
    rows = [(each.login, password, each.section, each.alias, each.name) for each, password in enrolled]
    if as_json:
        echo_json([dict(zip(heading, row, strict=True)) for row in rows])
    else:
        echo_table(heading, rows)
        new = sum(each.password is not None for each in enrolled)
        echo(f"\n{counted(len(rows), 'student')}" + (f", {new} of them new." if file else "."))
        if new:
            echo("Each password serves for one login, and is not shown again.")
            echo(f"For a lost one: {command_with(data, 'student reset LOGIN')}")
    if output:
        try:
            Sheet(heading, rows).save(output, mode=0o600)
        except ExplorerError as error:
            cure = "The class is enrolled all the same. Keep the passwords printed above: they are not shown again."
            raise ExplorerError(error.problem, cure if file else error.cure, error.place) from None


@click.command()
@click.argument("action", type=click.Choice(["reset", "remove", "rename", "extend"], case_sensitive=False))
@click.argument("login")
@click.option("--login", "new_login", metavar="NEW", help="For rename: the right login.")
@click.option("--name", metavar="NAME", help="For rename: the right real name.")
@click.option("--lab", "lab_name", metavar="NAME", help="For extend: which lab.  [default: the only one]")
@click.option("--until", metavar="TIME", help="For extend: their own deadline, such as 2027-01-31.")
@data_option
def student(
    action: str,
    login: str,
    new_login: str | None,
    name: str | None,
    lab_name: str | None,
    until: str | None,
    data: Path | None,
) -> None:
    """Reset a student's password, remove or rename them, or give them an extension."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.times import read_time, told
    from tui_explorer.server import enrolling
    from tui_explorer.server.accounts import Accounts

    classroom = Classroom.at(data)
    if action == "reset":
        echo(f"One-time password for {plain(login)}: {Accounts(classroom).reset(login)}")
    elif action == "remove":
        enrolling.remove(classroom, login)
        echo(f"Removed {plain(login)}. Any work is kept in {classroom.folder / 'removed'}")
    elif action == "rename":
        if not (new_login or name):
            raise ExplorerError("nothing is to change", "Give --login, --name or both.")
        person = enrolling.rename(classroom, login, new_login, name)
        echo(f"{person.name or 'The student'} logs in as {person.login}, with the same password and work.")
    else:
        term = classroom.term()
        if until is None or (lab_name is None and len(term.offered) > 1):
            raise ExplorerError("an extension needs a lab and a time", "Give --lab NAME and --until TIME.")
        lab = term.named(lab_name) if lab_name else term.offered[0]
        with located("--until"):
            deadline = read_time(until, is_deadline=True)
        person = enrolling.extend(classroom, login, lab, deadline)
        echo(f"For {person.login}, {lab.name} is due on {told(person.due(lab) or deadline)}.")


COMMANDS = (roster, student)
