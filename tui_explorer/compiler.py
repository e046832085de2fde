"""Numba, set up once. Set NUMBA_DISABLE_JIT=1 to step through the same code in a debugger.

Numba is slow to import and slower to compile, so small jobs run the same functions as plain Python.
"""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates memory, so reference counting (_nrt) would be pure cost.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

LOADING_SECONDS = 0.4  # about what it takes to import Numba and load code that it has kept
RELOADING_SECONDS = 0.03  # for more such code, once Numba is there
BRIEF_SECONDS = 0.1

_waiting: list[Callable[..., Any]] = []
_registering = threading.Lock()


def inlined(function: Function) -> Function:
    """It stays plain Python, and compiled code may call it too."""
    _waiting.append(function)
    return function


class Kernel:
    """A function that is compiled once the process has had more work than loading the compiler is worth.

    The code is kept on disk until its own file or one of `sources` changes. With None it is not kept.
    """

    allowance: ClassVar[float] = LOADING_SECONDS  # of plain Python, for all kernels together
    _compiling: ClassVar[set["Kernel"]] = set()

    def __init__(self, function: Callable[..., Any], sources: Iterable[Path] | None = ()) -> None:
        self.plain, self._sources, self.is_ready = function, sources, False

    @cached_property
    def _dispatcher(self) -> Any:
        return _jitted(self.plain, self._sources)

    def stays_plain(self, seconds: float, in_all: float = 0.0) -> bool:
        """For work that takes `seconds` as plain Python, and may be part of a job that takes `in_all`."""
        if self.is_ready:
            return False
        if Kernel._compiling:  # it would have to wait its turn
            return seconds <= BRIEF_SECONDS
        if seconds > BRIEF_SECONDS or max(seconds, in_all) >= Kernel.allowance:  # much more will follow
            return False
        Kernel.allowance -= seconds
        return True

    def compiled(self, *arguments: Any) -> Callable[..., Any]:
        """The fast function, for arguments of these types."""
        if not self.is_ready:
            import numba

            if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
                self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
            self.is_ready, Kernel.allowance = True, min(Kernel.allowance, RELOADING_SECONDS)
        fast: Callable[..., Any] = self._dispatcher
        return fast

    def compile_ahead(self, *arguments: Any) -> None:
        """On a thread of its own. Meanwhile brief work stays plain."""

        def work() -> None:
            with suppress(Exception):  # whoever needs it next will meet the same error
                self.compiled(*arguments)
            Kernel._compiling.discard(self)

        if not self.is_ready and self not in Kernel._compiling:
            Kernel._compiling.add(self)
            threading.Thread(target=work, daemon=True, name="compiler").start()

    def __call__(self, seconds: float, *arguments: Any) -> Any:
        if self.stays_plain(seconds):
            return self.plain(*map(_viewed, arguments))
        return self.compiled(*arguments)(*arguments)


def compile_everything() -> None:
    """From now on no work is too small for the compiler."""
    Kernel.allowance = 0.0


def _viewed(argument: Any) -> Any:
    """Plain Python reads a memoryview several times as fast as an array."""
    if isinstance(argument, tuple):
        return type(argument)(*map(_viewed, argument))
    return argument.data if getattr(argument, "ndim", 0) == 1 else argument


def _jitted(function: Callable[..., Any], sources: Iterable[Path] | None) -> Any:
    import numba.extending

    with _registering:
        while _waiting:
            numba.extending.register_jitable(forceinline=True, **OPTIONS)(_waiting.pop())
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    if sources is not None:
        with suppress(RuntimeError):  # no folder is writable, so compile on every start
            dispatcher._cache = _cache(function, sources)  # as cache=True does, with Numba's own class
    return dispatcher


def _cache(function: Callable[..., Any], sources: Iterable[Path]) -> object:
    numba_cache: Any = import_module("numba.core.caching").FunctionCache
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()

    class Cache(numba_cache):  # type: ignore[misc]
        def _index_key(self, sig: object, codegen: Any) -> object:
            """Numba's own key does not notice edits to the files that are inlined."""
            return sig, codegen.magic_tuple(), digest

        def save_overload(self, sig: object, data: object) -> None:
            try:
                super().save_overload(sig, data)
            except OSError:  # on a full disk the code runs all the same
                with suppress(OSError):
                    self.flush()  # the index is written first, and may now name older code

    return Cache(function)
