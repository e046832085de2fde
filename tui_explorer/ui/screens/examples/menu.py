"""The one way in."""

from tui_explorer.ui import commands
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.screens.examples.blackboard import BlackboardScreen
from tui_explorer.ui.screens.examples.copycat import CopycatScreen
from tui_explorer.ui.screens.examples.evaluation import EvaluationScreen
from tui_explorer.ui.screens.examples.regions import RegionsScreen
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Stack
from tui_explorer.ui.views.listing import Listing, Row

ENTRIES = (
    ("Copycat", "A robot that learns from your games instead of from rewards", CopycatScreen),
    ("Evaluation", "Test a classifier on your moves, on Iris or on digits", EvaluationScreen),
    ("Regions", "Let k-means split this level by learned value and position", RegionsScreen),
    ("Blackboard", "Place points, and follow a method's arithmetic", BlackboardScreen),
)


class ExamplesMenu(Page):
    ABOUT = """
        Q-learning is reinforcement learning: it learns from rewards. A classifier is supervised: it learns
        from examples of the right answer. k-means is unsupervised: it is given no answers at all.
    """
    PANES = ("menu",)
    OFFERS = (
        Command("choose", ARROWS, "Choose", ALSO_LETTERS),
        Command("open", ENTER, "Open", "Open it"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._place = 0

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, "Learning from examples"))

    def draw(self) -> None:
        rows = [Row([(f"{title:<12}", "bold"), (about, "muted")], []) for title, about, _ in ENTRIES]
        self.show(
            "menu", Stack(Listing(rows, self._place), [[(" ".join(self.ABOUT.split()), "muted")]]), "Choose"
        )

    def action_choose(self, direction: int) -> None:
        self._place = (self._place + commands.forward(direction)) % len(ENTRIES)

    def action_open(self) -> None:
        self.app.push_screen(ENTRIES[self._place][2]())
