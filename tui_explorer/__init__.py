"""Intelligent Explorer. The Python API is in `api`, and is imported on first use to keep the game's start quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tui_explorer.api import (
        ExplorerError,
        evaluate,
        load_agent,
        load_level,
        review,
        save_agent,
        solve,
        sweep,
        train,
    )

__all__ = [
    "ExplorerError",
    "evaluate",
    "load_agent",
    "load_level",
    "review",
    "save_agent",
    "solve",
    "sweep",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tui_explorer' has no attribute '{name}'")
    return getattr(import_module("tui_explorer.api"), name)
