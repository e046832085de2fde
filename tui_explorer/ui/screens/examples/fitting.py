"""What these screens share: a result that is worked out in the background, or a reason why there is none."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.examples import datasets
from tui_explorer.examples.models import CHOICES
from tui_explorer.progress import Cancelled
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
    return [
        Field(
            name,
            "" if value is None else setting(value),
            HINTS.get(name, ""),
            (CHOICES | choices).get(name, ()),
        )
        for name, value in named.items()
    ]


class Fitting(Page, Generic[Result]):
    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self.problem = ""
        self._is_working = self._is_stale = False

    def job(self) -> Callable[[], Result]:
        """The work for the settings as they are now."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.refit()

    def refit(self) -> None:
        """One fit runs at a time, and one that has been overtaken is dropped."""
        self.result, self.problem, self._is_stale = None, "", self._is_working
        if not self._is_working:
            self._is_working = True
            self.explorer.in_background(partial(self._try, self.job()), self._fitted)

    def _try(self, job: Callable[[], Result]) -> tuple[Result | None, str]:
        try:
            self.heartbeat(0)
            return job(), ""
        except ExplorerError as error:
            return None, error.sentence
        except Cancelled:
            return None, ""
        finally:
            self._cpu.rest()

    def _fitted(self, outcome: tuple[Result | None, str]) -> None:
        self._is_working = False
        if not self._is_stale:
            self.result, self.problem = outcome
        elif self.is_attached:
            self.refit()

    def heartbeat(self, share: float) -> None:
        if self._is_stale:
            raise Cancelled
        super().heartbeat(share)

    def waiting(self) -> Lines:
        words = self.problem
        return Lines(
            [[(words, "warning")], [], [("Press T for the settings.", "muted")]]
            if words
            else [[("Fitting.", "muted")]]
        )

    def examples(self, source: str) -> datasets.Dataset:
        session = self.session
        if source in datasets.BUNDLED:
            return datasets.bundled(source)
        if source == TEACHERS[1]:
            return datasets.from_games(session.level, datasets.perfect_games(session.solver, session.seed))
        session.player.keeper.flush()
        return datasets.from_games(session.level, session.player.scorebook.games(session.level))
