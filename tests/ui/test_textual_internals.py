"""Each private part of Textual that we use. After an upgrade, a failure here names the one that moved."""

import asyncio
import re
from pathlib import Path

import pytest
from rich.segment import Segment
from textual.app import App
from textual.strip import Strip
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


def test_xterm_parser():
    assert [key.key for key in internals.KeyParser().feed("a\x1b[A")] == ["a", "up"]


async def test_app_notifications():
    async with (app := Hello()).run_test() as pilot:
        assert not internals.has_toasts(app)
        app.notify("news")
        await pilot.pause()
        assert internals.has_toasts(app)


async def test_widget_styles_cache():
    async with (app := Hello()).run_test(size=(5, 1)):
        internals.screen_text(app)
        (widget := app.query_one(Static)).render_line = lambda y: Strip([Segment("later")])
        assert internals.screen_text(app) == "hello"
        internals.forget_lines(widget)
        assert internals.screen_text(app) == "later"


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
