"""Writing to disk in order, off the screen's thread."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from tui_explorer.errors import ExplorerError

Write = Callable[[], object]
COMMIT_PATIENCE = 0.5  # seconds that a screen waits for a write


class WriteQueue:
    """A write that the disk refuses is reported once and tried again with the next, so making room loses nothing."""

    def __init__(self, cure: str = "") -> None:
        """`cure` is for someone who cannot mend the disk themselves."""
        self._cure = cure
        self.on_problem: Callable[[str], None] = lambda message: None
        self.problem = ""
        self._is_stuck = False
        self._waiting: deque[Write] = deque()
        self._thread = ThreadPoolExecutor(1, "writes")

    def submit(self, write: Write, patience: float = 0.0) -> None:
        """Waits up to `patience` seconds for the write to be on the disk."""
        self._waiting.append(write)
        self.flush(patience)

    def flush(self, patience: float | None = None) -> None:
        done, _ = wait([self._thread.submit(self._write_all)], patience)
        for future in done:
            future.result()

    def report(self, error: ExplorerError) -> None:
        if self.problem != str(error):
            self.problem = str(error)
            self.on_problem(self.problem)

    def _write_all(self) -> None:
        try:
            while self._waiting:
                self._write(self._waiting[0])
                self._waiting.popleft()
        except ExplorerError as error:
            self._is_stuck = True
            self.report(
                ExplorerError(f"Your work is not saved: {error.problem}", self._cure) if self._cure else error
            )
        else:
            if self._is_stuck:
                self._is_stuck, self.problem = False, ""

    def _write(self, write: Write) -> None:
        try:
            write()
        except ExplorerError:
            raise
        except Exception as error:  # noqa: BLE001  (it would fail again, and hold up all later writes)
            self.report(
                ExplorerError(f"one save failed ({error!r})", "Later ones go on. Please report this.")
            )
