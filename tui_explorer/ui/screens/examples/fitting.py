"""What these screens share: a result that is worked out in the background, or a reason why there is none."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.examples import datasets
from tui_explorer.examples.models import CHOICES
from tui_explorer.progress import Progress
from tui_explorer.text import setting
from tui_explorer.ui.screens.form import Field
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.canvas import Lines

Result = TypeVar("Result")

TEACHERS = ("your games", "perfect player")
HINTS = {
    "k": "neighbours, or clusters",
    "metric": "for k-NN",
    "kernel": "for the SVM",
    "margin": "for the SVM",
    "depth": "for the tree; empty: no limit",
    "rate": "for the perceptron",
    "folds": "empty: a 75/25 holdout",
    "costly": "worst class to miss; empty: rarest",
    "cost": "of missing it; other errors cost 1",
}


def fields_of(values: Struct, **choices: tuple[str, ...]) -> list[Field]:
    named = {name: getattr(values, name) for name in values.__struct_fields__}
    typed = {name: "" if value is None else setting(value) for name, value in named.items()}
    offered = CHOICES | choices
    return [Field(name, text, HINTS.get(name, ""), offered.get(name, ())) for name, text in typed.items()]


class FittedPage(Page, Generic[Result]):
    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self.problem = ""

    def job(self) -> Callable[[Progress], Result]:
        """The work for the settings as they are now."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.refit()

    def refit(self) -> None:
        def fit(progress: Progress) -> tuple[Result | None, str]:
            progress(0)
            try:
                return work(progress), ""
            except ExplorerError as error:
                return None, error.sentence
            finally:
                progress(1)  # pays for the CPU that it has used

        self.result, self.problem, work = None, "", self.job()
        self.jobs.start(fit, self._fitted, group="fit")

    def _fitted(self, outcome: tuple[Result | None, str]) -> None:
        self.result, self.problem = outcome

    def waiting(self) -> Lines:
        if self.problem:
            return Lines([[(self.problem, "warning")], [], [("Press T for the settings.", "muted")]])
        return Lines([[("Fitting.", "muted")]])

    def examples(self, source: str, progress: Progress) -> datasets.Dataset:
        session = self.session
        if source in datasets.BUNDLED:
            return datasets.bundled(source)
        if source == TEACHERS[1]:
            games = datasets.perfect_games(session.solver.reporting_to(progress), session.seed)
            return datasets.from_games(session.level, games)
        session.player.writes.flush()
        return datasets.from_games(session.level, session.player.scorebook.games(session.level))
