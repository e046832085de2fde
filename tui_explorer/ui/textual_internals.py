"""Every use of a private part of Textual. tests/ui/test_textual_internals.py names one that an upgrade moves."""

from collections.abc import Callable
from typing import Any

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.widget import Widget
from textual.worker import WorkerFailed

KeyParser = XTermParser


def driver_of(app: App[None]) -> Driver | None:
    return app._driver


def app_of(driver: Driver) -> App[Any]:
    return driver._app


def call_from_signal(app: App[None], callback: Callable[[], None]) -> None:
    """A message from the app's own thread would not wake its loop."""
    if app._loop and not app._loop.is_closed():
        app._loop.call_soon_threadsafe(callback)


def has_toasts(app: App[None]) -> bool:
    return bool(app._notifications)


def forget_lines(widget: Widget) -> None:
    """Textual will ask for them afresh when it next paints, but this does not make it paint."""
    widget._styles_cache.clear()


def screen_text(app: App[None]) -> str:
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def screen_lines(app: App[None]) -> list[list[tuple[str, str]]]:
    """Each row as runs of text with their styles."""
    rows = app.screen._compositor.render_strips()
    return [[(text, "" if not style else str(style)) for text, style, _ in row.simplify()] for row in rows]


class RaisesCrashes(App[None]):
    """`run` raises what crashed the app, and prints nothing of it."""

    def _print_error_renderables(self) -> None:
        if crash := self._exception:
            raise crash.error if isinstance(crash, WorkerFailed) else crash
