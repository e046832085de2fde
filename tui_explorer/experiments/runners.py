"""Where a sweep's batches run: threads or processes."""

import mmap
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

_is_stopped = mmap.mmap(-1, 1)  # shared with every fork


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
    """They are asked to stop. One that was killed while it sent a result would leave the pool waiting for ever."""
    executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _follow_parent)
    _is_stopped[0] = False
    try:
        yield Runner(executor, jobs, _stop_if_asked)
    except BrokenExecutor:
        raise ExplorerError("a worker process was killed", "If memory ran out, use fewer --jobs.") from None
    finally:
        _is_stopped[0] = True
        executor.shutdown(cancel_futures=True)


def _stop_if_asked(share: float) -> None:
    if _is_stopped[0]:
        raise Cancelled


def _follow_parent() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=leave_with_parent, daemon=True).start()
