"""One update at a time."""

from collections.abc import Callable

from tui_explorer.text import counted, number
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.q_table import OVERLAY, SCROLLING, QTable
from tui_explorer.ui.screens.parts.steering import Steering
from tui_explorer.ui.screens.quiz import Quiz
from tui_explorer.ui.screens.tuning import settings_form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.scene import Scene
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
        *SCROLLING,
    )

    def __init__(self, settings: Settings | None) -> None:
        super().__init__()
        self.run = Run(self.session.level, settings or self.session.settings(ENDLESS, INSTRUCTIVE))
        self._agent: Agent = self.run.agent()
        self._restarts = 0
        self.run.restart_at(int(self.run.model.starts[0]))
        self.table = QTable(self, lambda: self.run.state)
        self.steering = Steering(self, lambda: self.run.state, self._play, self.table.follow_robot)

    def on_mount(self) -> None:
        self.run.compile(ahead=True)

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        self.table.wheeled(message)

    def _learn(self, deed: Callable[[], object]) -> None:
        deed()
        self._agent = self.run.agent()
        self.table.follow_robot()

    @property
    def shows_answer(self) -> bool:
        return self.table.shows_answer

    def heading(self) -> TitleBar:
        run, settings = self.run, self.run.settings
        rates = f"α {run.alpha:.3g}  γ {settings.gamma:.8g}  ε {number(run.epsilon)}"
        return TitleBar((f"seed {settings.seed}", "Step", settings.algorithm), rates)

    def hint(self) -> str:
        return "Press n for the agent's move, or steer it yourself."

    def draw(self) -> None:
        run, update = self.run, self.run.last_update()
        lit = (update.state, update.action) if update else None
        changed, choice, shown = lit and lit[0], self.steering.choice, self.table.on_the_board(self._agent)
        scene = Scene(run.level, you=run.state, agent=shown, lit=changed, choice=choice)
        self.show("board", self.presenter.board(scene), run.level.name)
        table = TableView(self._agent, self.table.focus(changed), run.state, lit)
        self.show("side", *self.table.view(table, choice))
        title = f"Update {run.steps:,} · {counted(run.episodes, 'episode')} done"
        told = self.presenter.told(update) if update else ""
        self.show("lower", explained(run.level, run.settings.algorithm, update, told), title)

    def _play(self, action: int) -> None:
        if self.run.model.allowed[self.run.state, action]:
            self._learn(lambda: self.run.step(action))

    def action_step(self) -> None:
        self._learn(lambda: self.run.step())

    def action_go(self) -> None:
        if not self.steering.play_choice():
            self.action_step()

    def action_skip(self) -> None:
        self._learn(lambda: self.run.skip(SKIP_EPISODES))

    def action_next_start(self) -> None:
        starts = self.run.model.starts.tolist()
        self._restarts += 1
        self.run.restart_at(starts[self._restarts % len(starts)])

    def action_settings(self) -> None:
        def start_again(options: Options) -> None:
            self.run = Run(self.session.level, self.session.settings(options))
            self.run.compile(ahead=True)
            self._agent = self.run.agent()

        self.ask(settings_form("Step with", self.session, self.run.settings.options()), start_again)

    def action_quiz(self) -> None:
        self.app.push_screen(Quiz(self.session, lambda: self._agent))
