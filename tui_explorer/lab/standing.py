"""How far one student has got in one lab."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from tui_explorer.coaching.quiz import KINDS
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.lab.tasks import Answer, Reply, Task, Training
from tui_explorer.missions.catalogue import campaign
from tui_explorer.missions.evidence import Result, stored_work
from tui_explorer.storage.entries import Entry
from tui_explorer.storage.scorebook import Scorebook


class Skill(NamedTuple):
    level: str  # the fingerprint
    skill: float
    at: float


class Work(NamedTuple):
    skills: Sequence[Skill] = ()
    trainings: Sequence[Training] = ()
    answers: Sequence[Answer] = ()
    replies: Sequence[Reply] = ()
    results: Sequence[Result] = ()


class Try(NamedTuple):
    at: float
    succeeded: bool


class Standing(Struct, frozen=True):
    """The lists have an item for each of the lab's tasks."""

    name: str
    done: list[bool]
    late: list[bool]
    points: float
    skill: dict[str, float]  # the best, by level id
    games: dict[str, int]
    struggle: tuple[int, int] | None = None  # the open task that was tried last, and its misses in a row
    last_tick: float = 0.0
    problem: str = ""


def time_of(entry: Entry) -> float:
    return entry.at or datetime.fromisoformat(entry.played).timestamp()


def work_in(whole_book: Scorebook, lab: Lab) -> Work:
    book = whole_book.only(lab.stamps)
    unaided = [entry for entry in book.entries() if not entry.helped]
    skills = [
        Skill(each.fingerprint, each.skill, time_of(each)) for each in unaided if each.skill is not None
    ]
    trainings, answers = stored_work(book, Training), stored_work(book, Answer)
    return Work(skills, trainings, answers, stored_work(book, Reply), stored_work(book, Result))


def standing(lab: Lab, name: str, work: Work, due: float | None = None) -> Standing:
    """`lab` is this student's own copy, and `due` their own deadline."""
    tries = [tries_at(level, task, work) for level, task in lab.tasks]
    since: dict[
        str, float
    ] = {}  # an answer that was wrong when it was given gains nothing by a passing slip in the key
    for old in lab.retired:
        first, since[old.task.id] = since.get(old.task.id, 0) if old.task.is_question else 0, old.until
        for (_, task), made in zip(lab.tasks, tries, strict=True):
            if task.id == old.task.id:
                made += [
                    each for each in tries_at(old.level, old.task, work) if first <= each.at <= old.until
                ]
    ticks = [min((each.at for each in made if each.succeeded), default=None) for made in tries]
    last_tick = max(filter(None, ticks), default=0.0)
    misses = {
        place: recent
        for place, made in enumerate(tries)
        if ticks[place] is None and (recent := {each.at for each in made if each.at > last_tick})
    }
    latest = max(misses, key=lambda place: max(misses[place]), default=None)
    skills = {
        at.id: [each.skill for each in work.skills if each.level == at.fingerprint] for at in lab.levels
    }
    return Standing(
        name,
        done=[at is not None for at in ticks],
        late=[at is not None and due is not None and at > due for at in ticks],
        points=math.fsum(
            task.points for (_, task), at in zip(lab.tasks, ticks, strict=True) if at is not None
        ),
        skill={key: max(each) for key, each in skills.items() if each},
        games={key: len(each) for key, each in skills.items() if each},
        struggle=None if latest is None else (latest, len(misses[latest])),
        last_tick=last_tick,
    )


def no_standing(lab: Lab, name: str, problem: object) -> Standing:
    return Standing(
        name, [False] * len(lab.tasks), [False] * len(lab.tasks), 0.0, {}, {}, problem=str(problem)
    )


def tries_at(level: LabLevel | None, task: Task, work: Work) -> list[Try]:
    if task.is_question:
        replies = [reply for reply in work.replies if reply.task == task.id][: task.most_tries]
        return [Try(reply.at, _is_right(task, reply)) for reply in replies]
    if task.kind == "mission":
        wanted = [mission.fingerprint for mission in campaign() if mission.id == task.mission]
        results = [each for each in work.results if each.mission in wanted]
        return [Try(each.at, each.measure is not None and task.accepts(each.measure)) for each in results]
    assert level
    if task.kind == "skill":
        return [
            Try(each.at, task.accepts(each.skill)) for each in work.skills if each.level == level.fingerprint
        ]
    if task.kind == "train":
        return [
            Try(run.at, proves(level, task, run)) for run in work.trainings if run.level == level.fingerprint
        ]
    marked = quiz_marks(level.fingerprint, work.answers)
    enough = [each for each in marked if each.succeeded][(task.questions or 1) - 1 :]
    return [*(each for each in marked if not each.succeeded), *enough]


def _is_right(task: Task, reply: Reply) -> bool:
    with suppress(ExplorerError):  # the question may have been of another kind when it was answered
        return task.accepts_reply(reply.typed)
    return False


def proves(level: LabLevel, task: Task, run: Training) -> bool:
    return run.level == level.fingerprint and run.settings.obeys(level.lock) and task.accepts_run(run)


def quiz_marks(level: str, answers: Sequence[Answer]) -> list[Try]:
    """Only the first try at a question counts, because the working is shown after it.

    The kinds count in turn, so that nobody gets by on the easiest. Undated answers were asked in any order.
    """
    marks, asked, right = [], set(), 0
    for answer in answers:
        if answer.level == level and (question := repr(answer.question)) not in asked:
            asked.add(question)
            is_in_turn = not answer.at or answer.question.kind == KINDS[right % len(KINDS)]
            marks.append(Try(answer.at, is_in_turn and answer.question.is_right(answer.typed)))
            right += marks[-1].succeeded
    return marks
