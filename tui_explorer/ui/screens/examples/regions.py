"""k-means on the level."""

from collections.abc import Callable
from functools import cached_property

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer.examples.datasets import features_of
from tui_explorer.examples.regions import Clusters, regions
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.examples.fitting import Fitting
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board
from tui_explorer.ui.views.examples import centres_table, regions_scene
from tui_explorer.ui.views.scene import Scene

MOST = 12


class RegionsScreen(Fitting[Clusters]):
    ABOUT = """
        k-means is given each state's learned value, row and column, scaled to count alike, and no answers.
        It finds k centres, and each state belongs to the nearest. Inertia is the sum of the squared
        distances to them: it falls as k grows, so look for the k after which it falls little.
    """
    OFFERS = (
        commands.FASTER._replace(title="More regions", help="Raise k"),
        commands.SLOWER._replace(title="Fewer", help="Lower k"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._k = min(4, len(self.session.level.model.playable_states))

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("board")
            yield Pane("side")

    @cached_property
    def _agent(self) -> Agent:
        """The shown worker's, or else one trained for the purpose."""
        session = self.session
        features_of(session.level)  # refuses a large level before training
        if session.team.snapshot:
            return session.team.snapshot.agent
        return Run(session.level, session.settings()).finish(self.heartbeat).agent()

    def job(self) -> Callable[[], Clusters]:
        k, seed = self._k, self.session.seed
        return lambda: regions(self._agent, k, seed)

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, "Regions"), f"k = {self._k}")

    def draw(self) -> None:
        level, found = self.session.level, self.result
        self.show("board", board(regions_scene(level, found) if found else Scene(level)), level.name)
        self.show("side", centres_table(found) if found else self.waiting(), "Centres")

    def do_faster(self, by: int = 1) -> None:
        self._k = min(max(self._k + by, 1), MOST)
        self.refit()

    def do_slower(self) -> None:
        self.do_faster(-1)
