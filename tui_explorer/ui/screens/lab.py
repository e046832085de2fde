"""A student's tasks, and the class board."""

import time
from functools import partial

from tui_explorer.lab.lab import LabLevel
from tui_explorer.lab.room import Roll
from tui_explorer.lab.tasks import Task
from tui_explorer.lab.times import told
from tui_explorer.play.coursework import Enrolment, current_lab
from tui_explorer.progress import Progress
from tui_explorer.text import number, plain
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, ENTER, Command
from tui_explorer.ui.screens.form import Field, Form, Typed
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Lines, Stack
from tui_explorer.ui.views.classroom import ranking, task_tally, tick
from tui_explorer.ui.views.listing import Listing, Row

POLL_SECONDS = 1.5
NEXT_LAB = Command("next_lab", "tab", "Next lab", "Go to another lab that is open")


class BoardPage(Page):
    """A screen that follows the class."""

    needs_its_level = False

    def __init__(self) -> None:
        super().__init__()
        self.roll = Roll()

    @property
    def enrolment(self) -> Enrolment:
        assert self.session.player.enrolment
        return self.session.player.enrolment

    def on_mount(self) -> None:
        if self.enrolment.classroom:
            self.poll()
            self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        if self.enrolment.classroom and self.is_current and not self.jobs.running:
            self.jobs.start(self.read_roll, partial(setattr, self, "roll"))

    def read_roll(self, progress: Progress) -> Roll:
        assert self.enrolment.classroom
        return self.enrolment.classroom.load(Roll)


class LabScreen(BoardPage):
    ABOUT = """
        A task is ticked as soon as your work in this lab meets it. Work after the deadline still counts, and
        is marked L for late.

        On a server, the class is ranked on the chosen level by each student's best skill: par less what
        their mistakes cost, so a lucky game gains nothing. A dot marks those who are playing now.
    """
    PANES = ("tasks ranking",)
    OFFERS = (
        Command("choose", ARROWS, "Choose", "↑↓ choose a task"),
        Command("open", ENTER, "Do it", "Open its level, its mission or its question"),
        NEXT_LAB,
    )

    def __init__(self) -> None:
        super().__init__()
        self._place = self._first_place()

    @property
    def _items(self) -> list[tuple[LabLevel | None, Task | None]]:
        lab = self.enrolment.lab
        return [
            *lab.tasks,
            *((level, None) for level in lab.levels if not level.tasks and not lab.other_tasks),
        ]

    def _first_place(self) -> int:
        """The first open task, on this level if it has one."""
        done, here = (
            [*self.session.player.coursework.tasks_done, *[False] * len(self._items)],
            self.session.lab_level,
        )
        return min(range(len(self._items)), key=lambda at: (done[at], self._items[at][0] is not here))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            len(self.enrolment.open_labs) > 1
            if action == NEXT_LAB.name
            else super().check_action(action, parameters)
        )

    def footer(self) -> list[Command]:
        return [*super().footer(), *([commands.HAND] if self.check_action(commands.HAND.name, ()) else [])]

    def heading(self) -> TitleBar:
        lab, standing = self.enrolment.lab, self.session.player.coursework.standing
        tally = f"{sum(standing.done)} of {len(standing.done)} done" if lab.tasks else ""
        if lab.points != len(lab.tasks):
            tally += f" · {number(standing.points)}/{number(lab.points)} points"
        return TitleBar((lab.name,), tally)

    def hint(self) -> str:
        if (due := self.enrolment.due) is None:
            return f"You are {self.enrolment.name}."
        return f"Due {told(due)}." + (" Later work counts, and is marked late." if time.time() > due else "")

    def draw(self) -> None:
        standing, lab = self.session.player.coursework.standing, self.enrolment.lab
        marks = [*map(tick, standing.done, standing.late), *[(" ", "")] * len(self._items)]
        rows = [
            Row(
                [mark, (f" {count:>2} " if task else " ", "muted"), (_title(level, task), "")],
                [(task.kind if task else "", "muted")],
            )
            for count, (mark, (level, task)) in enumerate(zip(marks, self._items, strict=False), 1)
        ]
        self._place %= len(rows)
        level, task = self._items[self._place]
        notes: list[Line] = [[(task.wording, "accent")], [(self._terms(task), "muted")]] if task else []
        self.show(
            "tasks",
            Stack(Listing(rows, self._place), notes, rows=6 if task else 0),
            "Tasks" if task else "Levels",
        )
        if not self.enrolment.classroom:
            words = "This file is kept up to date as you work. Hand it in when you are done:"
            self.show("ranking", Lines([[(words, "")], [], [(str(self.enrolment.hand_in), "")]]), "Hand-in")
        elif level and not level.generate:
            self.show("ranking", ranking(self.roll, lab, level, self.enrolment.name), f"Class · {level.id}")
        else:
            self.show("ranking", task_tally(self.roll, lab, self._place), "Class · this task")

    def _terms(self, task: Task) -> str:
        points = f"{number(task.points)} point{'' if task.points == 1 else 's'}"
        if not task.is_question or self.session.player.coursework.tasks_done[self._place]:
            return points
        return f"{points} · tries left: {self.session.player.coursework.tries_left(task)}"

    def action_choose(self, direction: int) -> None:
        self._place = (self._place + commands.forward(direction)) % len(self._items)

    def action_next_lab(self) -> None:
        enrolment, ids = self.enrolment, [lab.id for lab in self.enrolment.open_labs]
        assert enrolment.classroom
        wanted = ids[(ids.index(enrolment.lab.id) + 1) % len(ids)]
        self.explorer.enrol(Enrolment.on_server(enrolment.classroom, enrolment.name, wanted))
        self.session.player.prefer(lab=wanted, current_lab=current_lab(enrolment.open_labs).id)
        self._place = self._first_place()

    def action_open(self) -> None:
        level, task = self._items[self._place]
        if task and task.is_question:
            self._ask(task)
        elif task and task.kind == "mission":
            from tui_explorer.ui.screens.missions.listing import open_mission

            missions = self.session.player.campaign.missions
            open_mission(self, next(each for each in missions if each.id == task.mission))
        elif level:
            self.dismiss()
            if level.fingerprint != self.session.level.fingerprint:
                self.explorer.open_level(level.level())

    def _ask(self, task: Task) -> None:
        coursework = self.session.player.coursework
        if coursework.tasks_done[self._place] or not coursework.tries_left(task):
            self.message = (
                "You have that right." if coursework.tasks_done[self._place] else "No tries are left."
            )
            return
        letters = dict(zip("abcdefgh", task.choices, strict=False))
        intro = "\n".join(
            [task.wording, "", *(f"  {key}  {plain(text)}" for key, text in letters.items())]
        ).rstrip()

        def read(typed: Typed) -> str:
            return task.read_reply(typed["answer"], letters)

        def mark(reply: str) -> None:
            is_right, left = coursework.reply(task, reply), coursework.tries_left(task)
            self.message = "Right." if is_right else f"That is not right. Tries left: {left}."

        hint = "its letter" if letters else "such as 3.75, 3,75 or 15/4"
        self.ask(
            Form(
                f"Question · tries left: {coursework.tries_left(task)}",
                [Field("answer", "", hint)],
                read,
                intro,
            ),
            mark,
        )


def _title(level: LabLevel | None, task: Task | None) -> str:
    if level and not (task and task.kind == "mission"):
        return level.id
    return "" if task is None else task.mission or plain(task.text, limit=22)
