"""The app: one player, one session at a time, and the background work for both."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widget import Widget

from tui_explorer.errors import ExplorerError
from tui_explorer.play.coursework import Enrolment
from tui_explorer.play.job import Job
from tui_explorer.play.player import Player
from tui_explorer.play.session import Session
from tui_explorer.play.write_queue import COMMIT_PATIENCE
from tui_explorer.ui.filters import AsciiOnly, Colourless
from tui_explorer.ui.jobs import Jobs
from tui_explorer.ui.printer import Printer
from tui_explorer.ui.textual_internals import call_from_signal, driver_of, has_toasts
from tui_explorer.ui.themes import DARK, SIXTEEN, THEMES, Ink
from tui_explorer.world.level import Level

BYTES_PER_SECOND = 14_000  # what a run may spend on redrawing itself
LONGEST_FRAME = 2.0  # seconds
INTERRUPTS = ("ctrl+c", "ctrl+q")


class BasePage(Screen[None]):
    """What the app knows of a full screen. It imports none, so that any screen can import it."""

    message = ""  # shown until the next command
    needs_its_level = True  # so it must close if the level is changed from outside

    def redraw(self) -> None:
        raise NotImplementedError

    def bound_to(self, key: str) -> str | None:
        raise NotImplementedError

    def refused(self, action: str) -> None:
        """Called when `check_action` has ruled an action out."""

    def session_opened(self) -> None:
        """Called for the first level, and after each change of level."""

    def learner_saved(self) -> None:
        """Called when the student's own learner has changed."""

    def put_away(self) -> None:
        """Save what a hang-up would lose."""

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Around a change: tells the player of an ExplorerError, and redraws."""
        try:
            yield
        except ExplorerError as error:
            if len(str(error)) < self.size.width - 1:
                self.message = error.sentence
            else:
                _complain(self.app, error.sentence)
        self.redraw()


class Landmarks(NamedTuple):
    """The pages that a player can reach from any other. The instructor's board has none."""

    play: type[BasePage]
    home: Callable[[], BasePage]


