"""The person at the keyboard: their files, and what they are allowed to do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.hand_in import write_hand_in
from tui_explorer.lab.lab_file import Lab, Stop
from tui_explorer.lab.standing import standing, work_in
from tui_explorer.lab.tasks import Task
from tui_explorer.play.cpu import CpuShare
from tui_explorer.play.keeper import Keeper, Write
from tui_explorer.play.shelf import Shelf
from tui_explorer.storage.catalogue import COURSE, level_paths
from tui_explorer.storage.home import Home
from tui_explorer.storage.preferences import load_preferences, save_preferences
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.text import slug
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level, to_toml
from tui_explorer.world.level_file import read_level
from tui_explorer.world.model import MAX_STATES

Result = TypeVar("Result")
HOSTED_LEVELS = 50


@dataclass(frozen=True)
class Limits:
    """The defaults are for a machine of one's own."""

    workers: int = 6
    frame_seconds: float = 0.1  # between redraws of a run
    cpu: CpuShare = field(default_factory=CpuShare)
    states: int = MAX_STATES
    hosted: bool = False  # the files are a server's, and of no use to the player


@dataclass(frozen=True)
class Enrolment:
    """A student's place in a lab: on a server, or on their own machine with a hand-in file."""

    lab: Lab
    name: str
    classroom: Classroom | None = None
    hand_in: Path | None = None


class Player:
    def __init__(self, home: Home, limits: Limits | None = None, enrolment: Enrolment | None = None) -> None:
        self.home, self.limits, self.enrolment = home, limits or Limits(), enrolment
        self.scorebook = Scorebook(home.scorebook)
        self.keeper = Keeper()
        self.shelf = Shelf(room=self.limits.states)
        self.preferences = load_preferences(home)
        self.on_task_done: Callable[[str], object] = lambda wording: None
        self.tasks_done: list[bool] = []
        self.take_stock(patience=1)

    def store(self, write: Write) -> None:
        """Write something that may count towards the lab."""
        self.keeper.submit(write)
        self.take_stock()

    def take_stock(self, patience: float = 0.0) -> None:
        """Tick the lab's tasks, and bring the hand-in up to date."""
        if self.enrolment:
            self.keeper.submit(partial(self._take_stock, self.enrolment), patience)

    def _take_stock(self, enrolment: Enrolment) -> None:
        lab, name = enrolment.lab, enrolment.name
        try:
            before, self.tasks_done = self.tasks_done, standing(lab, name, work_in(self.scorebook)).done
            for (_, task), was_done, is_done in zip(lab.tasks, before, self.tasks_done, strict=False):
                if is_done and not was_done:
                    self.on_task_done(task.wording)
            if enrolment.hand_in:
                write_hand_in(enrolment.hand_in, lab, name, self.scorebook)
            self.keeper.problem = ""
        except ExplorerError as error:  # it must not hold up the games behind it
            self.keeper.report(error)

    def next_task(self, stop: Stop) -> Task | None:
        tasks = zip(self.enrolment.lab.tasks if self.enrolment else [], self.tasks_done, strict=False)
        return next((task for (at, task), is_done in tasks if at is stop and not is_done), None)

    def prefer(self, **changes: object) -> None:
        if (changed := msgspec.structs.replace(self.preferences, **changes)) != self.preferences:
            self.preferences = changed
            self.keeper.submit(lambda: save_preferences(self.home, changed))

    def read(self, query: Callable[[Scorebook], list[Result]]) -> list[Result]:
        """A scorebook that cannot be read is reported, and the game goes on without it."""
        try:
            return query(self.scorebook)
        except ExplorerError as error:
            self.keeper.report(error)
            return []

    def _paths(self) -> dict[str, Path]:
        return level_paths(
            self.home, [stop.id for stop in self.enrolment.lab.stops] if self.enrolment else COURSE
        )

    def _levels(self) -> dict[str, Callable[[], Level]]:
        """In a lab, its levels take the place of the course."""
        stops = {stop.id: stop.level for stop in self.enrolment.lab.stops} if self.enrolment else {}
        return {key: stops.get(key) or partial(read_level, path, key) for key, path in self._paths().items()}

    def level_ids(self) -> list[str]:
        return list(self._levels())

    def load_level(self, level_id: str) -> Level:
        """By its id only: no screen opens a path that was typed into it."""
        if (load := self._levels().get(level_id)) is None:
            raise ExplorerError(f"the level '{level_id}' is gone", "Choose another.")
        (level := load()).check_fits(self.limits.states)
        return level

    def command_line_name(self, level: Level) -> str:
        """What names this level in a shell, where a lab's ids mean nothing, or mean other levels."""
        if not self.enrolment:
            return level.id
        stop = next((stop for stop in self.enrolment.lab.stops if stop.id == level.id), None)
        if not (file := stop.file if stop else self._paths().get(level.id)):
            return level.id
        return Path(file).name if self.limits.hosted else str(file)

    def owns(self, level_id: str) -> bool:
        """Whether it is a .toml file in the player's own folder."""
        return level_id in self._own_ids()

    def _own_ids(self) -> list[str]:
        return [key for key, path in self._paths().items() if path == self.home.levels / f"{key}.toml"]

    def save_level(self, spec: GridSpec, replacing: str = "") -> Level:
        """The file's name is made from the level's, so nothing typed is ever a path."""
        if not (level_id := slug(spec.name)):
            raise ExplorerError("the name has no letters", "Give it one that has.", "name")
        level, taken = GridLevel(level_id, spec), self._paths()
        level.check_fits(self.limits.states)
        if level_id in taken and not (self.owns(level_id) and level_id == replacing):
            raise ExplorerError(f"there is already a level '{level_id}'", "Choose another name.", "name")
        if level_id not in taken and self.limits.hosted and len(self._own_ids()) >= HOSTED_LEVELS:
            raise ExplorerError(
                f"the server keeps {HOSTED_LEVELS} levels for you", "Edit one of those instead."
            )
        if self.owns(replacing):
            from tui_explorer.world.rewriting import rewritten  # tomlkit is needed only now

            text = rewritten(taken[replacing], level.spec)
        else:
            text = to_toml(level.spec)
        files.write_text(files.make_folder(self.home.levels) / f"{level_id}.toml", text)
        return level

    def last_level(self) -> Level:
        try:
            return self.load_level(self.preferences.level)
        except ExplorerError:
            return self.load_level(self.level_ids()[0])
