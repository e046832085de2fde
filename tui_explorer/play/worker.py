"""A training run on its own thread. It publishes snapshots and never touches a widget."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tui_explorer.algorithms.registry import Spot
from tui_explorer.coaching.advice import advise
from tui_explorer.coaching.measured import Checkpoint, MeasuredRun
from tui_explorer.coaching.summary import cut_short, summarise
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.play.cpu import CpuShare
from tui_explorer.play.job import Job
from tui_explorer.play.pace import WATCH_SECONDS, steps_due
from tui_explorer.progress import Cancelled, Progress
from tui_explorer.text import plain
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import FOREVER, Curve, Update
from tui_explorer.training.settings import resolve
from tui_explorer.world.options import Changes, Options

log = logging.getLogger(__name__)

Status = Literal["starting", "running", "paused", "done", "stopped", "failed", "loaded"]
NO_CURVE = Curve(np.zeros(0, np.int64), np.zeros(0), np.zeros(0), np.zeros(0))


@dataclass(frozen=True, eq=False)
class Snapshot:
    agent: Agent
    status: Status = "starting"
    progress: float = 0.0
    state: int | None = None
    exploring: float = 0.0  # epsilon, or what stands in for it
    steps_per_second: float = 0.0
    curve: Curve = NO_CURVE
    checkpoints: tuple[Checkpoint, ...] = ()
    update: Update | None = None
    spots: Sequence[Spot] = ()  # only while it is slow enough to follow
    error: ExplorerError | None = None  # from a student's own code
    remark: str = ""  # why it fell short, or failed
    advice: Changes | None = None
    summary: str = ""  # what happened, once it has ended with no remark

    @property
    def greedy_score(self) -> float | None:
        return self.checkpoints[-1].score if self.checkpoints else None

    @property
    def active(self) -> bool:
        return self.status in ("starting", "running", "paused")


class Worker:
    """On its own, the holder of a finished agent."""

    def __init__(self, number: int, snapshot: Snapshot, asked: Options) -> None:
        self.number, self.snapshot, self.asked = number, snapshot, asked
        self.speed, self.paused = 1.0, False
        self._wake = threading.Event()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._wake.set()

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        self._wake.set()

    def stop(self) -> None:
        pass

    def wait(self) -> None:
        pass


class Trainer(Worker):
    def __init__(
        self,
        number: int,
        solver: Solver,
        asked: Options,
        lock: Options,
        *,
        speed: float,
        tick: float,
        cpu: CpuShare,
        published: Callable[[Snapshot], None],
    ) -> None:
        settings = resolve(solver.level, lock.over(asked))
        self._job = Job(cpu, name=f"trainer {number}", is_awaited=False)
        self._run, self._lock = MeasuredRun(solver.reporting_to(self._job.progress), settings), lock
        super().__init__(number, Snapshot(self._run.agent(), exploring=self._run.exploring), asked)
        self.speed, self._cpu, self._published = speed, cpu, published
        self._tick = max(tick, self._run.q.size / 5e6)  # a large table takes a while to copy
        self._watched = self._busy = 0.0

    def start(self) -> None:
        self._job.start(self._work)

    def stop(self) -> None:
        self._job.cancelled.set()
        self._wake.set()

    def wait(self) -> None:
        self._job.wait()

    def _work(self, progress: Progress) -> None:
        try:
            self._cpu.yield_to_keys()
            self._train()
        except Exception as error:  # whatever it is, the worker must not look busy for ever
            log.exception("a trainer failed")
            remark = f"Training failed: {plain(repr(error))}"
            self.snapshot = replace(self.snapshot, status="failed", state=None, remark=remark)
            self._published(self.snapshot)

    def _train(self) -> None:
        run, remark, changes, summary = self._run, "", None, ""
        try:
            run.solver.check_converges(run.settings.gamma)
            run.compile(ahead=True)
            while not run.done and not self._job.cancelled.is_set():
                self._one_tick()
            if run.done and (advice := advise(run, run.solver, self.asked, self._lock)):
                remark, changes = advice.sentence, advice.changes
            else:
                summary = summarise(run)
        except ExplorerError as error:
            if run.author:  # its table may be in any state
                self.snapshot = replace(self.snapshot, status="failed", state=None, error=error)
                return self._published(self.snapshot)
            remark = str(error)
        except Cancelled:
            summary = cut_short(run)
        self._publish("done" if run.done else "stopped", remark=remark, advice=changes, summary=summary)

    def _one_tick(self) -> None:
        run, began = self._run, time.monotonic()
        self._wake.clear()
        if self.paused and not self._job.cancelled.is_set():
            self._publish("paused")
            self._wake.wait()
            return
        speed, steps_before = self.speed, run.steps
        if speed < math.inf:
            self._watched += speed * self._tick / WATCH_SECONDS
        while not (run.done or self._wake.is_set()) and time.monotonic() < began + self._tick:
            behind = steps_due(self._watched, self._budget()) - run.steps if speed < math.inf else FOREVER
            if behind < 1:
                self._wake.wait(began + self._tick - time.monotonic())
                break
            run.advance(int(min(behind, run.slice)))
            self._cpu.rest_behind_all()
        took = time.monotonic() - began
        self._busy += took
        while steps_due(self._watched + 0.01, self._budget()) < run.steps:  # after a burst at full speed
            self._watched += 0.01
        if not run.done:
            self._publish("running", (run.steps - steps_before) / max(took, 1e-9))

    def _budget(self) -> float:
        """The run's length in steps, which for a run of so many episodes is a guess."""
        run = self._run
        if run.settings.steps:
            return run.settings.steps
        left = (run.settings.episodes or 0) - run.episodes
        return run.steps + left * (run.steps + run.model.depth) / (run.episodes + 1)

    def _publish(
        self,
        status: Status,
        rate: float | None = None,
        *,
        remark: str = "",
        advice: Changes | None = None,
        summary: str = "",
    ) -> None:
        run = self._run
        agent = self.snapshot.agent if self.snapshot.agent.steps == run.steps else run.agent()
        _ = agent.value_range  # worked out here, to keep it off the screen's thread
        snapshot = Snapshot(
            agent,
            status,
            progress=1.0 if run.done else (min(self._watched, 1) + run.progress) / 2,
            state=run.state,
            exploring=run.exploring,
            spots=run.spots() if status == "paused" or self.speed < 1 else [],
            steps_per_second=run.steps / max(self._busy, 1e-9) if rate is None else rate,
            curve=run.curve(),
            checkpoints=tuple(run.checkpoints),
            update=run.last_update(),
            remark=remark,
            advice=advice,
            summary=summary,
        )
        self.snapshot = snapshot if snapshot.active else replace(snapshot, state=None)
        self._published(self.snapshot)
