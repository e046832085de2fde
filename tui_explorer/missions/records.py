"""A player's best results."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tui_explorer.missions.evidence import Result
from tui_explorer.missions.mission import Mission


class Records:
    def __init__(self, results: Iterable[Result]) -> None:
        self._measures: dict[str, list[float | None]] = defaultdict(list)
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        self._measures[result.mission].append(result.measure)

    def attempts(self, mission: Mission[Any]) -> int:
        return len(self._measures[mission.fingerprint])

    def best(self, mission: Mission[Any]) -> float | None:
        measures = [each for each in self._measures[mission.fingerprint] if each is not None]
        return (max if mission.measure.more_is_better else min)(measures, default=None)

    def stars(self, mission: Mission[Any]) -> int:
        return mission.stars(self.best(mission))
