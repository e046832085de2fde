"""Driving the app without a terminal."""

import asyncio
import threading
from contextlib import asynccontextmanager

from tui_explorer import load_level
from tui_explorer.play.session import Session
from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.screens.start import LANDMARKS
from tui_explorer.ui.textual_internals import screen_text


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def session(self):
        return self.app.session

    @property
    def text(self):
        return screen_text(self.app)

    async def press(self, keys):
        """Press keys named with spaces between, letting background work finish after each."""
        for key in keys.split():
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)

    async def settle(self):
        """Wait for every job, even a cancelled one. Training is left to run."""
        while (threads := [each for each in threading.enumerate() if each.name == "job"]) or self.app.workers:
            await asyncio.gather(*[asyncio.to_thread(thread.join) for thread in threads])
            await self.pilot.pause()

    async def finish_training(self):
        for worker in self.session.workers.all:
            worker.set_speed(float("inf"))
            await asyncio.to_thread(worker.wait)
        self.app.pages()[-1].redraw()
        await self.pilot.pause()


@asynccontextmanager
async def running(player, level, size=(80, 24), seed=1, first_page=PlayScreen, **options):
    session = Session(player, load_level(level) if isinstance(level, str) else level, seed)
    session.resume()
    app = ExplorerApp(session, first_page, landmarks=LANDMARKS, **options)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        driver = Driver(pilot)
        await driver.settle()
        yield driver
        app.put_away()
