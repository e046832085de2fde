"""Stepping through a finished game."""

from functools import partial

from tui_explorer.coaching.review import Review
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, NEXT, PREVIOUS, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.review import MoveList, OddsView, comment, totals
from tui_explorer.ui.views.scene import TRAIL, Scene
from tui_explorer.world.game import Game


class ReviewScreen(Page):
    ABOUT = """
        A move's worth is the score that perfect play expects after choosing it, with the moves that were
        left. Its cost is how far that falls short of the best move's worth. Luck is how much better or worse
        than its worth the move turned out.

        So your score is exactly par - mistakes + luck, and your skill is par - mistakes. The odds show why
        the best move sometimes points at a wall: none of its slips is dangerous.

        Where moves are free, a detour costs no score. The moves that it adds are counted as wasted.
    """
    OFFERS = (
        Command("browse", ARROWS, "Step", "Go to the move before or after"),
        Command("find_mistake(1)", NEXT, "Next mistake", "Go to the next move that cost score or time"),
        Command("find_mistake(-1)", PREVIOUS, "Previous", "Go to the mistake before"),
        commands.FIRST,
        commands.LAST,
    )

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game, self.place = game, 0
        self.review: Review | None = None

    def on_mount(self) -> None:
        self.session.saw_answer(self._game.level)
        self.jobs.start(partial(self.session.results.review, self._game), partial(setattr, self, "review"))

    def heading(self) -> TitleBar:
        return TitleBar((self._game.level.name, f"seed {self._game.seed}", "Review"))

    def hint(self) -> str:
        return words.account(self.review) if self.review else ""

    def draw(self) -> None:
        level, review, presenter = self._game.level, self.review, presenter_for(self._game.level)
        if review is None:
            self.show("side", Lines([[("Working it out.", "muted")]]), "Moves")
            return
        move = review.verdicts[self.place].move
        trail = frozenset(
            verdict.move.state for verdict in review.verdicts[max(self.place - TRAIL, 0) : self.place]
        )
        scene = Scene(level, you=move.state, trail=trail, lit=move.next_state, choice=move.action)
        self.show("board", presenter.board(scene), f"Before move {self.place + 1} of {len(review.verdicts)}")
        self.show("side", MoveList(level, review.verdicts, self.place), "Moves")
        verdict = review.verdicts[self.place]
        odds = OddsView(level, verdict, comment(level, verdict, presenter.told(move)), presenter.outcome)
        self.show("main", odds, "Worth and odds of each move")
        self.show("aside", totals(review), "Account")

    def _go_to(self, place: int) -> None:
        self.place = min(max(place, 0), len(self.review.verdicts) - 1 if self.review else 0)

    def action_browse(self, direction: int) -> None:
        self._go_to(self.place + commands.forward(direction))

    def action_first(self) -> None:
        self._go_to(0)

    def action_last(self) -> None:
        self._go_to(len(self._game.moves))

    def action_find_mistake(self, way: int) -> None:
        verdicts = self.review.verdicts if self.review else ()
        places = range(self.place + way, len(verdicts) if way > 0 else -1, way)
        if (found := next((place for place in places if verdicts[place].is_faulty), None)) is None:
            self.message = f"No mistake {'after' if way > 0 else 'before'} this move."
        else:
            self._go_to(found)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "side":
            self._go_to(message.target[0])
            self.redraw()

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        if message.pane.id == "side":
            self._go_to(self.place + message.rows)
            self.redraw()
