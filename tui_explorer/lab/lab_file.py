"""Reading and checking a lab file."""

import math
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.lab.lab import COURSE_NAME, Lab, LabLevel
from tui_explorer.lab.personal import typical
from tui_explorer.lab.tasks import Task
from tui_explorer.lab.times import read_time
from tui_explorer.missions.catalogue import campaign
from tui_explorer.planning.solver import Solver
from tui_explorer.storage.catalogue import COURSE, SHIPPED, level_paths, load_level
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import storable
from tui_explorer.text import counted, plain, slug
from tui_explorer.training.settings import resolve
from tui_explorer.world.level_file import SUFFIXES
from tui_explorer.world.options import Options

LABS = SHIPPED / "labs"
USUAL_SIZE = 9


class LabLevelSpec(Struct):
    id: str
    hide_agent: bool | None = None
    lock: Options = Options()
    task: list[Task] = []
    generate: Literal["maze", "cave", "lake"] | None = None
    size: Annotated[int, Meta(ge=7, le=25)] | None = None


class LabSpec(Struct, kw_only=True):
    name: str = ""
    opens: Any = None
    due: Any = None
    hide_agent: bool = False
    lock: Options = Options()
    level: list[LabLevelSpec] = []
    task: list[Task] = []


def lab_path(name: str) -> Path:
    """From the id of a shipped lab or folder of labs, or a path."""
    shipped = {path.stem: path for path in (*LABS.iterdir(), *LABS.glob("*/*.toml"))}
    path = shipped.get(name.lower(), Path(name))
    if not path.suffix and not path.exists():
        raise ExplorerError(
            f"there is no lab '{name}'", f"Give a .toml file's path. {suggest(name, shipped)}"
        )
    return path


def is_lab_file(path: Path) -> bool:
    """Its levels are a list, where a mission has one and a level file none."""
    with suppress(ExplorerError):
        data = forms.parse_toml(files.read_text(path)) if path.suffix.lower() == ".toml" else {}
        return any(forms.key_name(key) in ("level", "task") and isinstance(data[key], list) for key in data)
    return False


def read_lab(name: str) -> Lab:
    if name.lower() == "course":  # every shipped level, and no tasks
        return _build(LabSpec(name=COURSE_NAME, level=[LabLevelSpec(each) for each in COURSE]), None)
    if (path := lab_path(name)).is_dir():
        raise ExplorerError("this is a folder of labs", "Name one of the files in it.", str(path))
    text = files.read_text(path)
    with located(path):
        return _build(forms.convert(forms.parse_toml(text), LabSpec), path)


def _build(spec: LabSpec, path: Path | None) -> Lab:
    if not spec.level and not spec.task:
        raise ExplorerError("the lab has no levels", "Add a [[level]] with an id.")
    levels: list[LabLevel] = []
    for entry in spec.level or [LabLevelSpec(COURSE[0])]:
        with located(f"level '{entry.id}'"):
            new = _lab_level(spec, entry, path.parent if path else Path())
            if any(other.id == new.id or other.fingerprint == new.fingerprint for other in levels):
                raise ExplorerError(
                    "this level, or one of its name, is listed already", "List each level once."
                )
            levels.append(new)
    with located("opens"):
        opens = 0.0 if spec.opens is None else read_time(spec.opens, is_deadline=False)
    with located("due"):
        if (due := None if spec.due is None else read_time(spec.due, is_deadline=True)) and due <= opens:
            raise ExplorerError("it comes before the lab opens", "Change one of the two.")
    name, file = (
        plain(spec.name or (path.stem if path else ""), limit=60),
        str(path.absolute()) if path else "",
    )
    lab = Lab(name, levels, slug(name) or "lab", storable(file), opens, due, _tasks(spec.task, "lab", None))
    if twice := [key for key, copies in Counter(task.id for _, task in lab.tasks).items() if copies > 1]:
        raise ExplorerError(f"two tasks have the id '{twice[0]}'", "Change one of them.")
    return lab


def numbered(tasks: list[Task], place: str) -> list[Task]:
    """A task with no id gets one from where it stands."""
    kinds = [task.kind for task in tasks]
    return [
        replace(task, id=task.id or f"{place} {task.kind} {kinds[: at + 1].count(task.kind)}")
        for at, task in enumerate(tasks)
    ]


def _tasks(tasks: list[Task], place: str, par: float | None) -> list[Task]:
    checked = []
    for count, task in enumerate(tasks, 1):
        with located(f"task {count}"):
            task.check(par)
            checked.append(_for_mission(task) if task.kind == "mission" else task.at_par(par or 0))
    return numbered(checked, place)


def _for_mission(task: Task) -> Task:
    missions, typed = {each.id: each for each in campaign()}, task.mission.strip().lower()
    if typed not in missions:
        raise ExplorerError(f"there is no mission '{task.mission}'", suggest(typed, missions))
    goal = missions[typed].goals[(task.stars or 1) - 1]
    text = task.text or f"Earn {counted(task.stars or 1, 'star')} in the mission {missions[typed].title}."
    return replace(task, mission=typed, text=text, at_least=goal.at_least, at_most=goal.at_most)


def _lab_level(spec: LabSpec, entry: LabLevelSpec, folder: Path) -> LabLevel:
    solver, level_id, file = _open_level(entry, folder)
    level, lock = solver.level, entry.lock.over(spec.lock.over(Options()))
    solver.check_converges(resolve(level, lock).gamma)
    tasks = _tasks(entry.task, level_id, solver.par)
    for count, task in enumerate(entry.task, 1):
        with located(f"task {count}"):
            _check_possible(task, entry, solver, lock)
    hidden = spec.hide_agent if entry.hide_agent is None else entry.hide_agent
    own = (entry.generate, entry.size or USUAL_SIZE) if entry.generate else ("", 0)
    return LabLevel(level_id, level.source, level.fingerprint, solver.par, hidden, lock, tasks, file, *own)


def _open_level(entry: LabLevelSpec, folder: Path) -> tuple[Solver, str, str]:
    """Its solver, its id, and its file unless that is a shipped one."""
    if entry.generate:
        level_id = slug(entry.id) or entry.generate
        return typical(entry.generate, entry.size or USUAL_SIZE, level_id), level_id, ""
    if entry.size:
        raise ExplorerError("only a generated level has a size", 'Add generate = "maze", or remove it.')
    is_file = Path(entry.id).suffix.lower() in SUFFIXES
    level = load_level(folder / entry.id if is_file else entry.id)
    path = folder / entry.id if is_file else level_paths(Home.default()).get(level.id, Path(entry.id))
    file = "" if path.parent == SHIPPED else storable(str(path.absolute()))
    return Solver(level), Path(entry.id).stem.lower() if is_file else level.id, file


def _check_possible(task: Task, entry: LabLevelSpec, solver: Solver, lock: Options) -> None:
    if entry.generate and task.at_least is not None:
        raise ExplorerError("each student's map has a par of its own", "Give `within` instead.", "at_least")
    if task.kind == "train" and solver.model.two_player and solver.par < 0:
        raise ExplorerError("the first player loses here, so every agent expects -1", "Use other piles.")
    locked = lock.given()
    if lock.steps or lock.episodes:  # one length rules out the other
        locked = {"steps": math.inf, "episodes": math.inf} | locked
    clashes = [name for name, value in task.using.over(Options()).items() if locked.get(name, value) != value]
    clashes += [name for name, most in task.up_to.given().items() if locked.get(name, most) > most]
    if clashes:
        raise ExplorerError(f"the lock on {clashes[0]} rules this task out", "Change one of the two.")
