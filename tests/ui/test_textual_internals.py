"""Each private part of Textual that we use. After an upgrade, a failure here names the one that moved."""

import asyncio
import inspect
import re
from pathlib import Path

import pytest
from textual.app import App
from textual.drivers import linux_driver
from textual.widgets import Static

from tui_explorer.ui import textual_internals as internals


class Hello(App):
    def compose(self):
        yield Static("hello")


async def test_app_driver_and_driver_app():
    async with (app := Hello()).run_test():
        assert internals.app_of(internals.driver_of(app)) is app


async def test_app_loop():
    async with (app := Hello()).run_test():
        internals.call_from_signal(app, (called := asyncio.Event()).set)
        await asyncio.sleep(0)
        assert called.is_set()


async def test_screen_compositor():
    async with (app := Hello()).run_test(size=(5, 1)):
        assert internals.screen_text(app) == "hello"


def test_linux_driver_getincrementaldecoder():
    assert 'getincrementaldecoder("utf-8")()' in inspect.getsource(linux_driver.LinuxDriver)


@pytest.mark.parametrize("in_worker", [False, True])
async def test_app_print_error_renderables_and_app_exception(in_worker):
    class Crashing(internals.RaisesCrashes):
        async def crash(self):
            raise ZeroDivisionError

        def on_mount(self):
            (self.run_worker if in_worker else self.call_later)(self.crash)

    with pytest.raises(ZeroDivisionError):
        await Crashing().run_async(headless=True)


def test_no_other_file_uses_them():
    private = re.compile(r"\._(driver|app|loop|compositor|exception)\b|textual[.\w]*\._")
    package = Path(internals.__file__).parents[1]
    paths = [*package.glob("ui/**/*.py"), package / "server/seat.py", *Path(__file__).parent.glob("*.py")]
    assert [path.name for path in paths if private.search(path.read_text("utf-8"))] == [
        "textual_internals.py"
    ]
