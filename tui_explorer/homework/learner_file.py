"""The file that `--learner` names, as one more algorithm."""

import ast
import ctypes
import re
import sys
import textwrap
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

from tui_explorer import files
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.algorithms.learner import Learner
from tui_explorer.algorithms.registry import register, rest
from tui_explorer.errors import ExplorerError
from tui_explorer.homework.faults import Fault, Source, watched
from tui_explorer.homework.sandbox import Sandbox
from tui_explorer.text import plain
from tui_explorer.training.loop import Shape
from tui_explorer.training.records import Course, Stretch
from tui_explorer.training.settings import Settings
from tui_explorer.world.model import Outcomes

MOST_BYTES, KEPT_LINES = 1_000_000, 200
SLICE_SECONDS = 0.02


def read_source(path: Path) -> Source:
    if path.suffix.lower() != ".py":
        raise ExplorerError(
            "this is not a Python file", "Make one with: tui-explorer learner new mine.py", str(path)
        )
    return Source(path.absolute(), textwrap.dedent(files.read_text(path, MOST_BYTES)))


def check(source: Source, algorithm: str | None = None, hear: Callable[[str], object] = len) -> list[Fault]:
    sandbox = Sandbox.take()
    try:
        faults: list[Fault] = sandbox.ask("check", source, algorithm, hear=hear)
    except Fault as fault:
        return [fault]
    sandbox.release()
    return faults


def praise(source: Source) -> str:
    """It tells what was checked, so that a misnamed `choose` does not pass unseen."""
    if re.search(r"^(def +)?choose\b", source.text, re.MULTILINE):
        return f"{source.path.name}: update and choose are right in every case."
    return f"{source.path.name}: update is right in every case. It has no function called choose, so ours is used."


@dataclass(eq=False)
class Draft:
    """One saved version of the file. It is training/run.py's Author."""

    source: Source
    typed_path: str
    compiles: bool
    is_apart: bool  # it runs in another process
    hear: Callable[[str], object]
    known_faults: list[Fault] | None = None  # until it has been checked

    @property
    def flags(self) -> dict[str, object]:
        return {"learner": self.typed_path} | ({"compile": True} if self.compiles else {})

    @property
    def step_cost(self) -> int:
        return 2 if self.compiles else 200

    @property
    def faults(self) -> list[Fault]:
        if self.known_faults is None:
            self.known_faults = check(self.source)
        return self.known_faults

    def loop(self, settings: Settings, shape: Shape) -> "OwnLoop":
        return (LoopApart if self.is_apart else LoopHere)(self, settings, shape)


