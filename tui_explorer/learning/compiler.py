"""Numba, set up once. Set NUMBA_DISABLE_JIT=1 to step through the same code in a debugger.

Numba's cache watches only a function's own file, so compiled functions call only their file's others.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing compiled allocates memory, so reference counting (_nrt) would be pure cost.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED: dict[str, Any] = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True}


def compiled(function: Function) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # no folder is writable, so compile on every start
        return cast(Function, numba.njit(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For helpers that only compiled functions call."""
    return cast(Function, numba.njit(**INLINED)(function))
