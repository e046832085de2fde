"""The Q-table in the side pane: scrolling it, and the overlays that `m` goes through."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from tui_explorer.coaching.appraisal import impossible_values, value_errors
from tui_explorer.text import counted, number, setting
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page, Part
from tui_explorer.ui.views.canvas import Line, Stack, View
from tui_explorer.ui.views.table import TableView

NOTES = {
    "learned": "what the agent has learned",
    "scaled": "the Q-table scaled to a maximum of 100",
    "rewards": "R, each move's mean reward; a dash is an impossible move",
    "optimal": "the solver's table, which the agent is heading for",
    "distance": "how far each entry is from the optimal one",
    "plain": "the board without the agent's marks",
}
OVERLAY = Command("table.overlay", "m", "View", "Show the optimal table, the distance to it, and more", True)
SCROLLING = (
    Command("table.page(-1)", "pageup", "Table up", "Scroll the table; the mouse wheel does too"),
    Command("table.page(1)", "pagedown", "Table down", "Scroll the table down"),
    Command("table.end(-1)", "home", "First", "Go to the top"),
    Command("table.end(1)", "end", "Last", "Go to the bottom"),
)


@lru_cache(maxsize=1)
def _comparison(agent: Agent, gamma: float) -> list[Line]:
    lines: list[Line] = [[(f"Compared at γ {setting(gamma)}", "muted")]]
    if count := int(impossible_values(agent, gamma).sum()):
        lines.append([(f"No game could earn {counted(count, 'value')} in the agent's table.", "warning")])
    return lines


@lru_cache(maxsize=1)
def _distance(agent: Agent, optimal: Agent) -> float:
    return float(value_errors(agent, optimal).max())


class QTable(Part):
    def __init__(self, page: Page, state: Callable[[], int]) -> None:
        super().__init__(page)
        self._state, self.overlay = state, "learned"
        self._scrolled_to: int | None = None
        self._optimal: tuple[object, Agent | None] = (None, None)  # what was asked for, and its answer

    @property
    def shows_answer(self) -> bool:
        return self.overlay in ("optimal", "distance")

    def follow_robot(self) -> None:
        self._scrolled_to = None

    def focus(self, wanted: int | None = None) -> int:
        """The state to keep in sight."""
        return next(state for state in (self._scrolled_to, wanted, self._state()) if state is not None)

    def _scroll(self, rows: int) -> None:
        listed = self.session.level.model.playable_states
        place = int(np.searchsorted(listed, self.focus())) + rows
        self._scrolled_to = int(listed[min(max(place, 0), len(listed) - 1)])

    def wheeled(self, message: Pane.Wheeled) -> None:
        if message.pane.id == "side":
            self._scroll(message.rows)
            self.page.redraw()

    def action_page(self, way: int) -> None:
        self._scroll(way * (self.page.size.height // 3 + 1))

    def action_end(self, way: int) -> None:
        self._scroll(way * self.session.level.model.states)

    def action_overlay(self) -> None:
        overlays = self.page.presenter.overlays
        self.overlay = overlays[(overlays.index(self.overlay) + 1) % len(overlays)]
        self.page.message = f"Showing {NOTES[self.overlay]}. Press m for more."

    def _gamma(self, agent: Agent) -> float:
        return self.session.settings().gamma if agent.gamma is None else agent.gamma

    def _optimal_for(self, agent: Agent) -> Agent | None:
        """The optimal table for this agent's gamma, once it has been worked out."""
        solver, gamma = self.session.solver, self._gamma(agent)
        if self._optimal[0] != (wanted := (solver, gamma)):
            self._optimal = (wanted, None)
            self.page.explorer.solving.start(
                lambda progress: solver.reporting_to(progress).optimal_agent(gamma),
                partial(self._solved, wanted),
            )
        return self._optimal[1]

    def _solved(self, wanted: object, optimal: Agent) -> None:
        if self._optimal[0] == wanted:
            self._optimal = (wanted, optimal)

    def on_the_board(self, agent: Agent | None) -> Agent | None:
        if self.overlay == "optimal":
            return self._optimal_for(agent or self.session.blank)
        return None if self.overlay == "plain" else agent

    def view(self, table: TableView, choice: int | None) -> tuple[View, str]:
        """The table as the overlay shows it, and its title."""
        agent, title = table.agent, "Q-table"
        optimal = self._optimal_for(agent) if self.shows_answer else None
        if optimal and self.overlay == "optimal":
            table, title = replace(table, agent=optimal, lit=None), "Optimal Q-table"
        elif optimal:
            table = replace(table, minus=optimal)
            title = f"Q - optimal Q · most {number(_distance(agent, optimal))}"
        view, title = self.page.presenter.table(table, title, self.overlay, choice)
        return Stack(view, _comparison(agent, self._gamma(agent))) if self.shows_answer else view, title
