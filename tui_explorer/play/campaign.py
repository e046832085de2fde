"""A player's way through the missions."""

from functools import cached_property, partial
from typing import Any

from tui_explorer.errors import ExplorerError
from tui_explorer.missions.catalogue import all_missions
from tui_explorer.missions.evidence import Result, add_work, dated
from tui_explorer.missions.mission import Attempt, Mission
from tui_explorer.missions.records import Records
from tui_explorer.play.coursework import Coursework
from tui_explorer.play.write_queue import COMMIT_PATIENCE
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import Scorebook


class Campaign:
    def __init__(
        self, home: Home, scorebook: Scorebook, coursework: Coursework, results: list[Result]
    ) -> None:
        self._home, self._scorebook, self._coursework = home, scorebook, coursework
        self.records, self.has_begun = Records(results), bool(results)

    @cached_property
    def _found(self) -> tuple[list[Mission[Any]], list[ExplorerError]]:
        return all_missions(self._home)

    @property
    def missions(self) -> list[Mission[Any]]:
        return self._found[0]

    @property
    def problems(self) -> list[ExplorerError]:
        return self._found[1]

    def stars(self) -> tuple[int, int]:
        return sum(map(self.records.stars, self.missions)), 3 * len(self.missions)

    def next_mission(self) -> Mission[Any] | None:
        """The first with no star, or else the first with fewer than three."""
        unfinished = [each for each in self.missions if self.records.stars(each) < 3]
        return min(unfinished, key=lambda each: self.records.stars(each) > 0, default=None)

    def after(self, mission: Mission[Any]) -> Mission[Any] | None:
        later = self.missions[self.missions.index(mission) + 1 :] if mission in self.missions else []
        return next(iter(later), None)

    def place(self, mission: Mission[Any]) -> str:
        """Such as "Patience 2 of 3"."""
        chapter = [each for each in self.missions if each.chapter == mission.chapter]
        if mission not in chapter:
            return mission.chapter
        return f"{mission.chapter} {chapter.index(mission) + 1} of {len(chapter)}"

    def record(self, attempt: Attempt[Any]) -> None:
        """It is on the disk before the stars are shown."""
        result = dated(Result(attempt.mission.fingerprint, attempt.seed, attempt.earned))
        self.records.add(result)
        self.has_begun = True
        self._coursework.store(partial(add_work, self._scorebook, result), COMMIT_PATIENCE)
