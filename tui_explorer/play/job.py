"""Slow work: how it is run, how it reports, and how it is cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from tui_explorer.play.cpu import CpuShare
from tui_explorer.progress import Cancelled, Progress


class Job:
    """Work on a thread that cannot hold up the exit. Each report of progress is a chance to stop it."""

    def __init__(
        self,
        cpu: CpuShare,
        changed: Callable[[], object] = lambda: None,
        name: str = "job",
        is_awaited: bool = True,
    ) -> None:
        self._cpu, self._changed, self._name = cpu, changed, name
        self._rest = cpu.rest if is_awaited else cpu.rest_behind_all
        self.cancelled = threading.Event()
        self.share: float | None = None  # known once the work has proved slow enough to report
        self.outcome: Future[Any] = Future()
        self.outcome.set_running_or_notify_cancel()

    def progress(self, share: float) -> None:
        if self.cancelled.is_set():
            raise Cancelled
        self.share = share
        self._changed()
        self._rest()

    def start(self, work: Callable[[Progress], object], after: "Job | None" = None) -> None:
        """With `after`, it waits for that job to end, and never starts if it is cancelled meanwhile."""

        def run() -> None:
            try:
                if after and self.cancelled.is_set():
                    raise Cancelled
                self.outcome.set_result(work(self.progress))
            except Exception as error:  # noqa: BLE001  (raised again for whoever asks for the outcome)
                self.outcome.set_exception(error)
            self._cpu.charge()

        thread = threading.Thread(target=run, daemon=True, name=self._name)
        if after:
            after.outcome.add_done_callback(lambda _: thread.start())
        else:
            thread.start()

    def wait(self) -> None:
        wait([self.outcome])
