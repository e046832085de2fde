"""One update at a time."""

from collections.abc import Callable

from tui_explorer.algorithms.registry import Spot
from tui_explorer.play.tutor import Tutor
from tui_explorer.text import counted
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.homework import OUTPUT, Homework
from tui_explorer.ui.screens.parts.q_table import OVERLAY, SCROLLING, QTable
from tui_explorer.ui.screens.parts.steering import Steering
from tui_explorer.ui.screens.quiz import Quiz
from tui_explorer.ui.screens.tuning import settings_form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.homework import fault_view, tutor_lines
from tui_explorer.ui.views.ideas import choice_line, choice_patches, spot_key, spot_line, spot_patches
from tui_explorer.ui.views.scene import Patch, Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.ui.views.update import explained
from tui_explorer.world.options import Options

# Round numbers, from zeros, make the arithmetic easy to follow.
INSTRUCTIVE = Options(alpha=0.5, gamma=0.9, epsilon=0.3)
ENDLESS = Options(steps=10**12)
SKIP_EPISODES = 10


class StepScreen(Page):
    ABOUT = """
        A new agent learns here, one update at a time. Let it choose a move with n, or choose for it with the
        arrows: it learns from your moves just as from its own.

        The state that changed is lit on the board, and its entry in the table. The error is the target less
        the old value, and the update moves the old value a share α of the way to the target.
    """
    PANES = ("board side", "lower")
    OFFERS = (
        Command("step", "n", "Step", "Let the agent make one move, and learn from it"),
        Command("steering.move", ARROWS, "Your move", ALSO_LETTERS),
        Command("skip", "f", "Skip", f"Run {SKIP_EPISODES} episodes"),
        Command("settings", "T", "Settings", "Start again with other settings"),
        Command("next_start", "r", "Restart", "Drop this episode, and go to the next start"),
        commands.QUIZ,
        OVERLAY,
        Command("go", ENTER, "Go", "Make the chosen move, or let the agent move"),
        *(OUTPUT, *SCROLLING),
    )

    def __init__(self, settings: Settings | None) -> None:
        super().__init__()
        self.table = QTable(self, lambda: self.run.state)
        self.steering = Steering(self, lambda: self.run.state, self._play, self.table.follow_robot)
        self.homework, self.animation = Homework(self), Animation(self)
        self._begin(settings or self.session.settings(ENDLESS, INSTRUCTIVE))

    def _begin(self, settings: Settings) -> None:
        self.run = Run(self.session.level, settings)
        self.run.restart_at(int(self.run.model.starts[0]))
        self._agent: Agent = self.run.agent()
        self._restarts, self._spots, self._spots_in_sight = 0, list[Spot](), 0
        self._tutor = Tutor(self.run, self.session.player.learner)

    def on_mount(self) -> None:
        self.run.compile(ahead=True)

    def learner_saved(self) -> None:
        if self.run.author:
            self._begin(self.run.settings)

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        self.table.wheeled(message)

    def _learn(self, deed: Callable[[], object]) -> None:
        deed()
        self._agent, self._spots = self.run.agent(), self.run.spots()
        self.table.follow_robot()
        self.animation.stop()
        self._spots_in_sight = len(self._spots)
        if self.run.settings.method.waits and (update := self.run.last_update()) and update.ended:
            self._spots_in_sight = 1
            self.animation.start(self._flow_back)

    def _flow_back(self, moves: int) -> bool:
        self._spots_in_sight += moves * (1 + len(self._spots) // 15)
        return self._spots_in_sight < len(self._spots)

    @property
    def shows_answer(self) -> bool:
        return self.table.shows_answer

    def heading(self) -> TitleBar:
        run, settings = self.run, self.run.settings
        rates = f"α {run.alpha:.3g}  γ {settings.gamma:.8g}  {settings.explorer.symbol} {run.exploring:.3g}"
        return TitleBar((f"seed {settings.seed}", "Step", settings.algorithm), rates)

    def hint(self) -> str:
        if self._tutor.first_wrong:
            return f"Update {self._tutor.first_wrong:,} was the first to differ. Save a fix, and it starts again."
        if self.run.author and (own := self.session.player.learner) and own.draft.known_faults:
            return "The check has found a fault: O shows it. Press n for a move, or f for many."
        return "Press n for the agent's move, or steer it yourself."

    def draw(self) -> None:
        run, update, tutor, level = self.run, self.run.last_update(), self._tutor, self.run.level
        lit = (tutor.wrong.state, tutor.wrong.action) if tutor.wrong else update.changed if update else None
        changed, choice, shown = lit and lit[0], self.steering.choice, self.table.on_the_board(self._agent)
        spots, weights, patches = self._spots[: self._spots_in_sight], run.weights(), dict[int, Patch]()
        if shown is self._agent:
            patches = spot_patches(level, spots) | choice_patches(run, weights)
        if tutor.wrong:
            patches[tutor.wrong.state] = Patch("✗", "error", stands_out=True)
        scene = Scene(
            level,
            you=run.state,
            agent=shown,
            lit=changed,
            choice=choice,
            patches=patches,
            key=spot_key(run.settings, spots),
        )
        self.show("board", self.presenter.board(scene), level.name)
        table = TableView(self._agent, self.table.focus(changed), run.state, lit, is_wrong=bool(tutor.wrong))
        self.show("side", *self.table.view(table, choice))
        if tutor.error:
            return self.show("lower", fault_view(tutor.error), tutor.error.place)
        title = f"Update {run.steps:,} · {counted(run.episodes, 'episode')} done"
        if run.settings.method.picture:
            title = title.replace("Update", "Step")
        told = self.presenter.told(update) if update else ""
        more = [*tutor_lines(tutor), *spot_line(run, self._spots), *choice_line(run, weights)]
        self.show("lower", explained(level, run.settings, update, told, more), title)

    def _play(self, action: int) -> None:
        if self.run.model.allowed[self.run.state, action]:
            self._learn(lambda: self._tutor.step(action))

    def action_step(self) -> None:
        self._learn(self._tutor.step)

    def action_go(self) -> None:
        if not self.steering.play_choice():
            self.action_step()

    def action_skip(self) -> None:
        self._learn(lambda: self._tutor.skip(SKIP_EPISODES))

    def action_next_start(self) -> None:
        starts = self.run.model.starts.tolist()
        self._restarts += 1
        self.run.restart_at(starts[self._restarts % len(starts)])
        self._spots = []

    def action_settings(self) -> None:
        def start_again(options: Options) -> None:
            self._begin(self.session.settings(options))
            self.run.compile(ahead=True)

        self.ask(settings_form("Step with", self.session, self.run.settings.options()), start_again)

    def action_quiz(self) -> None:
        self.app.push_screen(Quiz(self.session, lambda: self._agent))