class ExplorerApp(App[None]):
    TITLE = "Intelligent Explorer"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False  # Textual's can crash on keys typed ahead, and can write a file
    BINDINGS: ClassVar[list[BindingType]] = [Binding(",".join(INTERRUPTS), "interrupt", priority=True)]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (64, "-usual"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (19, "-middling"), (34, "-tall")]

    def __init__(
        self,
        session: Session,
        first_page: Callable[[], BasePage],
        ascii_only: bool = False,
        landmarks: Landmarks | None = None,
    ) -> None:
        if not os.environ.get("NO_COLOR"):  # Textual would take an empty one as set
            os.environ.pop("NO_COLOR", None)
        super().__init__()
        self.session, self._first_page = session, first_page
        self.landmarks = landmarks
        self.jobs, self.solving = self.jobs_for(self), self.jobs_for(self)  # x stops the second kind
        self.news = self.jobs_for(self)
        self._has_begun = self.is_leaving = self.is_watched = self.has_hand_up = False
        self.animation_level = "none"
        self.ascii = AsciiOnly(enabled=ascii_only or self.player.preferences.ascii)
        self._last_filters = (self.ascii, Colourless(enabled=self.no_color))
        self._ink_of = cache(lambda name: Ink(self.available_themes[name]))
        self._printer = lru_cache(maxsize=1)(self._make_printer)
        self._redraw_is_due, self._last_redraw = False, (0.0, 0)
        for theme in THEMES:
            self.register_theme(theme)
        for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
            self.unregister_theme(name)  # its colours are the terminal's own, and cannot be blended
        usual = SIXTEEN if self.console.color_system == "standard" else DARK
        chosen = self.player.preferences.theme
        self.theme = chosen if chosen in self.available_themes else usual.name
        self._styled_for = self.theme
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse all of its styles a second time at the start, which is a fifth of a login."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    @property
    def player(self) -> Player:
        return self.session.player

    @property
    def ink(self) -> Ink:
        return self._ink_of(self.theme)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[each for each in self._last_filters if each.enabled]]

    def on_mount(self) -> None:
        self.player.writes.on_problem = partial(_complain, self)
        self.player.coursework.on_task_done = self._congratulate
        if self.player.writes.problem:
            _complain(self, self.player.writes.problem)
        self.watch(self, "theme", lambda theme: self.player.prefer(theme=theme), init=False)
        self.push_screen(self._first_page())
        self.call_after_refresh(self._begin)

    def on_resize(self) -> None:
        """The terminal may have moved or cut what it showed, and frames for the old size may be on their way."""
        if self._has_begun and (frames := getattr(driver_of(self), "frames", None)):
            frames.forget()
            self.set_timer(0.1, lambda: (frames.forget(), self.screen.refresh()))

    def open_level(self, level: Level) -> None:
        if self.session.is_on(level):  # its workers train on
            if self.session.game.over:
                self.session.restart()
        else:
            for worker in [each for each in self.workers if each.group != "news"]:
                worker.cancel()  # it was for the old level
            self.session.close()
            self.player.writes.flush(COMMIT_PATIENCE)  # the game just put away may be the one to resume
            self.session = Session(self.player, level, self.session.seed)
            self.session.resume()
        self._begin()

    def enrol(self, enrolment: Enrolment) -> None:
        """Change labs, or follow an edit. A level that is no longer the lab's gives way to one that is."""
        player, level = self.player, self.session.level
        was_the_labs, is_same_lab = (
            self.session.lab_level,
            player.enrolment and player.enrolment.lab.id == enrolment.lab.id,
        )
        player.enrol(enrolment)
        if is_same_lab and (self.session.lab_level or not was_the_labs):
            return
        if self.landmarks and any(page.needs_its_level for page in self.pages()[1:]):
            self.back_to_play()
        ids = player.levels.ids()
        self.open_level(player.levels.load(level.id if is_same_lab and level.id in ids else ids[0]))

    def _begin(self) -> None:
        self._has_begun, self.session.changed = True, self.request_redraw
        if self.session.par is None and self.solving.share is None:
            self.solving.start(self.session.find_par, lambda _: self.jobs.start(self.session.warm_up))
        for page in self.pages():
            with page.attempt():
                page.session_opened()

    def jobs_for(self, owner: DOMNode) -> Jobs:
        return Jobs(owner, partial(Job, self.player.limits.cpu, self.request_redraw), self._job_ended)

    def _job_ended(self, error: ExplorerError | None) -> None:
        if error:
            _complain(self, error.sentence)
            for page in self.pages():
                page.message = ""  # it may say that this work is under way
        self._redraw()

    async def on_event(self, event: events.Event) -> None:
        """A page's keys go straight to their actions. Passing each down and up again would double its cost."""
        if isinstance(event, events.Key) and not event.is_forwarded and (page := self.bare_page()):
            if action := page.bound_to(event.key):
                self._last_redraw = time.monotonic(), self._written()  # as the action will redraw
                await self.run_action(action, page)
            elif event.key in INTERRUPTS:
                await self.action_interrupt()
            self.player.limits.cpu.charge()
        else:
            await super().on_event(event)

    def bare_page(self) -> BasePage | None:
        """The page on top, unless a dialog covers it or one of its widgets takes the keys."""
        page = self.screen_stack[-1] if self.screen_stack else None
        return page if isinstance(page, BasePage) and page.focused is None else None

    def printer_for(self, screen: Screen[Any]) -> Printer | None:
        """None while anything may lie over this screen, because only Textual can lay one thing on another."""
        driver = driver_of(self)
        if not hasattr(driver, "frames") or has_toasts(self):
            return None
        is_in_the_open = screen is self.bare_page() and screen.outer_size == self.size
        return self._printer(self.theme, self.ascii.enabled) if is_in_the_open else None

    def _make_printer(self, theme: str, is_ascii: bool) -> Printer:
        driver = driver_of(self)
        assert driver
        return Printer(driver.write, self.console, self._ink_of(theme), self.get_line_filters())

    async def run_action(self, action: Any, default_namespace: Any = None, namespaces: Any = None) -> bool:
        """A page's parts are its namespaces: "training.pause" is `page.training.action_pause`."""
        if not isinstance(page := default_namespace, BasePage):
            return await super().run_action(action, default_namespace, namespaces)
        if page.is_active and not self.is_leaving:  # keys typed ahead may arrive after either has gone
            with page.attempt():
                page.message = ""
                if not await super().run_action(action, page, vars(page)):
                    page.refused(action)
        return True

    def use_ascii(self, enabled: bool) -> None:
        self.ascii.enabled = enabled
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    def request_redraw(self) -> None:
        """Safe from any thread. Requests merge, and wait longer after a frame that was costly to send."""
        if not self._redraw_is_due:
            self._redraw_is_due = True
            self.call_later(self._schedule_redraw)

    def _schedule_redraw(self) -> None:
        when, written = self._last_redraw
        limits, sending = self.player.limits, (self._written() - written) / BYTES_PER_SECOND
        rest = max(limits.frame_seconds, min(max(sending, limits.cpu.backlog), LONGEST_FRAME))
        if (wait := when + rest - time.monotonic()) > 0:
            self.set_timer(wait, self._schedule_redraw)  # and look again: the frame may still be going out
        else:
            self._redraw()

    def _redraw(self) -> None:
        self._redraw_is_due, self._last_redraw = False, (time.monotonic(), self._written())
        if pages := self.pages():
            pages[-1].redraw()
        self.player.limits.cpu.charge()

    def _written(self) -> int:
        return getattr(driver_of(self), "bytes_written", 0)

    def pages(self) -> list[BasePage]:
        return [screen for screen in self.screen_stack if isinstance(screen, BasePage)]

    def back_to_play(self) -> BasePage:
        """Close every page but the play screen, saving all that a hang-up would save."""
        assert self.landmarks
        if not isinstance(play := self.pages()[0], self.landmarks.play):
            self._close_pages(keep=0)
            self.push_screen(play := self.landmarks.play())
            with play.attempt():
                play.session_opened()
        self._close_pages(keep=1)
        return play

    def _close_pages(self, keep: int) -> None:
        for page in self.pages()[keep:]:
            page.put_away()
        while len(self.pages()) > keep:
            self.pop_screen()
        self.player.writes.flush(COMMIT_PATIENCE)  # the next page may read what was just put away

    def start_from_home(self) -> BasePage:
        """Leave only the home screen over the play screen, so that pages do not pile up."""
        assert self.landmarks
        self.back_to_play()
        self.push_screen(home := self.landmarks.home())
        return home

    def _congratulate(self, wording: str) -> None:
        self.notify(f"✓ Done: {wording} Press c for your tasks.", markup=False)
        self.request_redraw()

    async def action_interrupt(self) -> None:
        """Ctrl+C closes a dialog, leaves a screen, and quits from the first."""
        if isinstance(self.screen, BasePage):
            await self.screen.run_action("leave")
        elif len(self.screen_stack) > 1:
            self.screen.dismiss(None)

    def leave(self) -> None:
        self.is_leaving = True  # keys typed ahead are still to be delivered
        self.exit()

    def exit_from_signal(self) -> None:
        call_from_signal(self, self.put_away_and_exit)

    def put_away_and_exit(self) -> None:
        self.put_away()  # now, while the screens are still there
        self.leave()

    def put_away(self) -> None:
        """Save what is under way. It does not need the terminal, which may be gone."""
        for page in self.pages():
            page.put_away()
        self.session.close()
        self.player.coursework.update()
        self.player.writes.flush(patience=5)


def _complain(app: App[Any], problem: str) -> None:
    app.notify(problem, severity="error", timeout=12, markup=False)