class OwnLoop:
    def __init__(self, draft: Draft, settings: Settings, shape: Shape) -> None:
        self._draft, self._terms = draft, (settings.explorer.name, shape, settings.seed)
        self.slice = 16  # until its speed is known

    def __call__(self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch) -> float:
        before, started = int(learner.clock[0]["steps"]), time.perf_counter()
        seconds = self._train(world, learner, course, stretch, self._draft.compiles)
        steps, overhead = int(learner.clock[0]["steps"]) - before, time.perf_counter() - started - seconds
        wanted = min(max(SLICE_SECONDS, 10 * overhead), 0.25)  # a large table takes a while to send
        self.slice = max(min(int(steps * wanted / max(seconds, 1e-6)), 8 * self.slice), self.slice // 2, 1)
        return seconds

    def by_hand(self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch) -> float:
        """For a key, which must not wait for the compiler."""
        return self._train(world, learner, course, stretch, False)

    def _train(
        self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch, compiles: bool
    ) -> float:
        raise NotImplementedError


class LoopApart(OwnLoop):
    _sandbox: Sandbox | None = None
    _fault: Fault | None = None

    def _train(
        self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch, compiles: bool
    ) -> float:
        source, hear = self._draft.source, self._draft.hear
        if self._fault:
            raise Fault(*self._fault.args)
        try:
            if not self._sandbox:
                self._sandbox = Sandbox.take()
                self._release = weakref.finalize(self, self._sandbox.release)
                self._sandbox.ask("begin", source, world, *self._terms, hear=hear)
            sent = learner._replace(q=learner.q[:0])  # writable_q is the same table
            seconds, after, curve = self._sandbox.ask(
                "train", source, sent, course, stretch, compiles, hear=hear
            )
        except Fault as fault:
            self._fault = Fault(*fault.args)
            raise
        for name in ("writable_q", "visits", "clock", "last", "dice"):
            getattr(learner, name)[:] = getattr(after, name)
        course.curve[:] = curve
        clock = learner.clock[0]
        if clock["steps"] >= course.step_budget or clock["episodes"] >= course.episode_budget:
            self._sandbox = self._release()
        return float(seconds)


class LoopHere(OwnLoop):
    """In this process, where any debugger can reach it. Its prints go to stderr, so that stdout can be JSON."""

    def _train(
        self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch, compiles: bool
    ) -> float:
        from tui_explorer.homework.bench import Bench

        thread, stuck = ctypes.c_ulong(threading.get_ident()), list[Fault]()

        def interrupt(fault: Fault) -> None:
            stuck.append(fault)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))

        try:
            with redirect_stdout(sys.stderr), watched(self._draft.source, interrupt):
                if not hasattr(self, "_bench"):
                    self._bench = Bench(self._draft.source, *self._terms)
                return self._bench.train(world, learner, course, stretch, compiles)
        except Fault as fault:
            raise stuck[0] if stuck else fault from None


class LearnerFile:
    """From when it is made, the file's name is an algorithm of this process."""

    def __init__(
        self,
        path: Path,
        compiles: bool = False,
        is_apart: bool = True,
        hear: Callable[[str], object] | None = None,
    ) -> None:
        self._path, self._terms = path, (str(path), compiles, is_apart or compiles, hear or self._keep)
        self.name = plain(path.name.replace(",", "-"), 40)
        self._printed: deque[str] = deque([""], KEPT_LINES + 1)
        self.said, self._helpers = 0, list[Path]()  # the first counts characters
        self._adopt(read_source(path))

    def _saved_at(self) -> list[tuple[int, int]]:
        """The time and the size of the file, and of those beside it that it imports."""
        with files.reporting("read", self._path):
            found = [each.stat() for each in (self._path, *filter(Path.exists, self._helpers))]
        return [(status.st_mtime_ns, status.st_size) for status in found]

    def _adopt(self, source: Source) -> None:
        self.draft = Draft(source, *self._terms)
        imported = re.findall(r"^\s*(?:import|from) +(\w+)", source.text, re.MULTILINE)
        self._helpers = [source.path.with_name(f"{name[:100]}.py") for name in imported]
        self._stamp = self._saved_at()
        like = ALGORITHMS["sarsa" if _is_sarsa(source) else "q-learning"]
        register(like._replace(name=self.name, learn=rest, author=self.draft, place=0))

    def was_saved(self) -> bool:
        """Takes up the new text, if so. An editor may remove the file for a moment, or empty it."""
        try:
            stamp = self._saved_at()
        except ExplorerError:
            return False
        if stamp == self._stamp or not stamp[0][1]:
            return False
        self._stamp = stamp
        self._adopt(read_source(self._path))
        self._printed = deque([""], KEPT_LINES + 1)
        Sandbox.end_idle()
        return True

    def _keep(self, said: str) -> None:
        self.said += len(said)
        first, *others = said.split("\n")
        self._printed[-1] = (self._printed[-1] + first)[:1000]
        self._printed.extend(others)

    @property
    def printed(self) -> list[str]:
        return [plain(line, 300) for line in self._printed.copy() if line]


def _is_sarsa(source: Source) -> bool:
    """For its defaults and its formula. This reads the file, and does not run it."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return any(
            isinstance(node, ast.FunctionDef)
            and node.name == "update"
            and len(node.args.args) - len(node.args.defaults) == 9
            for node in ast.parse(source.text).body
        )
    return False
