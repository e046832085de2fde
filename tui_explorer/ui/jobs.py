"""The one way for a screen to do slow work."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from textual.dom import DOMNode
from textual.worker import Worker

from tui_explorer.errors import ExplorerError
from tui_explorer.play.job import Job
from tui_explorer.progress import Cancelled, Progress

Result = TypeVar("Result")


class Jobs:
    """A Textual worker awaits each job, so the job is cancelled when its owner closes.

    Textual's thread workers would not do: the exit waits for them, and a compile cannot be stopped.
    """

    def __init__(
        self, owner: DOMNode, new_job: Callable[[], Job], ended: Callable[[ExplorerError | None], None]
    ) -> None:
        self._owner, self._new_job, self._ended = owner, new_job, ended
        self._awaited: list[Job] = []
        self._latest: dict[str, Job] = {}

    def start(
        self,
        work: Callable[[Progress], Result],
        then: Callable[[Result], object] = lambda result: None,
        group: str = "",
    ) -> Job:
        """`then` runs on the app's thread, unless the job is cancelled. The newest of a group cancels the rest."""

        async def deliver() -> None:
            problem = None
            try:
                result = await asyncio.wrap_future(job.outcome)
                if job in self.running:
                    self._awaited.remove(job)
                    then(result)
            except ExplorerError as error:
                problem = error
            except Cancelled:
                pass
            self._awaited = [each for each in self.running if each is not job]
            self._ended(problem)

        job = self._new_job()
        worker: Worker[None] = self._owner.run_worker(deliver, group=group, exclusive=bool(group))
        job.cancelled = worker.cancelled_event
        job.start(work, after=self._latest.get(group))
        self._awaited = [*self.running, job]
        if group:
            self._latest[group] = job
        return job

    @property
    def running(self) -> list[Job]:
        return [job for job in self._awaited if not job.cancelled.is_set()]

    @property
    def share(self) -> float | None:
        """How far the slowest has got, of those that have reported."""
        return min((job.share for job in self.running if job.share is not None), default=None)

    def cancel(self) -> None:
        for job in self.running:
            job.cancelled.set()
