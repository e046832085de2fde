"""The workers that train on one level."""

from collections.abc import Callable
from functools import partial

from tui_explorer.coaching.measured import Checkpoint
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.play.pace import NORMAL, SPEEDS
from tui_explorer.play.player import Limits
from tui_explorer.play.worker import Snapshot, Trainer, Worker
from tui_explorer.progress import Cancelled
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import Settings
from tui_explorer.world.options import Options


class Team:
    def __init__(self, solver: Solver, limits: Limits, published: Callable[[Snapshot], None]) -> None:
        self._solver, self._limits, self._published = solver, limits, published
        self.workers: list[Worker] = []
        self.selected: Worker | None = None
        self.hired = 0
        self._gear = NORMAL
        self._stopped: set[int] = set()  # workers' numbers

    def take_back(self, workers: list[Worker]) -> None:
        if workers:
            self.workers, self.selected, self.hired = workers, workers[-1], workers[-1].number

    @property
    def speed(self) -> float:
        return SPEEDS[self._gear]

    @property
    def snapshot(self) -> Snapshot | None:
        return self.selected.snapshot if self.selected else None

    @property
    def settings(self) -> Settings | None:
        return self.snapshot.agent.settings if self.snapshot else None

    def train(self, asked: Options, lock: Options, speed: float | None = None) -> Worker:
        self._make_room()
        trainer = Trainer(
            self.hired + 1,
            self._solver.reporting_to(partial(self._heard_from_solver, self.hired + 1)),
            asked,
            lock,
            speed=speed or self.speed,
            tick=self._limits.frame_seconds,
            cpu=self._limits.cpu,
            published=self._published,
        )
        self._hire(trainer)
        trainer.start()
        return trainer

    def adopt(self, agent: Agent, measured: Checkpoint) -> None:
        self._make_room()
        asked = agent.settings.options() if agent.settings else Options()
        self._hire(Worker(self.hired + 1, Snapshot(agent, "loaded", 1.0, checkpoints=(measured,)), asked))

    def select(self, offset: int) -> None:
        if self.selected:
            self.selected = self.workers[(self.workers.index(self.selected) + offset) % len(self.workers)]

    def shift(self, gears: int) -> None:
        self._gear = min(max(self._gear + gears, 0), len(SPEEDS) - 1)
        for worker in self.workers:
            worker.set_speed(self.speed)

    def toggle_full_speed(self) -> None:
        self.shift(NORMAL - self._gear if self.speed == SPEEDS[-1] else len(SPEEDS))

    def stop(self, worker: Worker) -> None:
        """Even if it is waiting for the solver."""
        self._stopped.add(worker.number)
        worker.stop()

    def stop_all(self) -> None:
        for worker in self.workers:
            self.stop(worker)

    def _heard_from_solver(self, number: int, share: float) -> None:
        if number in self._stopped:
            raise Cancelled
        self._solver.progress(share)

    def _hire(self, worker: Worker) -> None:
        self.hired += 1
        self.workers.append(worker)
        self.selected = worker

    def _make_room(self) -> None:
        if len(self.workers) < self._limits.workers:
            return
        idle = [worker for worker in self.workers if not worker.snapshot.active]
        if not idle:
            raise ExplorerError(f"{len(self.workers)} workers are busy", "Wait for one, or stop one with x.")
        self.workers.remove(idle[0])
