"""The app's side of child.py. It guards against accidents: the code has all the rights of whoever named it."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, ClassVar

from tui_explorer.homework.faults import PATIENCE, Fault, Source, never_returns

SILENCE, STARTING = 3 * PATIENCE, 60.0  # seconds
MOST_IDLE = 4


class Sandbox:
    _idle: ClassVar[list["Sandbox"]] = []

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-B", "-m", "tui_explorer.homework.child"]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._replies: SimpleQueue[tuple[str, Any, str]] = SimpleQueue()
        self._patience = STARTING
        threading.Thread(target=self._listen, daemon=True, name="sandbox").start()

    @classmethod
    def take(cls) -> "Sandbox":
        with suppress(IndexError):
            while (sandbox := cls._idle.pop())._process.poll() is not None:
                pass
            return sandbox
        return cls()

    @classmethod
    def end_idle(cls) -> None:
        """They may have imported other files of the student's, which have changed since."""
        with suppress(IndexError):
            while True:
                cls._idle.pop()._process.kill()

    def release(self) -> None:
        if len(self._idle) < MOST_IDLE:
            self._idle.append(self)
        else:
            self._process.kill()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._process:
            while True:
                self._replies.put(pickle.load(self._process.stdout))
        self._replies.put(("ended", None, ""))

    def ask(self, name: str, source: Source, *arguments: object, hear: Callable[[str], object]) -> Any:
        """Call one of Child's methods. `hear` is given what it prints."""
        assert self._process.stdin
        try:
            with suppress(OSError, ValueError):  # it has ended, as the reply will tell
                pickle.dump((name, source, arguments), self._process.stdin, pickle.HIGHEST_PROTOCOL)
                self._process.stdin.flush()
            while True:
                kind, value, said = self._replies.get(timeout=self._patience)
                self._patience = SILENCE
                if said:
                    hear(said)
                if kind == "done":
                    return value
                if kind != "alive":
                    problem = f"it made Python stop, with status {self._process.poll()}"
                    cure = "Look for an exit, a place outside the table, or memory that grows without end."
                    raise value or Fault(problem, cure, source.place(), "crash")
        except BaseException as error:  # noqa: BLE001  (Ctrl+C too: it must not be left running)
            self._process.kill()
            self._process.wait()
            raise never_returns(source) if isinstance(error, Empty) else error from None
