"""How far one student has got."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from tui_explorer.lab.lab_file import Lab, LabLevel
from tui_explorer.lab.tasks import Answer, Task, Training
from tui_explorer.missions.evidence import stored_work
from tui_explorer.storage.scorebook import Scorebook


class Work(NamedTuple):
    skills: Sequence[tuple[str, float]]  # each game's level fingerprint and skill
    trainings: Sequence[Training]
    answers: Sequence[Answer]


class Standing(Struct, frozen=True):
    name: str
    done: list[bool]  # for each of the lab's tasks
    skill: dict[str, float]  # the best, by level id
    games: dict[str, int]
    online: bool = False
    problem: str = ""


def work_in(book: Scorebook) -> Work:
    unaided = [entry for entry in book.entries() if not entry.helped]
    skills = [(entry.fingerprint, entry.skill) for entry in unaided if entry.skill is not None]
    return Work(skills, stored_work(book, Training), stored_work(book, Answer))


def standing(lab: Lab, name: str, work: Work) -> Standing:
    skills = {at.id: [skill for level, skill in work.skills if level == at.fingerprint] for at in lab.levels}
    done = []
    for lab_level, task in lab.tasks:
        if task.kind == "skill":
            done.append(any(map(task.accepts, skills[lab_level.id])))
        elif task.kind == "train":
            done.append(proof(lab_level, task, work.trainings) is not None)
        else:
            done.append(_right_answers(lab_level, work.answers) >= (task.questions or 0))
    played = {level_id: each for level_id, each in skills.items() if each}
    best = {key: max(each) for key, each in played.items()}
    return Standing(name, done, best, {key: len(each) for key, each in played.items()})


def no_standing(lab: Lab, name: str, problem: object) -> Standing:
    return Standing(name, [False] * len(lab.tasks), {}, {}, problem=str(problem))


def proof(lab_level: LabLevel, task: Task, trainings: Sequence[Training]) -> Training | None:
    """The shortest run that completes a train task."""
    here = (run for run in trainings if run.level == lab_level.fingerprint)
    accepted = (run for run in here if run.settings.obeys(lab_level.lock) and task.accepts_run(run))
    return min(accepted, key=lambda run: run.settings.steps or run.settings.episodes or 0, default=None)


def _right_answers(lab_level: LabLevel, answers: Sequence[Answer]) -> int:
    """Only the first try at a question counts, because the working is shown after it."""
    first_tries = {repr(each.question): each for each in answers[::-1] if each.level == lab_level.fingerprint}
    return sum(answer.question.is_right(answer.typed) for answer in first_tries.values())


def results_table(lab: Lab, standings: Sequence[Standing]) -> tuple[list[str], list[list[object]]]:
    """A heading, and a row for each student."""
    heading = ["name", "status", "tasks_done", "tasks", "games"]
    heading += [f"task {count} ({level.id} {task.kind})" for count, (level, task) in enumerate(lab.tasks, 1)]
    heading += [f"skill {level.id}" for level in lab.levels]
    rows: list[list[object]] = []
    for each in standings:
        totals = [each.name, each.problem or "ok", sum(each.done), len(each.done), sum(each.games.values())]
        skills = [round(each.skill[level.id], 6) if level.id in each.skill else None for level in lab.levels]
        rows.append([*totals, *map(int, each.done), *skills])
    return heading, rows
