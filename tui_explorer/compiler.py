"""Numba, set up once. Set NUMBA_DISABLE_JIT=1 to step through the same code in a debugger.

Numba is slow to import, so that waits until something is compiled.
"""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates memory, so reference counting (_nrt) would be pure cost.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_waiting: list[Callable[..., Any]] = []
_registering = threading.Lock()


def inlined(function: Function) -> Function:
    """It stays plain Python, and compiled code may call it too."""
    _waiting.append(function)
    return function


def compiled(function: Function, sources: Iterable[Path] | None = ()) -> Function:
    """The code is kept on disk until its own file or one of `sources` changes. With None it is not kept."""
    import numba.extending

    with _registering:
        while _waiting:
            numba.extending.register_jitable(forceinline=True, **OPTIONS)(_waiting.pop())
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    if sources is not None:
        with suppress(RuntimeError):  # no folder is writable, so compile on every start
            dispatcher._cache = _cache(function, sources)  # as cache=True does, with Numba's own class
    return cast(Function, dispatcher)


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
