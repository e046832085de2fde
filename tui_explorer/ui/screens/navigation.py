"""The ways to the other screens. Each is imported on first use, to keep the start quick."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType

from tui_explorer.errors import ExplorerError
from tui_explorer.play.race import Opponent, SavedRace, find_opponent
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import Command
from tui_explorer.ui.screens.page import Page, Part
from tui_explorer.world.level import Level

LEVELS = Command("navigation.levels", "o", "Levels", "Choose a level; see your medals and history")
LAB = Command("navigation.lab", "c", "Class", "See your tasks and the class board")
RACE = Command("navigation.race", "v", "Race", "Race the agent with the same dice", spoils=True)
REVIEW = Command("navigation.review", "e", "Review", "Explain each move of your last game", spoils=True)
STEP = Command("navigation.step", "n", "Step", "See one update at a time, with its arithmetic", spoils=True)
TOOLS = (
    Command("navigation.sweep", "X", "Experiment", "Compare settings over many seeds, with error bars", True),
    Command("navigation.iterate", "i", "Planning", "Value iteration, policy iteration, and what if", True),
    Command("navigation.edit", "E", "Edit", "Paint a copy of this level, and see its policy change", True),
    Command("navigation.generate", "N", "New level", "Generate a maze, a lake or a cave, or an empty grid"),
    Command(
        "navigation.examples",
        "M",
        "From examples",
        "The copycat, classifiers, k-means and the blackboard",
        True,
    ),
)


class Navigation(Part):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._push, self._last_experiment = page.app.push_screen, dict[str, str]()

    def open_level(self, load: Callable[[], Level]) -> None:
        def loaded(level: Level) -> None:
            if self.page.is_active:  # or else the player has moved on, with the level that they had
                self.page.explorer.open_level(level)

        self.page.jobs.start(lambda progress: load(), loaded)

    def action_levels(self) -> None:
        from tui_explorer.ui.screens.levels import LevelsScreen

        self._push(LevelsScreen())

    def action_lab(self) -> None:
        from tui_explorer.ui.screens.lab import LabScreen

        self._push(LabScreen())

    def action_race(self) -> None:
        from tui_explorer.ui.screens.race import RaceScreen, race_form

        snapshot = self.session.workers.snapshot
        guest = snapshot.agent if snapshot and snapshot.status == "loaded" else None
        form = race_form(self.session, self.session.current_settings(), guest is not None)
        if self.page.presenter.is_duel:
            self.page.ask(form, partial(self._duel, guest))
        else:
            self.page.ask(form, lambda plan: self._push(RaceScreen(plan, guest)))

    def _duel(self, guest: Agent | None, plan: SavedRace) -> None:
        """With two players the agent is in the game itself, so there is nothing to race side by side."""
        session, self.page.message = self.session, "The opponent is training."

        def begin(opponent: Opponent) -> None:
            self.page.message = ""
            session.face(opponent.name, opponent.agent, plan.second)

        self.page.jobs.start(
            lambda progress: find_opponent(session.solver.reporting_to(progress), plan, guest, progress),
            begin,
        )

    def resume_race(self) -> None:
        if not self.session.secret and (plan := self.session.unfinished.kept("race", SavedRace)):
            from tui_explorer.ui.screens.race import RaceScreen

            self._push(RaceScreen(plan))

    def action_review(self) -> None:
        from tui_explorer.ui.screens.review import ReviewScreen

        game = self.session.results.last_game()
        if game is None:
            raise ExplorerError("There is no game to review", "Finish one first.")
        self._push(ReviewScreen(game))

    def action_step(self) -> None:
        from tui_explorer.ui.screens.step import ENDLESS, INSTRUCTIVE, StepScreen

        settings, worker = self.session.workers.settings, self.session.workers.selected
        if settings and worker and settings.method.author and worker.asked.keys() <= {"algorithm", "seed"}:
            settings = self.session.settings(
                ENDLESS.over(worker.asked), INSTRUCTIVE
            )  # gamma 1 would hide bugs
        self._push(StepScreen(settings))

    def action_sweep(self) -> None:
        from tui_explorer.ui.screens.sweep import SweepScreen, sweep_form

        form = sweep_form(self.session, self._last_experiment)
        self.page.ask(form, lambda sweep: self._push(SweepScreen(sweep)))

    def action_iterate(self) -> None:
        from tui_explorer.ui.screens.planning import PlanningScreen

        self._push(PlanningScreen(self.session.current_settings().gamma))

    def action_edit(self) -> None:
        from tui_explorer.ui.screens.editor import EditorScreen

        self._push(EditorScreen(self.session))
        self.session.saw_answer(self.session.level)  # its arrows are the solver's

    def action_generate(self) -> None:
        from tui_explorer.ui.screens.generate import generate_form

        self.page.ask(generate_form(self.session), self.open_level)

    def action_examples(self) -> None:
        def show(menu: ModuleType) -> None:
            self.page.message = ""
            if self.page.is_active:
                self._push(menu.ExamplesMenu())

        self.page.message = "Loading scikit-learn."
        self.page.jobs.start(lambda progress: import_module("tui_explorer.ui.screens.examples.menu"), show)
