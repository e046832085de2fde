"""The instructor's view of a class."""

from functools import cache

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer.lab.classroom import Board, Mistakes
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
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
    OFFERS = (
        commands.MOVE._replace(title="Level and scroll", help="←→ choose a level, and ↑↓ scroll the names"),
    )

    def __init__(self) -> None:
        super().__init__()
        classroom, stops = self.enrolment.classroom, self.enrolment.lab.stops
        assert classroom
        self._mistakes = cache(lambda place: Mistakes(classroom, stops[place]))
        self._place = self._scroll = 0

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("register")
            yield Pane("errors")

    def read_board(self) -> Board:
        board = super().read_board()
        self._mistakes(self._place).catch_up(board)
        return board

    def heading(self) -> TitleBar:
        online = sum(each.online for each in self.board.standings)
        presence = (
            f"{online} of {len(self.board.standings)} playing"
            if self.board.is_live
            else "the server is not running"
        )
        return TitleBar((self.enrolment.lab.name,), presence)

    def draw(self) -> None:
        stop, mistakes = self.enrolment.lab.stops[self._place], self._mistakes(self._place)
        self.show("register", Register(self.board, stop.id, self._scroll), "Students")
        self.show("errors", mistake_map(mistakes.level, mistakes.count), f"Where the class errs · {stop.id}")

    def do_move(self, direction: int) -> None:
        step = commands.forward(direction)
        if direction % 2:
            self._place = (self._place + step) % len(self.enrolment.lab.stops)
            self.poll()
        else:
            self._scroll = min(max(self._scroll + 5 * step, 0), max(len(self.board.standings) - 1, 0))
