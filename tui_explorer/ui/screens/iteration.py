"""Value iteration, sweep by sweep."""

from functools import partial

import numpy as np

from tui_explorer.text import number
from tui_explorer.training.agent import Agent
from tui_explorer.ui import commands
from tui_explorer.ui.screens.arena import SCROLLING, Arena
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.plot import Mark, Plot, Series
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.options import Options

SETTLED = 1e-6
MOST_SWEEPS = 5000


class IterationScreen(Arena):
    ABOUT = """
        Value iteration is told the rules, so it never has to play. Each sweep gives every move the worth
        Σ p × (r + γ × V(s')), using the values of the sweep before, and every state the worth of its best move.

        After k sweeps the values are those of a game with k moves left. Q-learning heads for the same
        table, from experience alone.
    """
    OFFERS = (
        commands.STEP._replace(title="Sweep", help="Update every state once"),
        commands.WATCH._replace(title="Play", help="Sweep until the values settle"),
        commands.PAUSE._replace(help="Stop sweeping"),
        commands.RESTART._replace(help="Go back to zeros"),
        commands.TUNE._replace(title="Gamma", help="Start again with another gamma"),
        *SCROLLING,
    )

    def __init__(self, gamma: float) -> None:
        super().__init__()
        self._gamma = gamma
        self._is_busy, self._wanted = False, 0
        self.agent: Agent
        self.changes: list[float]
        self.do_restart()

    @property
    def state(self) -> int:
        return self.session.game.start

    @property
    def shows_answer(self) -> bool:
        return bool(self.changes)

    @property
    def is_finished(self) -> bool:
        return len(self.changes) >= MOST_SWEEPS or (bool(self.changes) and self.changes[-1] < SETTLED)

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, "Value iteration"), f"γ {self._gamma:.8g}")

    def advice(self) -> str:
        if not self.is_finished:
            return "Press n for one sweep, or g to watch them all."
        return (
            "The values have settled."
            if self.changes[-1] < SETTLED
            else "They do not settle: lower gamma (T)."
        )

    def draw(self) -> None:
        sweeps, level = len(self.changes), self.session.level
        self.show("board", board(Scene(level, agent=self.agent)), f"After sweep {sweeps}")
        self.show("side", TableView(self.agent, self.table_focus()), "Q-table")
        curve = Series(range(1, sweeps + 1), self.changes, "primary")
        self.show(
            "main",
            Plot((curve,), (Mark(0, "settled", "success"),), max(sweeps, 10), "sweeps"),
            "Largest change in a value",
        )
        change = f"Change: {number(self.changes[-1], 6)}" if sweeps else ""
        self.show(
            "aside",
            Lines([[("V(s) ←─ the best move's Σ p × (r + γ × V(s'))", "")], [], [(change, "bold")]]),
            "Rule",
        )

    def do_step(self, sweeps: int = 1) -> None:
        self._wanted += sweeps
        if self._wanted and not self._is_busy and not self.is_finished:
            self._is_busy, sweeps, self._wanted = True, self._wanted, 0
            self.explorer.in_background(partial(self._sweep, self.agent, sweeps), self._swept)

    def _sweep(self, start: Agent, sweeps: int) -> tuple[Agent, Agent, list[float]]:
        solver, model, changes = self.session.solver, start.level.model, list(self.changes)
        q, values = start.q, np.where(model.playable, start.values, 0)
        for _ in range(min(sweeps, MOST_SWEEPS - len(changes))):
            q, before = solver.table(values, self._gamma), values
            values = np.where(model.playable, q.max(axis=1), 0)
            changes.append(float(np.abs(values - before).max()))
            self.heartbeat(0)
            if changes[-1] < SETTLED:
                break
        return start, Agent(start.level, q, chosen=q.argmax(axis=1)), changes

    def _swept(self, result: tuple[Agent, Agent, list[float]]) -> None:
        self._is_busy = False
        if result[0] is self.agent:  # or else it was restarted meanwhile
            _, self.agent, self.changes = result
        if self.is_attached:
            self.do_step(0)

    def do_watch(self) -> None:
        def advance(sweeps: int) -> bool:
            self.do_step(0 if self._is_busy else min(sweeps, 50))
            return not self.is_finished

        self.animate_moves(advance)

    def do_pause(self) -> None:
        self.stop_animating()

    def do_restart(self) -> None:
        self.stop_animating()
        blank = self.session.blank
        self.agent, self._wanted = Agent(blank.level, blank.q, blank.visits), 0
        self.changes = []

    def do_tune(self) -> None:
        def start_again(options: Options) -> None:
            self._gamma = self.session.settings(options).gamma
            self.do_restart()

        field = Field(
            "gamma", f"{self._gamma:.12g}", "from 0 to 1", locked="gamma" in self.session.lock.fixed
        )
        self.ask(Form("Value iteration", [field], lambda typed: Options.of(**typed)), start_again)
