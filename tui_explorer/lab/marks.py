"""The marks of a class, from a server's folder or from what was sent in."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.class_list import site_id
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.copies import find_copies
from tui_explorer.lab.grading import Grader
from tui_explorer.lab.hand_in import Body, body_of
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.roster import Person, Roster
from tui_explorer.lab.standing import Standing, no_standing
from tui_explorer.lab.submissions import Submission
from tui_explorer.progress import Progress
from tui_explorer.sheets import Sheet
from tui_explorer.text import slug

ABSENT = "absent"


class Mark(NamedTuple):
    """One student's, in one lab."""

    person: Person
    standing: Standing
    copy_of: Sequence[str] = ()
    submission: Submission | None = None

    @property
    def status(self) -> str:
        return self.standing.problem or ("late" if any(self.standing.late) else "ok")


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


def submitted_marks(
    lab: Lab, submissions: list[Submission], roster: Roster, progress: Progress
) -> list[Mark]:
    """One for each submission, and one for each person on the list who sent none."""
    grader, marks, bodies, called = Grader(lab), [], dict[str, Body](), dict[str, str]()
    people, graded = _People(roster), defaultdict(list)
    for count, submission in enumerate(submissions):
        progress(count / len(submissions))
        person, body = people.behind(submission), submission.content
        try:
            if isinstance(body, ExplorerError):
                raise body
            bodies[person.login], called[person.login] = body, submission.file
            standing = grader.grade(body, person.due(lab))
            called[person.login] = standing.name
            graded[person.login].append(count)
        except ExplorerError as error:
            standing = no_standing(lab, submission.file, error)
        if submission.is_late:
            standing = replace(standing, late=standing.done)
        marks.append(Mark(person, standing, submission=submission))
    copies, sent = find_copies(lab, bodies), {mark.person.login for mark in marks}
    for place, mark in enumerate(marks):
        standing, login = mark.standing, mark.person.login
        notes = [standing.problem]
        if graded[login][1:] and place in graded[login] and mark.submission:
            notes.append(f"{mark.submission.file} is one of {len(graded[login])} files with this name")
        if roster.people and mark.person not in roster.people:
            notes.append("not matched to anyone on the class list")
        copy_of = [called[other] for other in copies.get(login, ())]
        marks[place] = mark._replace(
            standing=replace(standing, problem="; ".join(filter(None, notes))), copy_of=copy_of
        )
    return marks + [
        Mark(each, no_standing(lab, each.name, ABSENT)) for each in roster.people if each.login not in sent
    ]


class _People:
    """The site's number tells who sent a file. Failing that the name in it does, if it fits just one person."""

    def __init__(self, roster: Roster) -> None:
        self._by_number = {
            site_id(site, layout, each): each
            for site, layout in roster.layouts.items()
            for each in roster.people
        }
        self._by_name: dict[frozenset[str], list[Person]] = {}
        for each in roster.people:
            for words in {_words(each.name), _words(each.login)}:
                self._by_name.setdefault(words, []).append(each)

    def behind(self, submission: Submission) -> Person:
        name = submission.content.name if isinstance(submission.content, Body) else ""
        number, senders_name = submission.sender or ("", "")
        if number and self._by_number:
            return self._by_number.get(number) or Person(f"number {number}", senders_name)
        if len(fitting := self._by_name.get(_words(name), [])) == 1:
            return fitting[0]
        return Person(f"number {number}" if number else slug(name) or submission.file, senders_name or name)


def _words(name: str) -> frozenset[str]:
    return frozenset(slug(name).split("-"))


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
