"""One budget for the work of a whole class: keys first, then jobs that someone awaits, then the rest."""

import os
import sys
import threading
import time
from typing import Any, NamedTuple

AWAITED, EVERYTHING = 0, 1  # the first is keys and awaited jobs
SHORTEST_TURN = 0.005  # seconds of work; a thread that has had less goes straight on
LONGEST_DEBT = 1.0  # that keys and awaited jobs can run up, so that a rush is soon forgotten
BUSY = 0.1  # a wait from which there is no time for effects


class Budget(NamedTuple):
    booked_until: Any  # a time for AWAITED and one for EVERYTHING, in memory that the processes share
    cores: float


class CpuShare:
    """A thread books the time that it has just used, and waits until its booking is over.

    Keys are booked too, but never wait. Nothing is locked: a race loses one booking, and a process that is
    killed blocks no other. Without a budget, as on a machine of one's own, nothing ever waits.
    """

    def __init__(self, budget: Budget | None = None) -> None:
        self._budget, self._thread, self._turn = budget, threading.local(), threading.Lock()

    def yield_to_keys(self) -> None:
        """Lower this thread's priority, which only Linux can. On a busy server it would stall with the GIL held."""
        if sys.platform == "linux" and self._budget is None:
            os.nice(10)

    def charge(self) -> None:
        """Book without waiting: after a key, and at the end of a job."""
        self._book(AWAITED)

    def rest(self) -> None:
        """Call between slices of work that someone is waiting for. It queues only behind more of the same."""
        if self._has_had_a_turn():
            time.sleep(self._book(AWAITED))

    def rest_behind_all(self) -> None:
        """Call between slices of training. One student's workers share one place in the queue."""
        if self._has_had_a_turn():
            with self._turn:
                time.sleep(self._book(EVERYTHING))

    @property
    def backlog(self) -> float:
        """The seconds that training would have to wait now."""
        return max(self._budget.booked_until[EVERYTHING] - time.monotonic(), 0.0) if self._budget else 0.0

    def _unpaid(self) -> float:
        return time.thread_time() - getattr(self._thread, "paid", 0.0)

    def _has_had_a_turn(self) -> bool:
        return self._budget is not None and self._unpaid() >= SHORTEST_TURN

    def _book(self, queue: int) -> float:
        """Returns the seconds until the booking is over."""
        if self._budget is None:
            return 0.0
        used, booked_until = self._unpaid(), self._budget.booked_until
        self._thread.paid = getattr(self._thread, "paid", 0.0) + used
        cost, now = used / self._budget.cores, time.monotonic()
        if queue == AWAITED:
            cost = min(cost, max(now + LONGEST_DEBT - booked_until[AWAITED], 0.0))
        for each in {queue, EVERYTHING}:
            booked_until[each] = max(booked_until[each], now - used) + cost
        return float(max(booked_until[queue] - now, 0.0))
