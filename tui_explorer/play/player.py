"""The person at the keyboard: their files, and what they are allowed to do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import msgspec

from tui_explorer.errors import ExplorerError
from tui_explorer.missions.evidence import Result, stored_work
from tui_explorer.play.coursework import Coursework, Enrolment
from tui_explorer.play.cpu import CpuShare
from tui_explorer.play.library import Library
from tui_explorer.play.worker_cache import WorkerCache
from tui_explorer.play.write_queue import WriteQueue
from tui_explorer.storage.home import Home
from tui_explorer.storage.preferences import load_preferences, save_preferences
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.world.level import Level
from tui_explorer.world.model import MAX_STATES

if TYPE_CHECKING:
    from tui_explorer.homework.learner_file import LearnerFile
    from tui_explorer.play.campaign import Campaign

Item = TypeVar("Item")


@dataclass(frozen=True)
class Limits:
    """The defaults are for a machine of one's own."""

    workers: int = 6
    frame_seconds: float = 0.15  # between redraws of a run
    cpu: CpuShare = field(default_factory=CpuShare)
    states: int = MAX_STATES
    hosted: bool = False  # the files are a server's, and of no use to the player


class Player:
    def __init__(self, home: Home, limits: Limits | None = None, enrolment: Enrolment | None = None) -> None:
        self.home, self.limits, self.enrolment = home, limits or Limits(), enrolment
        self.scorebook = Scorebook(home.scorebook)
        self.learner: LearnerFile | None = None  # only if the command line names one
        self.writes = WriteQueue("Tell your instructor, and stay logged in." if self.limits.hosted else "")
        self.worker_cache = WorkerCache(room=self.limits.states)
        self.preferences = load_preferences(home)
        self.levels = Library(home, [], self.limits.states, self.limits.hosted)
        self.coursework = Coursework(self.scorebook, self.writes)
        if enrolment:
            self.enrol(enrolment)

    def enrol(self, enrolment: Enrolment) -> None:
        self.enrolment = enrolment
        self.levels = Library(self.home, enrolment.lab.levels, self.limits.states, self.limits.hosted)
        self.coursework.follow(enrolment, patience=1)

    @cached_property
    def campaign(self) -> "Campaign":
        from tui_explorer.play.campaign import Campaign  # the first frame need not wait for the missions

        return Campaign(
            self.home, self.scorebook, self.coursework, self.read(lambda book: stored_work(book, Result))
        )

    def prefer(self, **changes: object) -> None:
        if (changed := msgspec.structs.replace(self.preferences, **changes)) != self.preferences:
            self.preferences = changed
            self.writes.submit(lambda: save_preferences(self.home, changed))

    def read(self, query: Callable[[Scorebook], list[Item]]) -> list[Item]:
        """A scorebook that cannot be read is reported, and the game goes on without it."""
        try:
            return query(self.scorebook)
        except ExplorerError as error:
            self.writes.report(error)
            return []

    def last_level(self) -> Level:
        try:
            return self.levels.load(self.preferences.level)
        except ExplorerError:
            return self.levels.load(self.levels.ids()[0])
