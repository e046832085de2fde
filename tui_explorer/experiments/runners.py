"""Where a sweep's batches run: threads or processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager

from tui_explorer.errors import ExplorerError
from tui_explorer.experiments.sweep import Runner
from tui_explorer.progress import Cancelled, Progress, ignore


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def on_threads(jobs: int, between_slices: Progress = ignore) -> Iterator[Runner]:
    """Safe inside any program. The compiled loop runs without the GIL."""
    stopped = threading.Event()

    def heartbeat(share: float) -> None:
        if stopped.is_set():
            raise Cancelled
        between_slices(share)

    with ThreadPoolExecutor(jobs) as executor:
        try:
            yield Runner(executor, jobs, heartbeat)
        finally:
            stopped.set()


def on_cores(jobs: int) -> AbstractContextManager[Runner]:
    """For the command line. Short runs are much Python, which only processes do side by side."""
    return _on_forks(jobs) if jobs > 1 and sys.platform == "linux" else on_threads(jobs)


@contextmanager
def _on_forks(jobs: int) -> Iterator[Runner]:
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _follow_parent)
    try:
        yield Runner(executor, jobs)
    except BrokenExecutor:
        raise ExplorerError("a worker process was killed", "If memory ran out, use fewer --jobs.") from None
    finally:
        for child in multiprocessing.active_children():  # one may be in the middle of a long run
            child.terminate()
        executor.shutdown()


def _follow_parent() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()
