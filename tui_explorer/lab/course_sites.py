"""Marks in the files that course sites take back."""

import math
import re
from collections.abc import Callable, Sequence

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.class_list import folded
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.marks import Mark
from tui_explorer.lab.roster import Layout, Roster
from tui_explorer.sheets import Sheet
from tui_explorer.text import number

CANVAS_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
BARE = {  # for a class whose list did not come from the site
    "canvas": Layout([*CANVAS_IDENTITY]),
    "moodle": Layout(
        ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade", "Feedback comments"]
    ),
}
Student = tuple[list[str], list[Mark]]  # their row as the site exported it, and their mark in each lab


def site_sheet(
    site: str, roster: Roster, labs: Sequence[Lab], marks: Sequence[Sequence[Mark]]
) -> tuple[Sheet, list[str]]:
    """The sheet, and the names that it leaves out because the site would not know them."""
    layout, best, left_out = roster.layouts.get(site, BARE[site]), dict[str, Student](), []
    for own in sorted(
        zip(*marks, strict=True), key=lambda own: _total(own)
    ):  # of two files, the better counts
        if row := own[0].person.rows.get(site) if site in roster.layouts else _bare_row(site, own[0]):
            best[own[0].person.login] = row, list(own)
        else:
            left_out.append(own[0].standing.name)
    if not best:
        cure = f"Give the sheet that {site.title()} exports to `tui-explorer roster`, or to `grade --roster`."
        raise ExplorerError(f"{site.title()} would know none of these students", cure)
    order = {each.login: place for place, each in enumerate(roster.people)}
    students = [best[login] for login in sorted(best, key=lambda login: (order.get(login, 0), login))]
    return {"canvas": _canvas, "moodle": _moodle}[site](layout, labs, students), left_out


def _bare_row(site: str, mark: Mark) -> list[str] | None:
    person, sender = mark.person, mark.submission and mark.submission.sender
    sender = sender if sender and sender.site == site else None
    name, login = person.name or person.login, "" if mark.submission and not person.rows else person.login
    if site == "moodle":
        return [f"Participant {sender.number}", name, "", "", "", ""] if sender else None
    return [name, sender.number if sender else "", "", login, person.section] if sender or login else None


def _total(marks: Sequence[Mark]) -> float:
    return math.fsum(mark.standing.points for mark in marks)


def _writer(layout: Layout, students: list[Student]) -> Callable[[float], str]:
    """Numbers as the site wrote them: some countries' have a decimal comma."""
    cells = [cell for row in (*layout.preamble, *(row for row, _ in students)) for cell in row]
    marks = {match[1] for cell in cells if (match := re.fullmatch(r"\d+([.,])\d+", cell.strip()))}
    has_comma = marks == {","} or (not marks and layout.delimiter == ";")
    return lambda value: number(value, 2).replace(".", "," if has_comma else ".")


def _scaled(points: float, out_of: float, sites_most: str) -> float:
    """To the site's own maximum, if it has one."""
    most = (
        float(match[0].replace(",", "."))
        if (match := re.fullmatch(r"\d+([.,]\d+)?", sites_most.strip()))
        else 0
    )
    return points * most / out_of if most and out_of else points


def _canvas(layout: Layout, labs: Sequence[Lab], students: list[Student]) -> Sheet:
    """Only the identity columns and the labs' own, so that an import can touch no other marks."""
    write, titles = (
        _writer(layout, students),
        [folded(re.sub(r"\(\d+\)$", "", each.strip())) for each in layout.heading],
    )
    kept = [
        place for place, each in enumerate(titles) if each in (*map(folded, CANVAS_IDENTITY), "integrationid")
    ]
    possible = next((row for row in layout.preamble if folded(row[0])), None)
    heading, most = [layout.heading[place] for place in kept], []
    for lab in labs:
        column = titles.index(folded(lab.name)) if folded(lab.name) in titles else None
        heading.append(lab.name if column is None else layout.heading[column])
        most.append(possible[column] if possible and column is not None else write(lab.points))
    rows = [[possible[0] if possible else "Points Possible", *[""] * (len(kept) - 1), *most]]
    for row, marks in students:
        points = [
            _scaled(mark.standing.points, lab.points, top)
            for mark, lab, top in zip(marks, labs, most, strict=True)
        ]
        rows.append([*(row[place] for place in kept), *map(write, points)])
    return Sheet(heading, rows, layout.delimiter)


def _moodle(layout: Layout, labs: Sequence[Lab], students: list[Student]) -> Sheet:
    write, titles = _writer(layout, students), [*map(folded, layout.heading)]
    if "grade" not in titles:
        raise ExplorerError("the class list has no Grade column", "Use the assignment's grading worksheet.")
    rows, out_of = [], math.fsum(lab.points for lab in labs)
    for row, marks in students:
        cells = dict(zip(titles, row, strict=True))
        notes = [
            f"{lab.name}: {number(mark.standing.points)} of {number(lab.points)}"
            + ("" if mark.status == "ok" else f" ({re.split(r'[(.]', mark.status)[0].strip()})")
            for lab, mark in zip(labs, marks, strict=True)
        ]
        grade = write(_scaled(_total(marks), out_of, cells.get("maximumgrade", "")))
        changed = {"grade": grade, "feedbackcomments": "; ".join(notes)}
        rows.append([changed.get(title, cell) for title, cell in zip(titles, row, strict=True)])
    return Sheet(layout.heading, rows, layout.delimiter)


def gradescope_results(lab: Lab, marks: Sequence[Mark]) -> dict[str, object]:
    """A submission may hold other files beside its one hand-in."""
    readable = [
        mark for mark in marks if mark.submission and not isinstance(mark.submission.content, Exception)
    ]
    if len(readable) > 1:
        raise ExplorerError(f"there are {len(readable)} hand-ins here", "Gradescope's results are for one.")
    standing = (mark := (readable or marks)[0]).standing
    tests = [
        {
            "name": f"Task {count}: {task.wording}",
            "score": task.points * is_done,
            "max_score": task.points,
            "output": "Done late." if is_late else "Done." if is_done else "Not done.",
        }
        for count, ((_, task), is_done, is_late) in enumerate(
            zip(lab.tasks, standing.done, standing.late, strict=True), 1
        )
    ]
    return {"score": standing.points, "tests": tests, "output": f"{standing.name}: {mark.status}"}
