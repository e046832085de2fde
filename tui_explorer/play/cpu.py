"""Sharing a few cores fairly among the background work of many processes."""

import os
import struct
import sys
import threading
import time
from pathlib import Path

BOOKED_UNTIL = struct.Struct("d")


def yield_to_keys() -> None:
    """Lower this thread's priority. Only Linux has one for each thread."""
    if sys.platform == "linux":
        os.nice(10)


class CpuShare:
    """Work books the time that it has just used in a shared file, and waits until its booking is over.

    Nobody holds anything while working, so a process that is killed blocks no other.
    """

    def __init__(self, ledger: Path | None = None, cores: float = 1.0) -> None:
        self._ledger, self._cores = ledger, cores
        self._thread = threading.local()

    def rest(self) -> None:
        """Call between slices of work. Without a ledger it returns at once."""
        if self._ledger is None:
            return
        import fcntl  # only the server has a ledger, and only Unix has a server

        used = time.thread_time() - getattr(self._thread, "paid", 0.0)
        with self._ledger.open("r+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            (booked,), now = (
                BOOKED_UNTIL.unpack(file.read().ljust(BOOKED_UNTIL.size, b"\0")),
                time.monotonic(),
            )
            booked = max(booked, now - used) + used / self._cores
            os.pwrite(file.fileno(), BOOKED_UNTIL.pack(booked), 0)
        time.sleep(max(0.0, booked - now))
        self._thread.paid = time.thread_time()
