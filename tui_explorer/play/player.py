"""The person at the keyboard: their files, and what they are allowed to do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from tui_explorer.errors import ExplorerError
from tui_explorer.play.cpu import CpuShare
from tui_explorer.play.keeper import Keeper
from tui_explorer.storage.catalogue import level_paths
from tui_explorer.storage.home import Home
from tui_explorer.storage.preferences import load_preferences, save_preferences
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import read_level

Result = TypeVar("Result")


@dataclass(frozen=True)
class Limits:
    """The defaults are for a machine of one's own."""

    workers: int = 6
    frame_seconds: float = 0.1  # between redraws of a run
    cpu: CpuShare = field(default_factory=CpuShare)


class Player:
    def __init__(self, home: Home, limits: Limits | None = None) -> None:
        self.home, self.limits = home, limits or Limits()
        self.scorebook = Scorebook(home.scorebook)
        self.keeper = Keeper()
        self.preferences = load_preferences(home)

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

    def level_paths(self) -> dict[str, Path]:
        return level_paths(self.home)

    def load_level(self, level_id: str) -> Level:
        """By its id only: no screen opens a path that was typed into it."""
        if (path := self.level_paths().get(level_id)) is None:
            raise ExplorerError(f"the level '{level_id}' is gone", "Choose another.")
        return read_level(path, level_id)

    def last_level(self) -> Level:
        try:
            return self.load_level(self.preferences.level)
        except ExplorerError:
            return self.load_level(next(iter(self.level_paths())))
