"""The marks of a class, and those in a server's folder."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.copies import find_copies
from tui_explorer.lab.hand_in import Body, body_of
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.roster import Person
from tui_explorer.lab.standing import Standing
from tui_explorer.lab.submissions import Submission
from tui_explorer.progress import Progress
from tui_explorer.sheets import Sheet

ABSENT = "absent"


class Mark(NamedTuple):
    """One student's, in one lab."""

    person: Person
    standing: Standing
    copy_of: Sequence[str] = ()
    submission: Submission | None = None

    @property
    def status(self) -> str:
        return (
            "; ".join(filter(None, ("late" if any(self.standing.late) else "", self.standing.problem)))
            or "ok"
        )


def server_marks(classroom: Classroom, lab: Lab, progress: Progress) -> list[Mark]:
    people, bodies, marks = classroom.people(), dict[str, Body](), []
    for count, person in enumerate(people):
        progress(count / len(people))
        with suppress(ExplorerError):  # the standing will say what is wrong
            (book := classroom.book(person.login)).rated_entries()
            bodies[person.login] = body_of(lab, person.login, book)
        standing = classroom.standing(lab, person)
        is_absent = person.name and person.login in bodies and not bodies[person.login].items
        marks.append(Mark(person, replace(standing, problem=ABSENT) if is_absent else standing))
    copies = find_copies(lab, bodies)
    return [mark._replace(copy_of=copies.get(mark.person.login, ())) for mark in marks]


def lab_sheet(lab: Lab, marks: Sequence[Mark]) -> Sheet:
    """Its first columns, and those of the tasks and skills, stand as scripts have always found them."""
    heading = ["name", "status", "tasks_done", "tasks", "games"]
    heading += [
        f"task {count} ({level.id + ' ' if level else ''}{task.kind})"
        for count, (level, task) in enumerate(lab.tasks, 1)
    ]
    heading += [f"skill {level.id}" for level in lab.levels]
    rows = []
    for mark in marks:
        each = mark.standing
        skills = [round(each.skill[level.id], 6) if level.id in each.skill else None for level in lab.levels]
        file = mark.submission and mark.submission.file
        rows.append([*_totals([mark]), *map(int, each.done), *skills, *_points([lab], [mark]), file])
    return Sheet([*heading, *POINTS, "file"], rows)


def term_sheet(labs: Sequence[Lab], marks: Sequence[Sequence[Mark]]) -> Sheet:
    """`marks` has a list for each lab."""
    heading = [
        "name",
        "status",
        "tasks_done",
        "tasks",
        "games",
        *POINTS,
        *(f"points {lab.id}" for lab in labs),
    ]
    rows = [
        [*_totals(own), *_points(labs, own), *(_tidy(mark.standing.points) for mark in own)]
        for own in zip(*marks, strict=True)
    ]
    return Sheet(heading, rows)


POINTS = ("points", "out_of", "late", "late_points", "copy_of", "full_name", "section")


def _totals(own: Sequence[Mark]) -> list[object]:
    statuses = [mark.status for mark in own if mark.status != ABSENT] or [ABSENT]
    status = "; ".join(dict.fromkeys(each for each in statuses if each != "ok")) or "ok"
    done = [is_done for mark in own for is_done in mark.standing.done]
    return [
        own[0].standing.name,
        status,
        sum(done),
        len(done),
        sum(sum(mark.standing.games.values()) for mark in own),
    ]


def _points(labs: Sequence[Lab], own: Sequence[Mark]) -> list[object]:
    late = [
        task.points
        for lab, mark in zip(labs, own, strict=True)
        for (_, task), is_late in zip(lab.tasks, mark.standing.late, strict=True)
        if is_late
    ]
    points, out_of = math.fsum(mark.standing.points for mark in own), math.fsum(lab.points for lab in labs)
    copy_of, person = ", ".join(dict.fromkeys(name for mark in own for name in mark.copy_of)), own[0].person
    return [
        _tidy(points),
        _tidy(out_of),
        bool(late),
        _tidy(math.fsum(late)),
        copy_of or None,
        person.name,
        person.section,
    ]


def _tidy(points: float) -> float:
    return int(points) if points.is_integer() else round(points, 6)
