"""The solver's work that a player is waiting for, and may stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Cancelled


class Solving:
    def __init__(self, solver: Solver, changed: Callable[[], None]) -> None:
        self._solver, self._changed = solver, changed
        self._shares: dict[object, float] = {}  # of the jobs that have proved slow
        self._stops = 0

    @property
    def share(self) -> float | None:
        """How far the slowest job has got, if there is one."""
        return min(self._shares.copy().values(), default=None)

    def stop(self) -> None:
        """Stop the jobs that are under way. Later ones run as usual."""
        self._stops += 1

    @contextmanager
    def job(self) -> Iterator[Solver]:
        job, stops = object(), self._stops

        def progress(share: float) -> None:
            if self._stops != stops:
                raise Cancelled
            self._shares[job] = share
            self._changed()
            self._solver.progress(share)

        try:
            yield self._solver.reporting_to(progress)
        finally:
            self._shares.pop(job, None)
