"""A student's tasks, and the class board."""

from functools import partial

from tui_explorer.lab.classroom import Board
from tui_explorer.lab.tasks import Task
from tui_explorer.play.coursework import Enrolment
from tui_explorer.progress import Progress
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, ENTER, Command
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines, Stack
from tui_explorer.ui.views.classroom import ranking, tick
from tui_explorer.ui.views.listing import Listing, Row

POLL_SECONDS = 1.5


class BoardPage(Page):
    """A screen that follows the class board."""

    def __init__(self) -> None:
        super().__init__()
        assert self.session.player.enrolment
        self.enrolment: Enrolment = self.session.player.enrolment
        self.board = Board()

    def on_mount(self) -> None:
        if self.enrolment.classroom:
            self.poll()
            self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if self.enrolment.classroom and not self.jobs.running:
            self.jobs.start(self.read_board, partial(setattr, self, "board"))

    def read_board(self, progress: Progress) -> Board:
        assert self.enrolment.classroom
        return self.enrolment.classroom.load(Board)


class LabScreen(BoardPage):
    ABOUT = """
        A task is ticked as soon as a game, a finished run or your quiz answers meet it.

        On a server, the class is ranked on the chosen level by each student's best skill: par less what
        their mistakes cost, so a lucky game gains nothing. A dot marks those who are playing now.
    """
    PANES = ("tasks ranking",)
    OFFERS = (
        Command("choose", ARROWS, "Choose", "↑↓ choose a task"),
        Command("open", ENTER, "Play", "Open its level"),
    )

    def __init__(self) -> None:
        super().__init__()
        levels = self.enrolment.lab.levels
        self._items = [(each, task) for each in levels for task in list[Task | None](each.tasks) or [None]]
        here = self.session.lab_level
        self._place = next((at for at, (each, _) in enumerate(self._items) if each is here), 0)

    def heading(self) -> TitleBar:
        done = self.session.player.coursework.tasks_done
        tally = f"{sum(done)} of {len(done)} done" if done else ""
        return TitleBar((self.enrolment.lab.name, self.enrolment.name), tally)

    def draw(self) -> None:
        done = iter(self.session.player.coursework.tasks_done)
        rows = [
            Row(
                [tick(next(done, False)) if task else (" ", ""), (f" {lab_level.id}", "")],
                [(task.kind if task else "", "muted")],
            )
            for lab_level, task in self._items
        ]
        lab_level, task = self._items[self._place]
        notes = [[(task.wording, "accent")]] if task else []
        tasks = Stack(Listing(rows, self._place), notes, rows=4 if task else 0)
        self.show("tasks", tasks, "Tasks" if task else "Levels")
        if self.enrolment.classroom:
            self.show(
                "ranking", ranking(self.board, lab_level, self.enrolment.name), f"Class · {lab_level.id}"
            )
        else:
            words = "This file is kept up to date as you work. Hand it in when you are done:"
            self.show("ranking", Lines([[(words, "")], [], [(str(self.enrolment.hand_in), "")]]), "Hand-in")

    def action_choose(self, direction: int) -> None:
        self._place = (self._place + commands.forward(direction)) % len(self._items)

    def action_open(self) -> None:
        level = self._items[self._place][0].level()
        self.dismiss()
        if level.fingerprint != self.session.level.fingerprint:
            self.explorer.open_level(level)
