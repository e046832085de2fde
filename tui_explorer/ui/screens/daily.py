"""The map of the day, in fog."""

from datetime import date

from tui_explorer.play.daily import ATTEMPTS, Daily
from tui_explorer.text import counted, number
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import YOU, Line, Lines
from tui_explorer.ui.views.scene import Scene

WALK = Command("walk", ARROWS, "Move", ALSO_LETTERS)
GO_ON = Command("go_on", ENTER, "Next attempt", "Begin the next attempt, once this one has ended")
COPY = Command("copy", "y", "Copy result", "When the day is done: copy lines that give nothing away")


class DailyScreen(Page):
    ABOUT = """
        Everyone has this map today, with the same dice. It is in fog: you see only the cells that you have
        touched, and they stay lit from one attempt to the next.

        You have five attempts to reach the best possible score. Spend the first ones exploring. Every move is
        kept, so leaving takes none back. A new map comes at midnight, UTC.
    """
    PANES = ("map attempts",)
    OFFERS = (WALK, GO_ON, COPY)

    def __init__(self, day: date) -> None:
        super().__init__()
        self.daily = Daily(self.session.player, day)

    def heading(self) -> TitleBar:
        return TitleBar((f"Daily {self.daily.puzzle.day}",), status=words.status(self.daily.game))

    def draw(self) -> None:
        daily, puzzle = self.daily, self.daily.puzzle
        level, fog = puzzle.level, daily.fog
        scene = Scene(level) if daily.is_over else Scene(level, known=fog.known, paid=fog.paid)
        self.show("map", presenter_for(level).game_board(scene, daily.game), puzzle.kind.name)
        target: Line = [("Par, the best ", "muted"), (number(puzzle.best).rjust(4), "bold success")]
        rows = [*map(self._row, range(ATTEMPTS)), [], target, []]
        if daily.is_over:
            rows += [[("To pass on:", "muted")], *([(line, "bold")] for line in daily.result())]
        else:
            rows += [[(puzzle.kind.clue, "")], [], [("Explore first. What you find stays lit.", "muted")]]
        self.show("attempts", Lines(rows), "Attempts")

    def _row(self, place: int) -> Line:
        label = (f"{place + 1}  ", "muted")
        if place >= len(self.daily.games):
            return [label, ("-", "faint")]
        game = self.daily.games[place]
        shown = self.daily.bar(game) if game.over else f"{game.moves_left} to go"
        return [
            label,
            (f"{shown:<11}", "success" if game.succeeded else ""),
            (f"{number(game.score):>4}", YOU),
        ]

    def hint(self) -> str:
        daily, game = self.daily, self.daily.game
        if daily.is_solved:
            return f"Solved in {counted(len(daily.games), 'attempt')}! Nobody can score more on this map."
        if daily.is_over:
            return "That was the last attempt, so the fog has lifted. There is a new map each day."
        if game.over:
            short = f"The goal, but {number(daily.puzzle.best - game.score)} short of the best."
            return f"{short if game.succeeded else 'Out of moves.'} Press Enter for the next attempt."
        if game.moves:
            return f"You {presenter_for(game.level).last_move(game)}"
        return "Find the goal, and then the best way to it."

    def footer(self) -> list[Command]:
        return [COPY if self.daily.is_over else GO_ON if self.daily.game.over else WALK]

    def action_walk(self, direction: int) -> None:
        self.daily.move(direction)

    def action_go_on(self) -> None:
        self.daily.next_attempt()

    def action_copy(self) -> None:
        if self.daily.is_over:
            self.app.copy_to_clipboard("\n".join(self.daily.result()))
            self.message = "Sent to the clipboard. If your terminal has none, select it with Shift held."
        else:
            self.message = "There is a result once you have solved it, or used every attempt."
