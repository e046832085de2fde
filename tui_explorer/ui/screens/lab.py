"""A student's tasks, and the class board."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer.lab.classroom import Board
from tui_explorer.lab.lab_file import Stop
from tui_explorer.lab.tasks import Task
from tui_explorer.play.player import Enrolment
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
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
        if self.enrolment.classroom and not self.explorer.jobs:
            self.explorer.in_background(self.read_board, partial(setattr, self, "board"))

    def read_board(self) -> Board:
        assert self.enrolment.classroom
        return self.enrolment.classroom.load(Board)


class LabScreen(BoardPage):
    ABOUT = """
        A task is ticked as soon as a game, a finished run or your quiz answers meet it.

        On a server, the class is ranked on the chosen level by each student's best skill: par less what
        their mistakes cost, so a lucky game gains nothing. A dot marks those who are playing now.
    """
    OFFERS = (
        commands.MOVE._replace(title="Choose", help="↑↓ choose a task"),
        commands.PROCEED._replace(title="Play", help="Open its level"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._items: list[tuple[Stop, Task | None]] = []
        for stop in self.enrolment.lab.stops:
            self._items += [(stop, task) for task in stop.tasks] if stop.tasks else [(stop, None)]
        self._place = next((at for at, (stop, _) in enumerate(self._items) if stop is self.session.stop), 0)

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("tasks")
            yield Pane("ranking")

    def heading(self) -> TitleBar:
        done = self.session.player.tasks_done
        return TitleBar(
            (self.enrolment.lab.name, self.enrolment.name), f"{sum(done)} of {len(done)} done" * bool(done)
        )

    def draw(self) -> None:
        done = iter(self.session.player.tasks_done)
        rows = [
            Row(
                [tick(next(done, False)) if task else (" ", ""), (f" {stop.id}", "")],
                [(task.kind if task else "", "muted")],
            )
            for stop, task in self._items
        ]
        stop, task = self._items[self._place]
        notes = [[(task.wording, "accent")]] if task else []
        self.show(
            "tasks",
            Stack(Listing(rows, self._place), notes, rows=4 * bool(task)),
            "Tasks" if task else "Levels",
        )
        if self.enrolment.classroom:
            self.show("ranking", ranking(self.board, stop, self.enrolment.name), f"Class · {stop.id}")
        else:
            words = [
                "This file is kept up to date as you work. Hand it in when you are done:",
                "",
                str(self.enrolment.hand_in),
            ]
            self.show("ranking", Lines([[(line, "")] for line in words]), "Hand-in")

    def do_move(self, direction: int) -> None:
        self._place = (self._place + commands.forward(direction)) % len(self._items)

    def do_proceed(self) -> None:
        level = self._items[self._place][0].level()
        self.dismiss()
        if level.fingerprint != self.session.level.fingerprint:
            self.explorer.open_level(level)
