"""Reading a lab file into a Lab, which carries its own copy of every level."""

import math
from pathlib import Path

from msgspec import Struct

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


class StopSpec(Struct):
    id: str
    hide_agent: bool | None = None
    lock: Options = Options()
    task: list[Task] = []


class LabSpec(Struct, kw_only=True):
    name: str = ""
    hide_agent: bool = False
    lock: Options = Options()
    level: list[StopSpec]


class Stop(Struct, frozen=True):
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
        return parse_level(self.source, self.id)


class Lab(Struct, frozen=True):
    name: str
    stops: list[Stop]

    @property
    def tasks(self) -> list[tuple[Stop, Task]]:
        return [(stop, task) for stop in self.stops for task in stop.tasks]

    def stop_for(self, level: Level) -> Stop | None:
        return next((stop for stop in self.stops if stop.fingerprint == level.fingerprint), None)


def read_lab(name: str) -> Lab:
    """A shipped lab's id, or a path."""
    if name.lower() == "course":  # every shipped level, and no tasks
        return _build(LabSpec(name="The course", level=[StopSpec(level_id) for level_id in COURSE]), Path())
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
    stops: list[Stop] = []
    for entry in spec.level:
        with located(f"level '{entry.id}'"):
            stop = _stop(spec, entry, path.parent)
            if any(other.id == stop.id or other.fingerprint == stop.fingerprint for other in stops):
                raise ExplorerError(
                    "this level, or one of its name, is listed already", "List each level once."
                )
            stops.append(stop)
    return Lab(plain(spec.name or path.stem, limit=60), stops)


def _stop(spec: LabSpec, entry: StopSpec, folder: Path) -> Stop:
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
    hide_agent = spec.hide_agent if entry.hide_agent is None else entry.hide_agent
    level_id = Path(entry.id).stem.lower() if is_file else level.id
    path = folder / entry.id if is_file else level_paths(Home.default()).get(level.id, Path(entry.id))
    file = "" if path.parent == SHIPPED else storable(str(path.absolute()))
    return Stop(level_id, level.source, level.fingerprint, solver.par, hide_agent, lock, entry.task, file)
