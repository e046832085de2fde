"""What the fork server does once, so that students share the memory and need not each do it."""

import asyncio
import gc
import pkgutil
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import tui_explorer
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.compiler import compile_everything
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.missions.catalogue import campaign
from tui_explorer.play.coursework import open_labs
from tui_explorer.play.player import Player
from tui_explorer.play.session import Session
from tui_explorer.progress import ignore
from tui_explorer.server.seat import HostedApp
from tui_explorer.storage.home import Home
from tui_explorer.ui import screens
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.screens.start import LANDMARKS
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel


def everything() -> None:
    gc.disable()
    for name in (
        "screens.missions.contest",
        "screens.missions.listing",
        *[f"screens.{each.name}" for each in pkgutil.iter_modules(screens.__path__)],
    ):
        import_module(f"tui_explorer.ui.{name}")
    with suppress(ExplorerError):  # the ml extra is optional
        import_module("tui_explorer.ui.screens.examples.menu")
    _compile()
    for mission in campaign():
        mission.attempt(0).prepare(ignore)
    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        asyncio.run(_rehearse(Player(Home.at(Path(folder)))))
    gc.collect()
    gc.freeze()


def _compile() -> None:
    compile_everything()
    for level in ("cliff", "textbook", "ghost-alley", "nim"):  # one of each Shape
        for algorithm in list(ALGORITHMS)[:5]:  # the rest are seldom used, and would double the first start
            tui_explorer.train(level, algorithm=algorithm, steps=100)
    tui_explorer.solve(
        GridLevel("lake", generate("lake", 100, seed=0))
    )  # the solver's ways with large levels


async def _rehearse(player: Player) -> None:
    """A short game with no terminal fills Textual's caches, and lets Python tune the code that it runs."""
    app = HostedApp(session := Session(player, player.last_level(), 1), PlayScreen, False, LANDMARKS)
    async with app.run_test() as pilot:
        await pilot.press(*"llsllwllft")
        await asyncio.to_thread(session.workers.all[0].wait)
        await pilot.press(*"rwsws")
        app.put_away()


def levels_of(classroom: Classroom) -> None:
    with suppress(ExplorerError):  # the student's own thread will meet it too, and report it
        for lab_level in [each for lab in open_labs(classroom) for each in lab.levels]:
            _ = lab_level.solver().par, lab_level.level().fingerprint
