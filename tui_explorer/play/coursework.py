"""A student's progress through a lab."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.hand_in import write_hand_in
from tui_explorer.lab.lab_file import Lab, LabLevel
from tui_explorer.lab.standing import standing, work_in
from tui_explorer.lab.tasks import Task
from tui_explorer.play.write_queue import Write, WriteQueue
from tui_explorer.storage.scorebook import Scorebook


@dataclass(frozen=True)
class Enrolment:
    """A student's place in a lab: on a server, or on their own machine with a hand-in file."""

    lab: Lab
    name: str
    classroom: Classroom | None = None
    hand_in: Path | None = None


class Coursework:
    def __init__(self, enrolment: Enrolment | None, scorebook: Scorebook, writes: WriteQueue) -> None:
        self._enrolment, self._scorebook, self._writes = enrolment, scorebook, writes
        self.on_task_done: Callable[[str], object] = lambda wording: None
        self.tasks_done: list[bool] = []

    def store(self, write: Write) -> None:
        """Write something that may count towards the lab."""
        self._writes.submit(write)
        self.update()

    def update(self, patience: float = 0.0) -> None:
        """Tick the lab's tasks, and bring the hand-in up to date."""
        if self._enrolment:
            self._writes.submit(partial(self._update, self._enrolment), patience)

    def _update(self, enrolment: Enrolment) -> None:
        lab, name = enrolment.lab, enrolment.name
        try:
            before, self.tasks_done = self.tasks_done, standing(lab, name, work_in(self._scorebook)).done
            for (_, task), was_done, is_done in zip(lab.tasks, before, self.tasks_done, strict=False):
                if is_done and not was_done:
                    self.on_task_done(task.wording)
            if enrolment.hand_in:
                write_hand_in(enrolment.hand_in, lab, name, self._scorebook)
            self._writes.problem = ""
        except ExplorerError as error:  # it must not hold up the games behind it
            self._writes.report(error)

    def next_task(self, lab_level: LabLevel | None) -> Task | None:
        tasks = zip(self._enrolment.lab.tasks if self._enrolment else [], self.tasks_done, strict=False)
        return next((task for (at, task), is_done in tasks if at is lab_level and not is_done), None)
