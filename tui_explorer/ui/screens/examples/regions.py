"""k-means on the level."""

from collections.abc import Callable

from tui_explorer.examples.datasets import features_of
from tui_explorer.examples.regions import Clusters, regions
from tui_explorer.progress import Progress
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.ui.commands import LESS, MORE, Command
from tui_explorer.ui.screens.examples.fitting import FittedPage
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.examples import centres_table, regions_scene
from tui_explorer.ui.views.scene import Scene

MOST = 12


class RegionsScreen(FittedPage[Clusters]):
    ABOUT = """
        k-means is given each state's learned value, row and column, scaled to count alike, and no answers.
        It finds k centres, and each state belongs to the nearest. Inertia is the sum of the squared
        distances to them: it falls as k grows, so look for the k after which it falls little.
    """
    PANES = ("board side",)
    OFFERS = (
        Command("change_k(1)", MORE, "More regions", "Raise k"),
        Command("change_k(-1)", LESS, "Fewer", "Lower k"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._k = min(4, len(self.session.level.model.playable_states))
        self._agent: Agent | None = None

    def _find_agent(self, progress: Progress) -> Agent:
        """The shown worker's, or else one trained for the purpose."""
        session = self.session
        features_of(session.level)  # refuses a large level before training
        if session.workers.snapshot:
            return session.workers.snapshot.agent
        return Run(session.level, session.settings()).finish(progress).agent()

    def job(self) -> Callable[[Progress], Clusters]:
        k, seed = self._k, self.session.seed

        def work(progress: Progress) -> Clusters:
            self._agent = self._agent or self._find_agent(progress)
            return regions(self._agent, k, seed)

        return work

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, "Regions"), f"k = {self._k}")

    def draw(self) -> None:
        level, found = self.session.level, self.result
        self.show(
            "board", self.presenter.board(regions_scene(level, found) if found else Scene(level)), level.name
        )
        self.show("side", centres_table(found) if found else self.waiting(), "Centres")

    def action_change_k(self, by: int) -> None:
        self._k = min(max(self._k + by, 1), MOST)
        self.refit()
