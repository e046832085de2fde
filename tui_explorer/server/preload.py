"""Imported once by the fork server, so that students share this memory and start at once."""

import gc
import pkgutil
from contextlib import suppress
from importlib import import_module

import tui_explorer
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.missions.catalogue import campaign
from tui_explorer.ui import screens

gc.disable()
for name in (
    "server.seat",
    "ui.terminal",
    "play.campaign",
    "ui.screens.missions.contest",
    "ui.screens.missions.listing",
    *[f"ui.screens.{each.name}" for each in pkgutil.iter_modules(screens.__path__)],
):
    import_module(f"tui_explorer.{name}")
with suppress(tui_explorer.ExplorerError):  # the ml extra is optional
    import_module("tui_explorer.ui.screens.examples.menu")
for algorithm in ALGORITHMS:  # loads all of the compiled code
    tui_explorer.train("textbook", algorithm=algorithm, steps=100)
tui_explorer.solve("textbook")
campaign()
gc.freeze()
