"""The workers that train on one level."""

from collections.abc import Callable

from tui_explorer.coaching.measured import Checkpoint
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.play.pace import NORMAL, SPEEDS
from tui_explorer.play.player import Limits
from tui_explorer.play.worker import Snapshot, Trainer, Worker
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import Settings
from tui_explorer.world.options import Options


class Workers:
    def __init__(self, solver: Solver, limits: Limits, published: Callable[[Snapshot], None]) -> None:
        self._solver, self._limits, self._published = solver, limits, published
        self.all: list[Worker] = []
        self.selected: Worker | None = None
        self.started = 0
        self._pace = NORMAL

    def restore(self, workers: list[Worker]) -> None:
        if workers:
            self.all, self.selected, self.started = workers, workers[-1], workers[-1].number

    @property
    def speed(self) -> float:
        return SPEEDS[self._pace]

    @property
    def snapshot(self) -> Snapshot | None:
        return self.selected.snapshot if self.selected else None

    @property
    def settings(self) -> Settings | None:
        return self.snapshot.agent.settings if self.snapshot else None

    def train(self, asked: Options, lock: Options, speed: float | None = None) -> Worker:
        self._make_room()
        trainer = Trainer(
            self.started + 1,
            self._solver,
            asked,
            lock,
            speed=speed or self.speed,
            tick=self._limits.frame_seconds,
            cpu=self._limits.cpu,
            published=self._published,
        )
        self._add(trainer)
        trainer.start()
        return trainer

    def adopt(self, agent: Agent, measured: Checkpoint) -> None:
        self._make_room()
        asked = agent.settings.options() if agent.settings else Options()
        self._add(Worker(self.started + 1, Snapshot(agent, "loaded", 1.0, checkpoints=(measured,)), asked))

    def remove(self, worker: Worker) -> None:
        worker.stop()
        self.all.remove(worker)
        if self.selected is worker:
            self.selected = self.all[-1] if self.all else None

    def select(self, offset: int) -> None:
        if self.selected:
            self.selected = self.all[(self.all.index(self.selected) + offset) % len(self.all)]

    def change_speed(self, notches: int) -> None:
        self._pace = min(max(self._pace + notches, 0), len(SPEEDS) - 1)
        for worker in self.all:
            worker.set_speed(self.speed)

    def toggle_full_speed(self) -> None:
        self.change_speed(NORMAL - self._pace if self.speed == SPEEDS[-1] else len(SPEEDS))

    def _add(self, worker: Worker) -> None:
        self.started += 1
        self.all.append(worker)
        self.selected = worker

    def _make_room(self) -> None:
        if len(self.all) < self._limits.workers:
            return
        idle = [worker for worker in self.all if not worker.snapshot.active]
        if not idle:
            raise ExplorerError(f"{len(self.all)} workers are busy", "Wait for one, or stop one with x.")
        self.all.remove(idle[0])
