"""The instructor's view of a class."""

import time
from functools import cache, partial
from typing import Annotated

from msgspec import Meta

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.room import Member, Mistakes, Roll, Room
from tui_explorer.lab.rounds import Round, new_round
from tui_explorer.missions.contest import GROUNDS
from tui_explorer.progress import Progress
from tui_explorer.text import plain
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, ENTER, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.form import Field, Form, Typed
from tui_explorer.ui.screens.lab import BoardPage
from tui_explorer.ui.screens.projector import RoundBoard, WatchScreen, change_room
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.classroom import Register, in_need, mistake_map

ROUND_GROUNDS = ("ice", *(each for each in GROUNDS if each not in ("ice", "ghosts")))
Seconds = Annotated[int, Meta(ge=5, le=1800)]


class InstructorScreen(BoardPage):
    ABOUT = """
        Each student has a dot while playing, or ! with a hand up; a tick for each task done, or L if it was
        late; and their best skill on the chosen level. Someone is stuck after 3 misses in a row at a task, or
        10 minutes with no new tick. Watching a student takes their hand down.

        The map counts the games in which a mistake was made in each cell. It updates as games finish.
    """
    LEAVE = commands.QUIT
    PANES = ("register errors", "needs")
    OFFERS = (
        Command("browse", ARROWS, "Choose", "↑↓ choose a student, and ←→ a level"),
        Command("watch", ENTER, "Watch", "See the chosen student's screen; they are told"),
        Command("say", "m", "Message", "Send a line to everyone"),
        Command("round", "r", "Round", "Start a timed round: the class against the agent"),
        Command("next_lab", "tab", "Lab", "Show the next lab"),
        Command("names", "n", "Names", "Show real names on this screen, or aliases again"),
        Command("next_in_need", "i", "Next in need", "Choose the next student who is stuck or has a hand up"),
    )

    def __init__(self) -> None:
        super().__init__()
        assert self.enrolment.classroom
        self._classroom, self._lab = self.enrolment.classroom, self.enrolment.lab
        self._mistakes = cache(lambda place: Mistakes(self._classroom, self._lab, self._lab.levels[place]))
        self._level = self._cursor = 0
        self._shows_names = False

    def _show_lab(self, lab: Lab) -> None:
        if lab != self._lab:
            self._lab, self._level = lab, 0
            self._mistakes.cache_clear()

    def read_roll(self, progress: Progress) -> Roll:
        roll = super().read_roll(progress)
        self._mistakes(self._level).catch_up(roll)
        return roll

    def poll(self) -> None:
        with self.attempt():
            labs = self._classroom.term().offered
            self._show_lab(next((lab for lab in labs if lab.id == self._lab.id), labs[0]))
        super().poll()

    def _called(self, member: Member) -> str:
        return member.name if self._shows_names else member.shown

    def _needs(self) -> list[tuple[Member, str]]:
        """Hands first."""
        troubles = [
            (each, each.trouble(self._lab, time.time())) for each in self.roll.members if self.roll.is_live
        ]
        return sorted(
            ((each, why) for each, why in troubles if why or each.hand), key=lambda need: not need[0].hand
        )

    def heading(self) -> TitleBar:
        playing = f"{sum(bool(each.since) for each in self.roll.members)} of {len(self.roll.members)} playing"
        return TitleBar((self._lab.name,), playing if self.roll.is_live else "the server is not running")

    def hint(self) -> str:
        return "A lab file is broken. The server's terminal says how." if self.roll.problems else ""

    def draw(self) -> None:
        lab_level, mistakes = self._lab.levels[self._level], self._mistakes(self._level)
        names = tuple(map(self._called, self.roll.members))
        self.show("register", Register(self.roll, names, self._lab, lab_level.id, self._cursor), "Students")
        errors = mistake_map(mistakes.level, mistakes.count, presenter_for(mistakes.level).board)
        if lab_level.generate:
            errors = Lines([[], [("Each student has a map of their own here.", "muted")]])
        self.show("errors", errors, f"Where the class errs · {lab_level.id}")
        needs = [(self._called(member), member.hand, why) for member, why in self._needs()]
        self.show("needs", in_need(needs, self.roll.problems), "Who needs you")

    def action_browse(self, direction: int) -> None:
        step = commands.forward(direction)
        if direction % 2:
            self._level = (self._level + step) % len(self._lab.levels)
            self.poll()
        else:
            self._cursor = (self._cursor + step) % max(len(self.roll.members), 1)

    def action_next_in_need(self) -> None:
        places = [self.roll.members.index(member) for member, _ in self._needs()]
        if places:
            self._cursor = places[
                (places.index(self._cursor) + 1) % len(places) if self._cursor in places else 0
            ]

    def action_next_lab(self) -> None:
        labs = self._classroom.term().offered
        ids = [lab.id for lab in labs]
        self._show_lab(labs[(ids.index(self._lab.id) + 1) % len(labs) if self._lab.id in ids else 0])
        self.poll()

    def action_names(self) -> None:
        self._shows_names = not self._shows_names

    def _check_live(self) -> None:
        if not self.roll.is_live:
            raise ExplorerError("The server is not running", "Start it first.")

    def action_watch(self) -> None:
        self._check_live()
        member = next(iter(self.roll.members[self._cursor :]), None)
        if not member or not member.since:
            raise ExplorerError("That student is not playing", "Choose one who has a dot.")
        self.app.push_screen(WatchScreen(self._classroom, member, self._called(member)))

    def action_say(self) -> None:
        def send(line: str) -> None:
            change_room(self._classroom, message=line, said_at=time.time())
            self.message = f"Sent: {line}"

        def read(typed: Typed) -> str:
            if not typed["message"]:
                raise ExplorerError("Type a line", "Esc cancels.")
            return plain(typed["message"])

        self._check_live()
        self.ask(Form("To everyone", [Field("message", "", is_long=True)], read), send)

    def action_round(self) -> None:
        def start(round_: Round) -> None:
            change_room(self._classroom, round=round_)
            self.app.push_screen(RoundBoard(self._classroom, round_))

        def read(typed: Typed) -> tuple[str, int]:
            return typed["ground"], forms.convert(typed["seconds"], Seconds, "seconds")

        self._check_live()
        if (earlier := self._classroom.load(Room).round) and earlier.placings is None:
            self.app.push_screen(RoundBoard(self._classroom, earlier))
            return
        fields = [
            Field("ground", ROUND_GROUNDS[0], choices=ROUND_GROUNDS),
            Field("seconds", "90", "to finish in"),
        ]
        intro = "Everyone who is logged in plays one game on a new map, with the same dice as the agent."
        form = Form("Class against the agent", fields, read, intro)
        self.ask(form, lambda plan: self.explorer.jobs.start(partial(new_round, *plan), start))
