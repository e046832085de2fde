"""What is wrong with a student's file, told at the student's own line."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from tui_explorer.errors import ExplorerError
from tui_explorer.text import plain

PATIENCE = 2.0  # seconds for one call
MOST_FRAMES = 4
CURES = {
    NameError: "Check its spelling, and that it is imported or set first.",
    IndexError: "q has a row for each state and q.shape[1] columns, numbered from 0.",
    EOFError: "Nothing can be typed in here. Use print to look at values.",
}


class Source(NamedTuple):
    """The file as it was when it was saved."""

    path: Path
    text: str

    def place(self, line: int | None = None) -> str:
        return f"{self.path.name}, line {line}" if line else self.path.name

    def line(self, number: int) -> str:
        return plain("".join(self.text.split("\n")[number - 1 : number]))

    def has(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename == str(self.path)


class Fault(ExplorerError):
    def __init__(self, problem: str, cure: str = "", place: str = "", kind: str = "", *details: str) -> None:
        super().__init__(problem, cure, place)
        self.args, self.kind, self.details = (problem, cure, place, kind, *details), kind, details

    def with_details(self, *more: str) -> "Fault":
        return Fault(*self.args, *more)

    @property
    def message(self) -> str:
        return "\n".join([self.sentence, *self.details])


def fault_from(error: BaseException, source: Source) -> Fault:
    if isinstance(error, Fault):
        return error
    if isinstance(error, SyntaxError) and error.filename == str(source.path):
        quoted = [f"    {source.line(error.lineno)}"] if error.lineno else []
        cure = "The cause may be on the line before."
        return Fault(
            f"{type(error).__name__}: {error.msg}", cure, source.place(error.lineno), "syntax", *quoted
        )
    said = plain(traceback.format_exception_only(error)[-1], 300).rstrip(".")
    return _at(traceback.walk_tb(error.__traceback__), source, said, CURES.get(type(error), ""), "crash")


def never_returns(source: Source, frames: Iterable[tuple[FrameType, int]] = ()) -> Fault:
    problem = f"it was still running after {PATIENCE:g} seconds, and may never return"
    return _at(frames, source, problem, "Look for a loop that cannot end.", "never-returns")


def _at(frames: Iterable[tuple[FrameType, int]], source: Source, problem: str, cure: str, kind: str) -> Fault:
    own = [(frame.f_code.co_name, line) for frame, line in frames if source.has(frame)][-MOST_FRAMES:]
    trace = [text for name, line in own for text in (f"  line {line}, in {name}", f"    {source.line(line)}")]
    return Fault(problem, cure, source.place(own[-1][1] if own else None), kind, *trace)


@contextmanager
def watched(source: Source, stuck: Callable[[Fault], object]) -> Iterator[None]:
    """`stuck` hears, on another thread, if one call into the file lasts too long. An import or a debugger may."""
    thread, over = threading.get_ident(), threading.Event()

    def watch() -> None:
        call, since = None, 0.0
        while not over.wait(PATIENCE / 10):
            stack = [*traceback.walk_stack(sys._current_frames()[thread])][::-1]
            outermost = next((frame for frame, _ in stack if source.has(frame)), None)
            may_wait = "pydevd" in sys.modules or any(
                frame.f_trace or "importlib" in frame.f_code.co_filename for frame, _ in stack
            )
            if outermost is None or outermost is not call or may_wait:
                call, since = outermost, time.monotonic()
            elif time.monotonic() > since + PATIENCE:
                stuck(never_returns(source, stack))
                since = time.monotonic()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
