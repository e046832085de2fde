"""One update at a time."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer.text import counted, number
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.arena import SCROLLING
from tui_explorer.ui.screens.lenses import Lensed
from tui_explorer.ui.screens.quiz import Quiz
from tui_explorer.ui.screens.tuning import settings_form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.update import explained
from tui_explorer.world.options import Options

# Round numbers, from zeros, make the arithmetic easy to follow.
INSTRUCTIVE = Options(alpha=0.5, gamma=0.9, epsilon=0.3)
ENDLESS = Options(steps=10**12)
SKIP_EPISODES = 10


class StepScreen(Lensed):
    ABOUT = """
        A new agent learns here, one update at a time. Let it choose a move with n, or choose for it with the
        arrows: it learns from your moves just as from its own.

        The state that changed is lit on the board, and its entry in the table. The error is the target less
        the old value, and the update moves the old value a share α of the way to the target.
    """
    OFFERS = (
        commands.STEP._replace(help="Let the agent make one move, and learn from it"),
        commands.MOVE._replace(title="Your move"),
        commands.FULL_SPEED._replace(title="Skip", help=f"Run {SKIP_EPISODES} episodes"),
        commands.TUNE._replace(title="Settings", help="Start again with other settings"),
        commands.RESTART._replace(help="Drop this episode, and go to the next start"),
        commands.QUIZ,
        commands.OVERLAY,
        commands.PROCEED._replace(title="Go", help="Make the chosen move, or let the agent move"),
        *SCROLLING,
    )

    def __init__(self, settings: Settings | None) -> None:
        super().__init__()
        self.run = Run(self.session.level, settings or self.session.settings(ENDLESS, INSTRUCTIVE))
        self._agent: Agent = self.run.agent()
        self._ready, self._restarts = False, 0
        self.run.restart_at(int(self.run.model.starts[0]))
        self._waiting: list[partial[None]] = []

    def on_mount(self) -> None:
        self.explorer.in_background(partial(self.run.advance, 0), self._catch_up)

    def _catch_up(self, _: None) -> None:
        self._ready = True
        for deed in self._waiting:
            self._learn(deed)

    def _learn(self, deed: partial[None]) -> None:
        """Keys pressed while the loop is compiling wait their turn."""
        if not self._ready:
            self._waiting.append(deed)
            return
        deed()
        self._agent, self._browsing = self.run.agent(), None

    @property
    def state(self) -> int:
        return self.run.state

    def body(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield Pane("board")
            yield Pane("side")
        yield Pane("lower")

    def heading(self) -> TitleBar:
        run, settings = self.run, self.run.settings
        rates = f"α {run.alpha:.3g}  γ {settings.gamma:.8g}  ε {number(run.epsilon)}"
        return TitleBar((f"seed {settings.seed}", "Step", settings.algorithm), rates)

    def advice(self) -> str:
        return (
            "Press n for the agent's move, or steer it yourself." if self._ready else "Compiling the learner."
        )

    def draw(self) -> None:
        run, update = self.run, self.run.last_update()
        lit = (update.state, update.action) if update else None
        scene = Scene(
            run.level,
            you=run.state,
            agent=self.on_the_board(self._agent),
            lit=lit and lit[0],
            choice=self.choice,
        )
        self.show("board", board(scene), run.level.name)
        self.show("side", *self.table(self._agent, self.table_focus(lit and lit[0]), run.state, lit))
        title = f"Update {run.steps:,} · {counted(run.episodes, 'episode')} done"
        self.show("lower", explained(run.level, run.settings.algorithm, update), title)

    def play(self, action: int) -> None:
        if self.run.model.allowed[self.state, action] and (self._ready or self.choice is None):
            self._learn(partial(self._step, action))

    def _step(self, *action: int) -> None:
        self.run.step(*action)

    def do_step(self) -> None:
        self._learn(partial(self._step))

    def do_proceed(self) -> None:
        if not self.play_choice():
            self.do_step()

    def do_full_speed(self) -> None:
        self._learn(partial(self._skip))

    def _skip(self) -> None:
        self.run.skip(SKIP_EPISODES)

    def do_restart(self) -> None:
        starts = self.run.model.starts.tolist()
        self._restarts += 1
        self.run.restart_at(starts[self._restarts % len(starts)])

    def do_tune(self) -> None:
        def start_again(options: Options) -> None:
            self.run = Run(self.session.level, self.session.settings(options))
            self._agent = self.run.agent()

        self.ask(settings_form("Step with", self.session, self.run.settings.options()), start_again)

    def do_quiz(self) -> None:
        self.app.push_screen(Quiz(self.session, lambda: self._agent))
