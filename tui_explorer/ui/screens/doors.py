"""The ways from the main screen to the others. Each is imported on first use, to keep the start quick."""

from functools import partial
from importlib import import_module
from types import ModuleType

from tui_explorer.errors import ExplorerError
from tui_explorer.play.race import Opponent, SavedRace, find_opponent
from tui_explorer.training.agent import Agent
from tui_explorer.ui.screens.workshop import Workshop
from tui_explorer.world.level import Level


class Doors(Workshop):
    def __init__(self) -> None:
        super().__init__()
        self._last_experiment: dict[str, str] = {}

    def open_level(self, level_id: str) -> None:
        self.explorer.in_background(partial(self.session.player.load_level, level_id), self._open)

    def _open(self, level: Level) -> None:
        if self.app.screen is self:  # or else the player has moved on, with the level that they had
            self.explorer.open_level(level)

    def do_levels(self) -> None:
        from tui_explorer.ui.screens.levels import LevelsScreen

        self.app.push_screen(LevelsScreen())

    def do_lab(self) -> None:
        from tui_explorer.ui.screens.lab import LabScreen

        self.app.push_screen(LabScreen())

    def do_race(self) -> None:
        from tui_explorer.ui.screens.race import RaceScreen, race_form

        snapshot = self.session.team.snapshot
        guest = snapshot.agent if snapshot and snapshot.status == "loaded" else None
        form = race_form(self.session, self.session.current_settings(), guest is not None)
        if self.session.level.model.two_player:
            self.ask(form, partial(self._duel, guest))
        else:
            self.ask(form, lambda plan: self.app.push_screen(RaceScreen(plan, guest)))

    def _duel(self, guest: Agent | None, plan: SavedRace) -> None:
        """With two players the agent is in the game itself, so there is nothing to race side by side."""
        session, self.message = self.session, "The opponent is training."

        def begin(opponent: Opponent) -> None:
            self.message = ""
            session.face(opponent.name, opponent.agent, plan.second)

        self.explorer.in_background(
            partial(find_opponent, session.solver, plan, guest, self.heartbeat), begin
        )

    def resume_race(self) -> None:
        if not self.session.secret and (plan := self.session.kept("race", SavedRace)):
            from tui_explorer.ui.screens.race import RaceScreen

            self.app.push_screen(RaceScreen(plan))

    def do_review(self) -> None:
        from tui_explorer.ui.screens.review import ReviewScreen

        game = self.session.last_game()
        if game is None:
            raise ExplorerError("There is no game to review", "Finish one first.")
        self.app.push_screen(ReviewScreen(game))

    def do_step(self) -> None:
        from tui_explorer.ui.screens.step import StepScreen

        self.app.push_screen(StepScreen(self.session.team.settings))

    def do_sweep(self) -> None:
        from tui_explorer.ui.screens.sweep import SweepScreen, sweep_form

        self.ask(
            sweep_form(self.session, self._last_experiment),
            lambda sweep: self.app.push_screen(SweepScreen(sweep)),
        )

    def do_iterate(self) -> None:
        from tui_explorer.ui.screens.iteration import IterationScreen

        self.app.push_screen(IterationScreen(self.session.current_settings().gamma))

    def do_edit(self) -> None:
        from tui_explorer.ui.screens.editor import EditorScreen

        self.app.push_screen(EditorScreen(self.session))
        self.session.saw_answer(self.session.level)  # its arrows are the solver's

    def do_generate(self) -> None:
        from tui_explorer.ui.screens.generate import generate_form

        self.ask(
            generate_form(self.session),
            lambda make: self.explorer.in_background(make, self._open),
        )

    def do_examples(self) -> None:
        def show(menu: ModuleType) -> None:
            self.message = ""
            if self.app.screen is self:
                self.app.push_screen(menu.ExamplesMenu())

        self.message = "Loading scikit-learn."
        self.explorer.in_background(partial(import_module, "tui_explorer.ui.screens.examples.menu"), show)

    def do_quiz(self) -> None:
        from tui_explorer.ui.screens.quiz import Quiz

        worker = self.worker
        self.app.push_screen(Quiz(self.session, lambda: worker.snapshot.agent))
