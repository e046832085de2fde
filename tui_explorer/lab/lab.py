"""A lab, as it is served and stored. It carries its own copy of every level."""

import math
from functools import lru_cache

from msgspec import Struct, field

from tui_explorer.lab.tasks import Task
from tui_explorer.planning.solver import Solver
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.options import Options

COURSE_NAME = "The course"


class LabLevel(Struct, frozen=True, omit_defaults=True):
    id: str
    source: str
    fingerprint: str
    par: float
    hide_agent: bool
    lock: Options
    tasks: list[Task]
    file: str = ""  # where it was read, unless it is a shipped level
    generate: str = ""  # the kind of map that each student gets in its place
    size: int = 0

    def level(self) -> Level:
        return self.solver().level

    def solver(self) -> Solver:
        """The same one each time, so that a server's students all share what it has worked out."""
        return _solver_of(self.source, self.id)


class Retired(Struct, frozen=True):
    """A task as it stood before an edit. Work from before then still earns its tick."""

    until: float
    level: LabLevel | None
    task: Task


class Lab(Struct, frozen=True, omit_defaults=True):
    """Times are in seconds since 1970."""

    name: str
    levels: list[LabLevel] = field(name="stops")  # as format 1 has it
    id: str = ""  # which all work in it is stamped with
    file: str = ""
    opens: float = 0.0
    due: float | None = None
    other_tasks: list[Task] = []  # those that belong to no level
    retired: list[Retired] = []
    inherits: bool = False  # work from before there were stamps is its own

    @property
    def tasks(self) -> list[tuple[LabLevel | None, Task]]:
        on_levels = [(lab_level, task) for lab_level in self.levels for task in lab_level.tasks]
        return [*on_levels, *((None, task) for task in self.other_tasks)]

    @property
    def points(self) -> float:
        return math.fsum(task.points for _, task in self.tasks)

    @property
    def stamps(self) -> tuple[str, ...]:
        return (self.id, "") if self.inherits else (self.id,)

    @property
    def is_course(self) -> bool:
        """Whether it is what a server offers when it is given no lab."""
        return self.name == COURSE_NAME and not self.tasks

    def find(self, level: Level) -> LabLevel | None:
        return next((each for each in self.levels if each.fingerprint == level.fingerprint), None)


@lru_cache(maxsize=256)
def _solver_of(source: str, level_id: str) -> Solver:
    return Solver(parse_level(source, level_id))
