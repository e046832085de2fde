"""A student's place in a lab, and their progress through it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import msgspec

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.hand_in import check_replaceable, lab_of_hand_in, write_hand_in
from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.lab.personal import for_student
from tui_explorer.lab.roster import Roster
from tui_explorer.lab.standing import Standing, Work, no_standing, standing, work_in
from tui_explorer.lab.tasks import ON_A_LEVEL, Reply, Task
from tui_explorer.lab.times import told
from tui_explorer.missions.evidence import add_work, dated
from tui_explorer.play.write_queue import COMMIT_PATIENCE, Write, WriteQueue
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.text import slug


@dataclass(frozen=True)
class Enrolment:
    """On a server, or on the student's own machine with a hand-in file."""

    lab: Lab  # with their own maps in it
    name: str
    classroom: Classroom | None = None
    hand_in: Path | None = None
    due: float | None = None
    open_labs: Sequence[Lab] = ()

    @classmethod
    def on_server(cls, classroom: Classroom, login: str, wanted: str = "") -> "Enrolment":
        """In the wanted lab if it is open, and otherwise in the current one."""
        labs, person = open_labs(classroom), classroom.load(Roster).person(login)
        lab = next((each for each in labs if each.id == wanted), current_lab(labs))
        return cls(for_student(lab, person.key), login, classroom, due=person.due(lab), open_labs=labs)

    @classmethod
    def at_home(cls, lab: Lab, name: str, home: Home, hand_in: Path | None) -> "Enrolment":
        """The usual hand-in file is the name's. If another lab has that, this lab's id is added."""
        if lab.opens > time.time():
            raise ExplorerError(f"this lab opens on {told(lab.opens)}", "Come back then.")
        usual, own = (Path(f"{slug(name)}{part}.handin.json") for part in ("", f".{lab.id}"))
        earlier = lab_of_hand_in(hand_in or usual) or lab_of_hand_in(usual)
        hand_in = (hand_in or (own if own.exists() or earlier not in (None, lab.id) else usual)).absolute()
        files.check_writable(hand_in, replaces=lambda path: True)  # `check_replaceable` is stricter
        heir_file = home.data / "first-lab"  # whose the work is that has no stamp
        heir = files.read_text(heir_file) if heir_file.exists() else earlier or lab.id
        lab = for_student(msgspec.structs.replace(lab, inherits=heir == lab.id), slug(name))
        check_replaceable(hand_in, lab, name, Scorebook(home.scorebook))
        if home.scorebook.exists() and not heir_file.exists():
            files.write_text(heir_file, heir)
        return cls(lab, name, hand_in=hand_in, due=lab.due)


def open_labs(classroom: Classroom) -> list[Lab]:
    """Until the first lab opens, there is the course."""
    return classroom.term().open_labs() or [_course()]


_course = cache(partial(read_lab, "course"))


def current_lab(labs: Sequence[Lab]) -> Lab:
    """Of those that opened last, the first that is not yet due."""
    latest = [lab for lab in labs if lab.opens == labs[-1].opens]
    return next((lab for lab in latest if lab.due is None or lab.due > time.time()), latest[-1])


class Coursework:
    def __init__(self, scorebook: Scorebook, writes: WriteQueue) -> None:
        self._scorebook, self._writes = scorebook, writes
        self.on_task_done: Callable[[str], object] = lambda wording: None
        self._enrolment: Enrolment | None = None
        self._known: tuple[Lab, Standing] | None = None
        self.work = Work()

    def follow(self, enrolment: Enrolment, patience: float) -> None:
        """Work that is still on its way to the disk keeps the stamp of the lab that it was done in."""
        self._enrolment = enrolment
        self._writes.submit(partial(setattr, self._scorebook, "lab", enrolment.lab.id))
        self.update(patience)

    @property
    def standing(self) -> Standing:
        assert self._enrolment
        lab, known = self._enrolment.lab, self._known
        return known[1] if known and known[0] is lab else no_standing(lab, self._enrolment.name, "")

    @property
    def tasks_done(self) -> list[bool]:
        return self.standing.done if self._enrolment else []

    def store(self, write: Write, patience: float = 0.0) -> None:
        """Write something that may count towards the lab."""
        self._writes.submit(write, 0.0 if self._enrolment else patience)
        self.update(patience)

    def update(self, patience: float = 0.0) -> None:
        """Tick the lab's tasks, and bring the hand-in up to date."""
        if self._enrolment:
            self._writes.submit(partial(self._update, self._enrolment), patience)

    def _update(self, enrolment: Enrolment) -> None:
        lab, name, known = enrolment.lab, enrolment.name, self._known
        try:
            self.work = work_in(self._scorebook, lab)
            self._known = lab, (now := standing(lab, name, self.work, enrolment.due))
            before = known[1].done if known and known[0] is lab else now.done
            for (_, task), was_done, is_done in zip(lab.tasks, before, now.done, strict=True):
                if is_done and not was_done and task.kind in ON_A_LEVEL:  # the others' screens say so
                    self.on_task_done(task.wording)
            if enrolment.hand_in:
                write_hand_in(enrolment.hand_in, lab, name, self._scorebook)
            self._writes.problem = ""
        except ExplorerError as error:  # it must not hold up the games behind it
            self._writes.report(error)

    def next_task(self, lab_level: LabLevel | None) -> Task | None:
        tasks = zip(self._enrolment.lab.tasks if self._enrolment else [], self.tasks_done, strict=True)
        return next((task for (at, task), is_done in tasks if at and at is lab_level and not is_done), None)

    def tries_left(self, task: Task) -> int:
        return max(task.most_tries - sum(reply.task == task.id for reply in self.work.replies), 0)

    def reply(self, task: Task, typed: str) -> bool:
        """Whether it is right. The try is on the disk before the student is told."""
        is_right, reply = task.accepts_reply(typed), dated(Reply(task.id, typed))
        self.work = self.work._replace(replies=[*self.work.replies, reply])
        self.store(partial(add_work, self._scorebook, reply), COMMIT_PATIENCE)
        return is_right
