"""Every lab that a server has offered, and what becomes of their marks when their files are edited."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.lab.lab import Lab, LabLevel, Retired
from tui_explorer.lab.lab_file import is_lab_file, lab_path, numbered, read_lab
from tui_explorer.lab.tasks import Task
from tui_explorer.text import slug

FORMAT = 2
MOST_LABS = 50
# From the surest sign that two tasks are one, to the weakest. A new object is no sign.
LIKENESSES: tuple[Callable[[str, Task], object], ...] = (
    lambda level, task: object() if task.id.startswith(f"{level} {task.kind} ") else task.id,
    lambda level, task: (level, replace(task, id="", points=1)),
    lambda level, task: (task.kind, task.text) if task.text else object(),
    lambda level, task: (level, replace(task, id="", text="", points=1)),
    lambda level, task: (level, task.kind, task.mission, task.answer),
)


class Term(Struct, frozen=True):
    format: int = FORMAT
    source: str = ""  # what --lab named
    labs: list[Lab] = []
    served: list[str] = []  # the ids of those on offer; the rest are kept for their marks

    @classmethod
    def from_format_1(cls, lab: Lab) -> "Term":
        levels = [replace(each, tasks=numbered(each.tasks, each.id)) for each in lab.levels]
        lab = replace(lab, id=slug(lab.name) or "lab", levels=levels, inherits=True)
        return cls(FORMAT, "", [lab], [lab.id])

    @property
    def offered(self) -> list[Lab]:
        return [lab for lab_id in self.served for lab in self.labs if lab.id == lab_id]

    def open_labs(self) -> list[Lab]:
        return [lab for lab in self.offered if lab.opens <= time.time()]

    def named(self, typed: str) -> Lab:
        for names in (lambda lab: (lab.id, slug(lab.name)), lambda lab: (slug(Path(lab.file).stem),)):
            for lab in reversed(self.labs):
                if slug(typed.removesuffix(".toml").rpartition("/")[2]) in names(lab):
                    return lab
        raise ExplorerError(f"there is no lab '{typed}'", suggest(slug(typed), [lab.id for lab in self.labs]))

    def reread(self, check: Callable[[Lab], None], is_live: bool) -> tuple["Term", list[ExplorerError]]:
        """A file that cannot be read leaves its last good lab in place.

        A lab is known by its name. While the server runs it is known by its file too, so it can be renamed.
        """
        known, served, problems = {lab.id: lab for lab in self.labs}, list[str](), []
        try:
            names = lab_files(self.source)
        except ExplorerError as error:
            return self, [error]
        for name in names:
            in_file = next((lab for lab in self.offered if lab.file == str(Path(name).absolute())), None)
            try:
                new = read_lab(name)
                with located(name):
                    check(new)
                    old = next((lab for lab in known.values() if new.id in (lab.id, slug(lab.name))), None)
                    lab = revised(old, new) if (old := old or (in_file if is_live else None)) else new
                    owner = next((each for each in self.offered if each.id == lab.id), None)
                    if lab.id in served or (owner and owner is not in_file and owner.file in names):
                        raise ExplorerError(f"another lab is called '{lab.name}'", "Give each its own name.")
                known[lab.id] = lab
                served.append(lab.id)
            except ExplorerError as error:
                problems.append(error)
                served += [in_file.id] if in_file and in_file.id not in served else []
        if not served:
            return self, problems
        served.sort(key=lambda lab_id: known[lab_id].opens)
        return replace(self, labs=list(known.values()), served=served), problems

    def stamp(self) -> object:
        """It changes whenever a file that the labs come from is saved."""
        paths = [Path(level.file) for lab in self.offered for level in lab.levels if level.file]
        source, stamps = Path(self.source), list[object]()
        for path in (*paths, source, *(sorted(source.glob("*.*")) if source.is_dir() else ())):
            with suppress(OSError):
                stamps.append((path, (status := path.stat()).st_mtime_ns, status.st_size))
        return stamps


def source_of(typed: str) -> str:
    """A name for it that holds from any folder."""
    return "course" if typed.lower() == "course" else str(lab_path(typed).absolute())


def lab_files(source: str) -> list[str]:
    """In a folder, every .toml file but the levels and missions that may lie beside the labs."""
    if source == "course" or not (folder := Path(source)).is_dir():
        return [source]
    paths = [path for path in sorted(folder.glob("[!.#]*.[tT][oO][mM][lL]")) if not _is_other_kind(path)]
    if not 1 <= len(paths) <= MOST_LABS:
        raise ExplorerError(f"it has {len(paths)} lab files", f"Give a folder of 1 to {MOST_LABS}.", source)
    return [str(path) for path in paths]


def _is_other_kind(path: Path) -> bool:
    with suppress(ExplorerError):
        keys = set(map(forms.key_name, forms.parse_toml(files.read_text(path))))
        return not is_lab_file(path) and not keys.isdisjoint(("map", "states", "piles", "brief"))
    return False


def revised(old: Lab, new: Lab) -> Lab:
    """`new`, in which each task that `old` had keeps its id, and with it the ticks that were earned."""
    gone = {each.task.id: (each.level, each.task) for each in old.retired}
    before = {task.id: (level, task) for level, task in old.tasks}
    unmatched, ids = before | {key: each for key, each in gone.items() if key not in before}, dict[str, str]()
    for likeness in LIKENESSES:
        if likeness is LIKENESSES[-1]:  # too weak to bring back a task that an earlier edit removed
            unmatched = {key: each for key, each in unmatched.items() if key in before}
        for level, task in new.tasks:
            sign = likeness(level.id if level else "lab", task)
            twins = (
                key for key, (at, was) in unmatched.items() if likeness(at.id if at else "lab", was) == sign
            )
            if task.id not in ids and (key := next(twins, None)):
                ids[task.id] = unmatched.pop(key)[1].id
    for _, task in new.tasks:
        key = ids.get(task.id, task.id)
        while task.id not in ids and (key in before or key in gone or key in ids.values()):
            key += "+"
        ids[task.id] = key

    def renamed(tasks: list[Task]) -> list[Task]:
        return [replace(task, id=ids[task.id]) for task in tasks]

    levels = [replace(level, tasks=renamed(level.tasks)) for level in new.levels]
    new = replace(new, id=old.id, inherits=old.inherits, levels=levels, other_tasks=renamed(new.other_tasks))
    after = {task.id: _demand(level, task) for level, task in new.tasks}
    retired = [
        Retired(time.time(), level and replace(level, tasks=[]), task)
        for level, task in old.tasks
        if after.get(task.id) != _demand(level, task)
    ]
    return replace(new, retired=[*old.retired, *retired])


def _demand(level: LabLevel | None, task: Task) -> object:
    return level and (level.id, level.fingerprint, level.lock), replace(task, text="", points=1)
