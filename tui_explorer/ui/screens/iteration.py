"""Value iteration, sweep by sweep."""

from functools import partial

import numpy as np

from tui_explorer.progress import Progress
from tui_explorer.text import number
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.q_table import SCROLLING, QTable
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.plot import Mark, Plot, Series
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.options import Options

SETTLED = 1e-6
MOST_SWEEPS = 5000


class IterationScreen(Page):
    ABOUT = """
        Value iteration is told the rules, so it never has to play. Each sweep gives every move the worth
        Σ p × (r + γ × V(s')), using the values of the sweep before, and every state the worth of its best move.

        After k sweeps the values are those of a game with k moves left. Q-learning heads for the same
        table, from experience alone.
    """
    OFFERS = (
        Command("sweep", "n", "Sweep", "Update every state once"),
        Command("keep_sweeping", "g", "Play", "Sweep until the values settle"),
        Command("pause", "p", "Pause", "Stop sweeping"),
        Command("reset", "r", "Restart", "Go back to zeros"),
        Command("gamma", "T", "Gamma", "Start again with another gamma"),
        *SCROLLING,
    )

    def __init__(self, gamma: float) -> None:
        super().__init__()
        self._gamma = gamma
        self.table, self.animation = QTable(self, lambda: self.session.game.start), Animation(self)
        self._wanted = 0
        self.agent: Agent
        self.changes: list[float]
        self.action_reset()

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        self.table.wheeled(message)

    @property
    def shows_answer(self) -> bool:
        return bool(self.changes)

    @property
    def is_finished(self) -> bool:
        return len(self.changes) >= MOST_SWEEPS or (bool(self.changes) and self.changes[-1] < SETTLED)

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, "Value iteration"), f"γ {self._gamma:.8g}")

    def hint(self) -> str:
        if not self.is_finished:
            return "Press n for one sweep, or g to watch them all."
        is_settled = self.changes[-1] < SETTLED
        return "The values have settled." if is_settled else "They do not settle: lower gamma (T)."

    def draw(self) -> None:
        sweeps, level = len(self.changes), self.session.level
        self.show("board", self.presenter.board(Scene(level, agent=self.agent)), f"After sweep {sweeps}")
        self.show("side", TableView(self.agent, self.table.focus()), "Q-table")
        curve = Series(range(1, sweeps + 1), self.changes, "primary")
        plot = Plot((curve,), (Mark(0, "settled", "success"),), max(sweeps, 10), "sweeps")
        self.show("main", plot, "Largest change in a value")
        change = f"Change: {number(self.changes[-1], 6)}" if sweeps else ""
        rule = "V(s) ←─ the best move's Σ p × (r + γ × V(s'))"
        self.show("aside", Lines([[(rule, "")], [], [(change, "bold")]]), "Rule")

    def action_sweep(self, sweeps: int = 1) -> None:
        self._wanted += sweeps
        if self._wanted and not self.jobs.running and not self.is_finished:
            sweeps, self._wanted = self._wanted, 0
            self.jobs.start(partial(self._sweep, self.agent, sweeps), self._swept, group="sweep")

    def _sweep(self, start: Agent, sweeps: int, progress: Progress) -> tuple[Agent, list[float]]:
        solver, model, changes = self.session.solver, start.level.model, list(self.changes)
        q, values = start.q, np.where(model.playable, start.values, 0)
        for _ in range(min(sweeps, MOST_SWEEPS - len(changes))):
            q, before = solver.table(values, self._gamma), values
            values = np.where(model.playable, q.max(axis=1), 0)
            changes.append(float(np.abs(values - before).max()))
            progress(0)
            if changes[-1] < SETTLED:
                break
        return Agent(start.level, q, chosen=q.argmax(axis=1)), changes

    def _swept(self, result: tuple[Agent, list[float]]) -> None:
        self.agent, self.changes = result
        self.action_sweep(0)

    def action_keep_sweeping(self) -> None:
        def advance(sweeps: int) -> bool:
            self.action_sweep(0 if self.jobs.running else min(sweeps, 50))
            return not self.is_finished

        self.animation.start(advance)

    def action_pause(self) -> None:
        self.animation.stop()

    def action_reset(self) -> None:
        self.animation.stop()
        self.jobs.cancel()
        blank = self.session.blank
        self.agent, self._wanted = Agent(blank.level, blank.q, blank.visits), 0
        self.changes = []

    def action_gamma(self) -> None:
        def start_again(options: Options) -> None:
            self._gamma = self.session.settings(options).gamma
            self.action_reset()

        field = Field(
            "gamma", f"{self._gamma:.12g}", "from 0 to 1", locked="gamma" in self.session.lock.fixed
        )
        self.ask(Form("Value iteration", [field], lambda typed: Options.of(**typed)), start_again)
