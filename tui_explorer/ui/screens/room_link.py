"""A student's side of the room: edits to the lab, the instructor's messages and rounds, and being watched."""

import time
from contextlib import suppress

import msgspec
from textual.timer import Timer

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.room import Room
from tui_explorer.play.coursework import Enrolment
from tui_explorer.progress import Progress
from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.screens.round import RoundScreen
from tui_explorer.ui.textual_internals import screen_lines

MESSAGE_SECONDS, NEWS_SECONDS, MIRROR_SECONDS = 30, 10, 0.3


class RoomLink:
    def __init__(self, app: ExplorerApp, classroom: Classroom, login: str) -> None:
        self._explorer, self._classroom, self._login = app, classroom, login
        self._said_at, self._round_starts, self._shown = time.time(), 0.0, b""
        self._mirror: Timer | None = None
        self._last_news = "", 0.0

    def catch_up(self) -> None:
        """The server calls for this when anything has changed, so nobody polls."""
        enrolment = self._explorer.player.enrolment
        assert enrolment

        def read(progress: Progress) -> tuple[Enrolment, Room]:
            return Enrolment.on_server(self._classroom, self._login, enrolment.lab.id), self._classroom.load(
                Room
            )

        self._explorer.news.start(read, lambda news: self._follow(enrolment, *news), group="news")

    def _follow(self, asked_from: Enrolment, enrolment: Enrolment, room: Room) -> None:
        app = self._explorer
        if app.player.enrolment is not asked_from:  # the student has changed labs meanwhile
            return self.catch_up()
        if enrolment != asked_from:
            self._change_lab(asked_from, enrolment)
        if room.said_at > self._said_at:
            self._said_at = room.said_at
            app.notify(room.message, title="From your instructor", timeout=MESSAGE_SECONDS, markup=False)
        app.has_hand_up = self._classroom.hand(self._login).exists()
        self._be_watched(room.is_watching(self._login))
        self._follow_round(room)

    def _change_lab(self, before: Enrolment, after: Enrolment) -> None:
        news = [
            f"{lab.name} is open."
            for lab in after.open_labs
            if lab.id not in [old.id for old in before.open_labs]
        ]
        if news and after.lab.id == before.lab.id:
            news.append("Press c, and then Tab, to go to it.")
        if after.lab.id == before.lab.id and after.lab != before.lab:
            news.append("Your instructor has changed this lab. Your ticks are kept.")
        level = self._explorer.session.level
        self._explorer.enrol(after)
        if self._explorer.session.level is not level:
            news.append("The map is new, so its game starts again.")
        words, (said, when) = " ".join(news), self._last_news
        if words and (words != said or time.time() > when + NEWS_SECONDS):  # saves often come in a row
            self._last_news = words, time.time()
            self._explorer.notify(words, timeout=NEWS_SECONDS, markup=False)

    def _follow_round(self, room: Room) -> None:
        if not room.round:
            return
        screens = [page for page in self._explorer.pages() if isinstance(page, RoundScreen)]
        for screen in screens:
            screen.follow(room.round)
        if room.round.is_on and room.round.starts != self._round_starts and not screens:
            self._explorer.pages()[-1].put_away()
            self._explorer.push_screen(RoundScreen(self._classroom, self._login, room.round))
        self._round_starts = room.round.starts

    def _be_watched(self, is_watched: bool) -> None:
        """The badge is on the screen before the first picture of it leaves."""
        self._explorer.is_watched = is_watched
        if is_watched and not self._mirror:
            self._mirror, self._shown = self._explorer.set_interval(MIRROR_SECONDS, self._send_screen), b""
        elif self._mirror and not is_watched:
            self._mirror.stop()
            self._mirror = None

    def _send_screen(self) -> None:
        if (shown := msgspec.json.encode(screen_lines(self._explorer))) != self._shown:
            self._shown = shown
            with suppress(ExplorerError):
                self._classroom.write(self._classroom.screen(self._login), shown.decode())
