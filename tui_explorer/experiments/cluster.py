"""Running a sweep's batches on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TypeVar

from tui_explorer.errors import ExplorerError, located, needs_extra
from tui_explorer.experiments.sweep import Runner

if TYPE_CHECKING:
    from distributed import Client

Result = TypeVar("Result")
CONNECT_SECONDS = 3
CURE = "Check the address, and that `dask scheduler` and a `dask worker` with tui-explorer are running."
# Each of these prints tracebacks of its own when a scheduler is lost.
LOGGERS = ("distributed", "distributed.client", "tornado.application", "asyncio", "concurrent.futures")

# Only the standard library's code is sent to ask this, so any release can answer.
installed_release = partial(version, "tui-explorer")


@contextmanager
def on_dask(address: str) -> Iterator[Runner]:
    """Dask gives the batches of a worker that dies to another."""
    with needs_extra("cluster"):
        from distributed import Client, KilledWorker

    for name in LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError):  # the last two are for TLS without a certificate
        raise ExplorerError("no Dask scheduler answers", CURE, address) from None
    with client, located(address):
        try:
            check = _release_check()
            check("the scheduler", client.run_on_scheduler(installed_release))
            client.wait_for_workers(1, timeout=2 * CONNECT_SECONDS)
            for worker, release in client.run(installed_release).items():
                check(f"the worker at {worker}", release)
            width = sum(client.nthreads().values())
            yield Runner(CheckedExecutor(client), width, is_alive=lambda: client.status == "running")
        except Exception as error:
            if client.status != "running" or isinstance(error, CancelledError):
                raise ExplorerError("the scheduler has stopped answering", CURE) from None
            if isinstance(error, OSError | KilledWorker | ImportError | RuntimeError):
                raise ExplorerError(f"the cluster cannot do the work ({error})", CURE) from None
            raise


def _release_check() -> Callable[[str, str], None]:
    """A nested function travels whole, so it also runs where another release is installed."""
    ours = installed_release()

    def check(who: str, theirs: str) -> None:
        if theirs != ours:
            problem = f"{who} has tui-explorer {theirs}, and this is {ours}"
            raise ExplorerError(problem, "Their numbers may differ: install the same release everywhere.")

    return check


class CheckedExecutor(Executor):
    """Each batch checks its worker's release, because workers may join at any time."""

    def __init__(self, client: "Client") -> None:
        self._executor: Executor = client.get_executor(pure=False)
        self._check = _release_check()

    def submit(self, job: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        check = self._check

        def checked_job() -> Result:
            check("a worker", installed_release())
            return job(*args, **kwargs)

        return self._executor.submit(checked_job)
