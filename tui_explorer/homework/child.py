"""The process in which a student's code runs, so that nothing it does can harm the app. See sandbox.py."""

import io
import os
import pickle
import sys
import threading
import time
from typing import Any, NoReturn

from tui_explorer.homework.faults import Fault, Source, watched

BEAT_SECONDS = 0.1
MOST_SAID = 20_000  # characters in one beat


class Child(io.TextIOBase):
    """It is also the student's stdout."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for descriptor in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self._said: list[str] = []
        self._sending, self._is_beating = threading.Lock(), threading.Event()

    def write(self, text: str) -> int:
        self._said.append(text)
        return len(text)

    def _send(self, kind: str, value: object = None) -> None:
        with self._sending:
            said, self._said = self._said, []
            try:
                pickle.dump((kind, value, "".join(said)[-MOST_SAID:]), self._replies)
                self._replies.flush()
            except OSError:
                os._exit(0)  # the app has gone

    def _beat(self) -> None:
        """Compiled code that hangs shows no line, so it is known by its silence."""
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(BEAT_SECONDS)
            if self._is_beating.is_set():
                self._send("alive")
        os._exit(0)

    def _give_up(self, fault: Fault) -> NoReturn:
        self._send("failed", fault)
        os._exit(0)

    def serve(self) -> None:
        sys.stdout = sys.stderr = self
        sys.breakpointhook = self._no_debugger
        threading.Thread(target=self._beat, daemon=True).start()
        while self._requests.peek(1):
            name, self._source, arguments = pickle.load(self._requests)
            self._is_beating.set()
            try:
                with watched(self._source, self._give_up):
                    result = getattr(self, name)(self._source, *arguments)
            except Fault as fault:
                self._give_up(fault)
            self._is_beating.clear()
            self._send("done", result)

    def _no_debugger(self, *_: object) -> None:
        cure = f"Take it out, or debug with: tui-explorer train cliff --learner {self._source.path.name}"
        raise Fault(
            "a breakpoint has no terminal here", cure, self._source.place(sys._getframe(1).f_lineno), "crash"
        )

    def check(self, source: Source, algorithm: str | None) -> list[Fault]:
        from tui_explorer.homework.checker import faults_in

        return faults_in(source, algorithm)

    def begin(self, source: Source, world: Any, *arguments: Any) -> None:
        from tui_explorer.homework.bench import Bench

        self._bench, self._world = Bench(source, *arguments), world

    def train(self, source: Source, learner: Any, course: Any, stretch: Any, compiles: bool) -> object:
        if compiles:
            self._bench.train(self._world, learner, course, stretch._replace(until_step=0), compiles)
            self._is_beating.clear()  # now that it is compiled
        return self._bench.train(self._world, learner, course, stretch, compiles), learner, course.curve


if __name__ == "__main__":
    Child().serve()
    os._exit(0)  # the student's code may have left threads behind
