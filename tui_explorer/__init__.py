"""Intelligent Explorer. The API is imported on first use, to keep the game's start quick."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tui_explorer.errors import ExplorerError

if TYPE_CHECKING:
    from tui_explorer.api import evaluate, load_agent, review, solve, sweep, train, what_if
    from tui_explorer.storage.agents import save_agent
    from tui_explorer.storage.catalogue import load_level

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
    "what_if",
]
logging.getLogger(__name__).addHandler(logging.NullHandler())  # or it would print over the game
HOMES = {"save_agent": "storage.agents", "load_level": "storage.catalogue"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tui_explorer' has no attribute '{name}'")
    return getattr(import_module(f"tui_explorer.{HOMES.get(name, 'api')}"), name)
