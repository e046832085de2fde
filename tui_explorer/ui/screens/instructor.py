"""The instructor's view of a class."""

from functools import cache

from tui_explorer.lab.classroom import Board, Mistakes
from tui_explorer.progress import Progress
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.lab import BoardPage
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.classroom import Register, mistake_map


class InstructorScreen(BoardPage):
    ABOUT = """
        Each student has a dot while playing, a tick for each task done, and their best skill on the chosen
        level.

        The map counts the games in which a mistake was made in each cell. It updates as games finish.
    """
    LEAVE = commands.QUIT
    PANES = ("register errors",)
    OFFERS = (Command("browse", ARROWS, "Level and scroll", "←→ choose a level, and ↑↓ scroll the names"),)

    def __init__(self) -> None:
        super().__init__()
        classroom, levels = self.enrolment.classroom, self.enrolment.lab.levels
        assert classroom
        self._mistakes = cache(lambda place: Mistakes(classroom, levels[place]))
        self._place = self._scroll = 0

    def read_board(self, progress: Progress) -> Board:
        board = super().read_board(progress)
        self._mistakes(self._place).catch_up(board)
        return board

    def heading(self) -> TitleBar:
        online = sum(each.online for each in self.board.standings)
        playing = f"{online} of {len(self.board.standings)} playing"
        presence = playing if self.board.is_live else "the server is not running"
        return TitleBar((self.enrolment.lab.name,), presence)

    def draw(self) -> None:
        lab_level, mistakes = self.enrolment.lab.levels[self._place], self._mistakes(self._place)
        self.show("register", Register(self.board, lab_level.id, self._scroll), "Students")
        errors = mistake_map(mistakes.level, mistakes.count, presenter_for(mistakes.level).board)
        self.show("errors", errors, f"Where the class errs · {lab_level.id}")

    def action_browse(self, direction: int) -> None:
        step = commands.forward(direction)
        if direction % 2:
            self._place = (self._place + step) % len(self.enrolment.lab.levels)
            self.poll()
        else:
            self._scroll = min(max(self._scroll + 5 * step, 0), max(len(self.board.standings) - 1, 0))
