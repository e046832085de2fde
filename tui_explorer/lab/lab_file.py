"""Reading a lab file into a Lab, which carries its own copy of every level."""

import math
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, field

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.lab.tasks import Task
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.catalogue import COURSE, SHIPPED, level_paths, load_level
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import storable
from tui_explorer.text import plain
from tui_explorer.training.settings import resolve
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import SUFFIXES, parse_level
from tui_explorer.world.options import Options

COURSE_NAME = "The course"


class LabLevelSpec(Struct):
    id: str
    hide_agent: bool | None = None
    lock: Options = Options()
    task: list[Task] = []


class LabSpec(Struct, kw_only=True):
    name: str = ""
    hide_agent: bool = False
    lock: Options = Options()
    level: list[LabLevelSpec]


class LabLevel(Struct, frozen=True):
    """One level of a lab."""

    id: str
    source: str
    fingerprint: str
    par: float
    hide_agent: bool
    lock: Options
    tasks: list[Task]
    file: str = ""  # where it was read, unless it is a shipped level

    def level(self) -> Level:
        return self.solver().level

    def solver(self) -> Solver:
        """The same one each time, so that a server's students all share what it has worked out."""
        return _solver_of(self.source, self.id)


@lru_cache(maxsize=64)
def _solver_of(source: str, level_id: str) -> Solver:
    return Solver(parse_level(source, level_id))


class Lab(Struct, frozen=True):
    name: str
    levels: list[LabLevel] = field(name="stops")  # as lab.json has it

    @property
    def tasks(self) -> list[tuple[LabLevel, Task]]:
        return [(lab_level, task) for lab_level in self.levels for task in lab_level.tasks]

    @property
    def is_course(self) -> bool:
        """Whether it is what a server offers when it is given no lab."""
        return self.name == COURSE_NAME and not self.tasks

    def find(self, level: Level) -> LabLevel | None:
        return next((each for each in self.levels if each.fingerprint == level.fingerprint), None)


def read_lab(name: str) -> Lab:
    """A shipped lab's id, or a path."""
    if name.lower() == "course":  # every shipped level, and no tasks
        return _build(LabSpec(name=COURSE_NAME, level=[LabLevelSpec(each) for each in COURSE]), Path())
    shipped = {path.stem: path for path in (SHIPPED / "labs").glob("*.toml")}
    path = shipped.get(name.lower(), Path(name))
    if not path.suffix and not path.exists():
        raise ExplorerError(
            f"there is no lab '{name}'", f"Give a .toml file's path. {suggest(name, shipped)}"
        )
    text = files.read_text(path)
    with located(path):
        return _build(forms.convert(forms.parse_toml(text), LabSpec), path)


def _build(spec: LabSpec, path: Path) -> Lab:
    if not spec.level:
        raise ExplorerError("the lab has no levels", "Add a [[level]] with an id.")
    levels: list[LabLevel] = []
    for entry in spec.level:
        with located(f"level '{entry.id}'"):
            new = _lab_level(spec, entry, path.parent)
            if any(other.id == new.id or other.fingerprint == new.fingerprint for other in levels):
                raise ExplorerError(
                    "this level, or one of its name, is listed already", "List each level once."
                )
            levels.append(new)
    return Lab(plain(spec.name or path.stem, limit=60), levels)


def _lab_level(spec: LabSpec, entry: LabLevelSpec, folder: Path) -> LabLevel:
    is_file = Path(entry.id).suffix.lower() in SUFFIXES
    level = load_level(folder / entry.id if is_file else entry.id)
    solver, lock = Solver(level), entry.lock.over(spec.lock.over(Options()))
    solver.check_converges(resolve(level, lock).gamma)
    for count, task in enumerate(entry.task, 1):
        with located(f"task {count}"):
            task.check(solver.par)
            if task.kind == "train" and level.model.two_player and solver.par < 0:
                raise ExplorerError(
                    "the first player loses here, so every agent expects -1", "Use other piles."
                )
            locked = lock.given()
            if lock.steps or lock.episodes:  # one length rules out the other
                locked = {"steps": math.inf, "episodes": math.inf} | locked
            clashes = [name for name, value in task.using.given().items() if locked.get(name, value) != value]
            clashes += [name for name, most in task.up_to.given().items() if locked.get(name, most) > most]
            if clashes:
                raise ExplorerError(f"the lock on {clashes[0]} rules this task out", "Change one of the two.")
    hidden = spec.hide_agent if entry.hide_agent is None else entry.hide_agent
    level_id = Path(entry.id).stem.lower() if is_file else level.id
    path = folder / entry.id if is_file else level_paths(Home.default()).get(level.id, Path(entry.id))
    file = "" if path.parent == SHIPPED else storable(str(path.absolute()))
    return LabLevel(level_id, level.source, level.fingerprint, solver.par, hidden, lock, entry.task, file)
