"""The app: one player, one session at a time, and the background work for both."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from tui_explorer.errors import ExplorerError
from tui_explorer.play.player import Player
from tui_explorer.play.session import COMMIT_PATIENCE, Session
from tui_explorer.progress import Cancelled
from tui_explorer.ui.filters import AsciiOnly, Colourless
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.themes import DARK, SIXTEEN, THEMES, Ink
from tui_explorer.world.level import Level

Result = TypeVar("Result")
BYTES_PER_SECOND = 14_000  # what a run may spend on redrawing itself


class ExplorerApp(App[None]):
    TITLE = "Intelligent Explorer"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = (
        False  # Textual's can crash on keys typed ahead, and has a command that writes a file
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", priority=True)]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (64, "-usual"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (19, "-middling"), (34, "-tall")]

    def __init__(
        self, session: Session, ascii_only: bool = False, first_page: Callable[[], Page] = PlayScreen
    ) -> None:
        if not os.environ.get("NO_COLOR"):  # Textual would take an empty one as set
            os.environ.pop("NO_COLOR", None)
        super().__init__()
        self.session, self._first_page = session, first_page
        self.jobs: set[threading.Thread] = set()
        self.is_leaving = False
        self.animation_level = "none"
        self.ascii = AsciiOnly(enabled=ascii_only or self.player.preferences.ascii)
        self._last_filters = (self.ascii, Colourless(enabled=self.no_color))
        self._ink_of = cache(lambda name: Ink(self.available_themes[name]))
        self._redraw_is_due, self._last_redraw = False, (0.0, 0)
        for theme in THEMES:
            self.register_theme(theme)
        for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
            self.unregister_theme(name)  # its colours are the terminal's own, and cannot be blended
        usual = SIXTEEN if self.console.color_system == "standard" else DARK
        chosen = self.player.preferences.theme
        self.theme = chosen if chosen in self.available_themes else usual.name

    @property
    def player(self) -> Player:
        return self.session.player

    @property
    def ink(self) -> Ink:
        return self._ink_of(self.theme)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[each for each in self._last_filters if each.enabled]]

    def on_mount(self) -> None:
        self.player.keeper.on_problem = self.complain
        self.player.on_task_done = self._congratulate
        if self.player.keeper.problem:
            self.complain(self.player.keeper.problem)
        self.watch(self, "theme", lambda theme: self.player.prefer(theme=theme), init=False)
        self.push_screen(self._first_page())
        self.call_after_refresh(self._begin)

    def on_resize(self) -> None:
        """The terminal may have moved or cut what it showed, and frames for the old size may be on their way."""
        if frames := getattr(self._driver, "frames", None):
            frames.forget()
            self.set_timer(0.1, lambda: (frames.forget(), self.screen.refresh()))

    def open_level(self, level: Level) -> None:
        if self.session.is_on(level):  # its workers train on
            if self.session.game.over:
                self.session.restart()
        else:
            self.session.close()
            self.player.keeper.flush(COMMIT_PATIENCE)  # the game just put away may be the one to resume
            self.session = Session(self.player, level, self.session.seed)
            self.session.resume()
        self._begin()

    def _begin(self) -> None:
        self.session.changed = self.request_redraw
        if self.session.par is None and self.session.solving.share is None:
            self.in_background(self.session.warm_up)
        for page in self.pages():
            page.attempt(page.session_opened)

    def in_background(
        self, work: Callable[[], Result], then: Callable[[Result], object] = lambda result: None
    ) -> None:
        """Do `work` on a thread that cannot hold up the exit, and hand its result to `then` on this one."""

        def finish(outcome: Callable[[], object]) -> None:
            self.jobs.discard(thread)
            try:
                outcome()
            except ExplorerError as error:
                self.complain(error.sentence)
                for page in self.pages():
                    page.message = ""  # it may say that this work is under way
            except Cancelled:
                pass
            self._redraw()

        def run() -> None:
            try:
                self.call_later(finish, partial(then, work()))
            except Exception as error:  # noqa: BLE001  (raised again on the app's thread)
                self.call_later(finish, partial(_raise, error))

        self.jobs.add(thread := threading.Thread(target=run, daemon=True))
        thread.start()

    def request_redraw(self) -> None:
        """Safe from any thread. Requests merge, and wait longer after a frame that was costly to send."""
        if not self._redraw_is_due:
            self._redraw_is_due = True
            self.call_later(self._schedule_redraw)

    def _schedule_redraw(self) -> None:
        when, written = self._last_redraw
        rest = max(self.player.limits.frame_seconds, min((self._written() - written) / BYTES_PER_SECOND, 2))
        if (wait := when + rest - time.monotonic()) > 0:
            self.set_timer(wait, self._schedule_redraw)  # and look again: the frame may still be going out
        else:
            self._redraw()

    def _redraw(self) -> None:
        self._redraw_is_due, self._last_redraw = False, (time.monotonic(), self._written())
        if pages := self.pages():
            pages[-1].redraw()

    def _written(self) -> int:
        return getattr(self._driver, "bytes_written", 0)

    def pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    def complain(self, problem: object) -> None:
        self.notify(str(problem), severity="error", timeout=12, markup=False)

    def _congratulate(self, wording: str) -> None:
        self.notify(f"✓ Done: {wording} Press c for your tasks.", markup=False)
        self.request_redraw()

    def action_interrupt(self) -> None:
        """Ctrl+C closes a dialog, leaves a screen, and quits from the first."""
        if isinstance(self.screen, Page):
            self.screen.action_do("back")
        elif len(self.screen_stack) > 1:
            self.screen.dismiss(None)

    def leave(self) -> None:
        self.is_leaving = True  # keys typed ahead are still to be delivered
        self.exit()

    def exit_from_signal(self) -> None:
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._put_away_and_exit)

    def _put_away_and_exit(self) -> None:
        self.put_away()  # now, while the screens are still there
        self.leave()

    def put_away(self) -> None:
        """Save what is under way. It does not need the terminal, which may be gone."""
        for page in self.pages():
            page.put_away()
        self.session.close()
        self.player.take_stock()
        self.player.keeper.flush(patience=5)


def _raise(error: Exception) -> None:
    raise error
