"""The agents of levels that have been left, kept for the player's return."""

from dataclasses import replace

from tui_explorer.play.worker import Worker
from tui_explorer.world.level import Level


class WorkerCache:
    """Once it holds more than `room` rows of Q-tables, those of the level left longest ago go."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._waiting: dict[str, list[Worker]] = {}

    def leave(self, level: Level, workers: list[Worker]) -> None:
        if workers:
            self._waiting[level.fingerprint] = [_at_rest(worker, level) for worker in workers]
        while len(self._waiting) > 1 and self._rows() > self._room:
            del self._waiting[next(iter(self._waiting))]

    def take(self, level: Level) -> list[Worker]:
        return [_at_rest(worker, level) for worker in self._waiting.pop(level.fingerprint, [])]

    def _rows(self) -> int:
        return sum(len(worker.snapshot.agent.q) for workers in self._waiting.values() for worker in workers)


def _at_rest(worker: Worker, level: Level) -> Worker:
    """Only its table and curves, without the run that made them."""
    snapshot = worker.snapshot
    if snapshot.active:
        snapshot = replace(snapshot, status="stopped", state=None)
    return Worker(worker.number, replace(snapshot, agent=replace(snapshot.agent, level=level)), worker.asked)
