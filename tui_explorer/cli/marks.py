"""Commands that give marks."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from tui_explorer import files
from tui_explorer.cli.classes import data_option
from tui_explorer.cli.output import echo, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import ExplorerError
from tui_explorer.text import counted, listed

if TYPE_CHECKING:
    from tui_explorer.lab.lab import Lab
    from tui_explorer.lab.marks import Mark
    from tui_explorer.lab.roster import Roster

SITES = ("canvas", "moodle")


def marks_options(*formats: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    site = click.option(
        "--format",
        "site",
        type=click.Choice(formats, case_sensitive=False),
        help="The file that this site takes.",
    )
    output = click.option(
        "--csv", "--output", "output", type=Path, metavar="FILE", help="Write the marks here."
    )
    return lambda command: site(output(json_flag(command)))


@click.command()
@click.option("--lab", "lab_name", metavar="NAME", help="One lab, or all.  [default: those being served]")
@data_option
@marks_options(*SITES)
def results(
    lab_name: str | None, data: Path | None, site: str | None, output: Path | None, as_json: bool
) -> None:
    """List the marks of a server's students."""
    from tui_explorer.lab.classroom import Classroom
    from tui_explorer.lab.marks import server_marks
    from tui_explorer.lab.roster import Roster

    files.check_writable(output)
    term = (classroom := Classroom.at(data)).term()
    if lab_name is None:
        labs = term.open_labs() or term.offered
    elif lab_name.lower() == "all":
        labs = [lab for lab in term.labs if lab.tasks] or term.offered
    else:
        labs = [term.named(lab_name)]
    with progress_bar("Marking") as progress:
        marks = [server_marks(classroom, lab, progress) for lab in labs]
    _report(labs, marks, classroom.load(Roster), site, output, as_json)
    if not (lab_name or site or as_json) and (
        others := [lab.id for lab in term.labs if lab.tasks and lab not in labs]
    ):
        echo(f"Not counted here: {listed(others)}. Give --lab with one of them, or --lab all.")


@click.command()
@click.argument("lab_name", metavar="LAB")
@click.argument("sent", type=Path, metavar="FOLDER|ZIP|FILE")
@click.option(
    "--roster", "class_list", type=Path, metavar="FILE", help="The class list, as the site exports it."
)
@marks_options(*SITES, "gradescope")
def grade(
    lab_name: str, sent: Path, class_list: Path | None, site: str | None, output: Path | None, as_json: bool
) -> None:
    """Grade hand-in files by replaying them."""
    from tui_explorer.lab.class_list import read_class_list
    from tui_explorer.lab.course_sites import gradescope_results
    from tui_explorer.lab.lab_file import read_lab
    from tui_explorer.lab.roster import Roster
    from tui_explorer.lab.submissions import read_submissions
    from tui_explorer.lab.submitted import submitted_marks

    is_results = (lambda path: '"tests"' in files.read_text(path)) if site == "gradescope" else None
    files.check_writable(output, replaces=is_results)
    if output and class_list and output.resolve() == class_list.resolve():
        raise ExplorerError("this is the class list", "Write the marks to another file.", str(output))
    lab, roster = read_lab(lab_name), read_class_list(class_list) if class_list else Roster()
    own_files = [output, class_list, Path(lab.file), *(Path(each.file) for each in lab.levels)]
    submissions = read_submissions(sent, [each for each in own_files if each])
    with progress_bar("Grading") as progress:
        marks = submitted_marks(lab, submissions, roster, progress)
    if site != "gradescope":
        _report([lab], [marks], roster, site, output, as_json)
    elif output:
        files.write_text(output, msgspec.json.encode(gradescope_results(lab, marks)).decode())
    else:
        echo_json(gradescope_results(lab, marks))


def _report(
    labs: Sequence["Lab"],
    marks: Sequence[Sequence["Mark"]],
    roster: "Roster",
    site: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    from tui_explorer.lab.course_sites import site_sheet
    from tui_explorer.lab.marks import lab_sheet, term_sheet

    sheet = ours = lab_sheet(labs[0], marks[0]) if len(labs) == 1 else term_sheet(labs, marks)
    if site:
        sheet, left_out = site_sheet(site, roster, labs, marks)
        if site not in roster.layouts:
            click.echo(
                f"No list from {site.title()} was given, so the marks are not scaled to its own.", err=True
            )
        if left_out:
            click.echo(
                f"Left out, as they match nobody, or more than one, in {site.title()}: {listed(left_out)}.",
                err=True,
            )
    if output:
        sheet.save(output)
    rows = [dict(zip(ours.heading, row, strict=True)) for row in ours.rows]
    if as_json:
        echo_json(rows)
    elif site and not output:
        click.echo(sheet.to_csv().encode(), nl=False)
    else:
        ticks = [" ".join(map(_ticks, own)) for own in zip(*marks, strict=True)]
        shown = [
            (row["name"], row["points"], tick, row["games"], f"{row['status']}{_copy_note(row['copy_of'])}")
            for row, tick in zip(rows, ticks, strict=True)
        ]
        echo_table(("name", "points", "tasks", "games", "status"), shown)
        tasks, points = sum(len(lab.tasks) for lab in labs), sum(lab.points for lab in labs)
        sizes = f"{counted(len(rows), 'row')}, {counted(tasks, 'task')}, {points:g} points"
        echo(f"\n{listed([lab.name for lab in labs])}: {sizes}.")


def _ticks(mark: "Mark") -> str:
    pairs = zip(mark.standing.done, mark.standing.late, strict=True)
    return "".join("L" if is_late else "✓" if is_done else "·" for is_done, is_late in pairs)


def _copy_note(copy_of: object) -> str:
    return f"; the same work as {copy_of}" if copy_of else ""


COMMANDS = (results, grade)
