"""The robot that copies you."""

from collections.abc import Callable

from tui_explorer import forms
from tui_explorer.examples.copycat import Copycat, train_copycat
from tui_explorer.examples.models import ModelSpec
from tui_explorer.progress import Progress
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, Command
from tui_explorer.ui.screens.examples.fitting import TEACHERS, FittedPage, fields_of
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.race import RaceScreen, race_form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.examples import Scrolled, copycat_scene, copycat_verdict
from tui_explorer.ui.views.scene import Scene


class CopycatScreen(FittedPage[Copycat]):
    ABOUT = """
        Every move of your stored games is an example: a few facts about the state, and the move that you
        chose. A classifier learns to predict the move, and the copycat plays its predictions.

        It never sees a reward, so it copies your mistakes, and where you have never been it can only guess.
        Highlighted arrows have an example behind them. A ? marks a move that is not a best one.
    """
    PANES = ("board side", "lower")
    OFFERS = (
        Command("model", "T", "Model", "Choose the teacher and the classifier"),
        Command("race", "v", "Race", "Race the copycat and the Q-learner together"),
        Command("scroll", ARROWS, "Scroll", "Scroll the model's description"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._spec, self._top = ModelSpec("tree"), 0
        self._teacher = TEACHERS[self.session.results.best_score is None]
        self._features = ""

    @property
    def shows_answer(self) -> bool:
        return self.result is not None  # its map tells best moves from others

    def job(self) -> Callable[[Progress], Copycat]:
        spec, teacher, session = self._spec, self._teacher, self.session

        def work(progress: Progress) -> Copycat:
            data = self.examples(teacher, progress)
            self._features = f"{len(data.y):,} examples. Features: {', '.join(data.features)}."
            return train_copycat(session.solver.reporting_to(progress), spec, data, session.seed)

        return work

    def heading(self) -> TitleBar:
        return TitleBar(("Copycat", self._spec.title), f"taught by {self._teacher}")

    def hint(self) -> str:
        has_played = self.session.results.best_score is not None
        return "" if has_played else "Finish a game on this level, and it can learn from you."

    def draw(self) -> None:
        session, copycat, snapshot = self.session, self.result, self.session.workers.snapshot
        scene = copycat_scene(copycat) if copycat else Scene(session.level)
        self.show("board", self.presenter.board(scene), session.level.name)
        learner = snapshot.greedy_score if snapshot and not self.presenter.is_duel else None
        skill = session.results.best_skill
        verdict = copycat_verdict(copycat, skill, learner, session.par) if copycat else self.waiting()
        self.show("side", verdict, "Expected score")
        self.show("lower", Scrolled(self._features, copycat.notes if copycat else [], self._top), "The model")

    def action_scroll(self, direction: int) -> None:
        lines = len(self.result.notes) if self.result else 0
        self._top = max(min(self._top + 3 * commands.forward(direction), lines - 1), 0)

    def action_model(self) -> None:
        def read(typed: dict[str, str]) -> tuple[str, ModelSpec]:
            return typed["teacher"], forms.convert_parts(typed, ModelSpec)

        def chosen(answer: tuple[str, ModelSpec]) -> None:
            (self._teacher, self._spec), self._top = answer, 0
            self.refit()

        fields = [Field("teacher", self._teacher, choices=TEACHERS), *fields_of(self._spec)]
        self.ask(Form("Copycat", fields, read), chosen)

    def action_race(self) -> None:
        session, copycat = self.session, self.result
        if copycat is None:
            self.message = "There is no copycat to race."
        elif self.presenter.is_duel:
            session.face("the copycat", copycat.agent, second=True)
            self.message = "It is now your opponent on the main screen."
        else:
            form = race_form(session, session.current_settings(), has_guest=False)
            self.ask(form, lambda plan: self.app.push_screen(RaceScreen(plan, copycat=copycat.agent)))
