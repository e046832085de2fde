"""Numba, set up once. Set NUMBA_DISABLE_JIT=1 to step through the same code in a debugger.

Numba's cache watches only a function's own file, so compiled functions call only their file's others.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates memory, so reference counting (_nrt) would be pure cost.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED: dict[str, Any] = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True}


class BestEffortCache(FunctionCache):
    """On a full disk the code runs all the same, and is compiled again at the next start."""

    def save_overload(self, sig: object, data: object) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except OSError:
            with suppress(OSError):
                # The index is written first, and may now name an older release's code.
                self.flush()  # type: ignore[no-untyped-call]


def compiled(function: Function) -> Function:
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable, so compile on every start
        # This is what cache=True does, with Numba's own class.
        dispatcher._cache = BestEffortCache(function)  # type: ignore[no-untyped-call]
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """For helpers that only compiled functions call."""
    return cast(Function, numba.njit(**INLINED)(function))
