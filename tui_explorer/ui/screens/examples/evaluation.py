"""Testing a classifier."""

from collections.abc import Callable
from typing import NamedTuple

from tui_explorer import forms
from tui_explorer.examples import evaluation
from tui_explorer.examples.datasets import BUNDLED
from tui_explorer.examples.evaluation import Hypothesis, Method, Report, Trial
from tui_explorer.examples.models import ModelSpec
from tui_explorer.progress import Progress
from tui_explorer.ui.commands import Command
from tui_explorer.ui.screens.examples.fitting import TEACHERS, FittedPage, fields_of
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.examples import Confusion, fitting_plot, ranking, summary


class Findings(NamedTuple):
    report: Report
    curve: list[Trial]
    hypotheses: list[Hypothesis]


class EvaluationScreen(FittedPage[Findings]):
    ABOUT = """
        The classifier is tested on examples that it did not learn from. In the confusion matrix a row is
        the true class and a column the prediction. Precision is the share of a class's predictions that were
        right, and recall the share of its examples that were found.

        Where training accuracy is far above test accuracy the model overfits, and where both are low it
        underfits. Likelihood favours the model that best fits the examples that it learned from, so it rewards
        memorising. The prior shrinks with every number that a model must remember, and so favours the simple.
    """
    PANES = ("confusion hypotheses", "main aside")
    OFFERS = (
        Command("settings", "T", "Settings", "Choose the data, the model and the test"),
        Command("toggle_prior", "m", "Prior", "Rank the models with or without the prior"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._source, self._spec, self._method = "iris", ModelSpec(), Method(folds=5, seed=self.session.seed)
        self._with_prior = False

    def job(self) -> Callable[[Progress], Findings]:
        source, spec, method = self._source, self._spec, self._method

        def work(progress: Progress) -> Findings:
            report = evaluation.evaluate(spec, data := self.examples(source, progress), method, progress)
            curve = evaluation.fitting_curve(spec, data, method, progress)
            return Findings(report, curve, evaluation.hypotheses(data, method.seed, progress))

        return work

    def heading(self) -> TitleBar:
        folds = self._method.folds
        return TitleBar((self._source, self._spec.title), f"{folds} folds" if folds else "75/25 holdout")

    def hint(self) -> str:
        notes = self.result.report.notes if self.result else []
        usual = "Likelihood is on the training examples: press m to penalise memorising."
        return notes[0] if len(notes) == 1 else usual

    def draw(self) -> None:
        found, blank, grown = self.result, Lines([]), "k" if self._spec.model == "knn" else "a tree's depth"
        self.show(
            "confusion", Confusion(found.report.scores) if found else self.waiting(), "Confusion matrix"
        )
        title = "Likelihood × prior" if self._with_prior else "Likelihood"
        self.show("hypotheses", ranking(found.hypotheses, self._with_prior) if found else blank, title)
        self.show("main", fitting_plot(found.curve, grown) if found else blank, f"Accuracy as {grown} grows")
        self.show("aside", summary(found.report, self._method.cost) if found else blank, "Scores")

    def action_toggle_prior(self) -> None:
        self._with_prior = not self._with_prior

    def action_settings(self) -> None:
        def read(typed: dict[str, str]) -> tuple[str, ModelSpec, Method]:
            return (
                typed["examples"],
                forms.convert_parts(typed, ModelSpec),
                forms.convert_parts(typed, Method),
            )

        def chosen(answer: tuple[str, ModelSpec, Method]) -> None:
            self._source, self._spec, self._method = answer
            self.refit()

        source = Field("examples", self._source, choices=(*BUNDLED, *TEACHERS))
        self.ask(Form("Evaluate", [source, *fields_of(self._spec), *fields_of(self._method)], read), chosen)
