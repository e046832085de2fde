"""The ways to look at a Q-table, which `m` goes through."""

from functools import partial

import numpy as np

from tui_explorer.learning.agent import Agent
from tui_explorer.text import number
from tui_explorer.ui.screens.arena import Arena
from tui_explorer.ui.views.canvas import View
from tui_explorer.ui.views.table import TableView

TITLES = {
    "learned": "Q-table",
    "optimal": "Optimal Q-table",
    "distance": "Q - optimal Q",
    "plain": "Q-table",
}
NOTES = {
    "learned": "what the agent has learned",
    "optimal": "the solver's table, which the agent is heading for",
    "distance": "how far each entry is from the optimal one",
    "plain": "the map without shading",
}


class Lensed(Arena):
    def __init__(self) -> None:
        super().__init__()
        self.lens = "learned"
        self._optimal: tuple[object, Agent | None] = (None, None)  # what was asked for, and its answer
        self._largest: tuple[object, float] = (None, 0.0)

    def lenses(self) -> list[str]:
        return list(TITLES)

    def do_overlay(self) -> None:
        lenses = self.lenses()
        self.lens = lenses[(lenses.index(self.lens) + 1) % len(lenses)]
        self.message = f"Showing {NOTES[self.lens]}. Press m for more."

    def optimal_for(self, agent: Agent) -> Agent | None:
        """The optimal table for this agent's gamma, once it has been worked out."""
        session = self.session
        gamma = (agent.settings or session.settings()).gamma
        if self._optimal[0] != (wanted := (session, gamma)):
            self._optimal = (wanted, None)
            self.explorer.in_background(partial(session.optimal_agent, gamma), partial(self._solved, wanted))
        return self._optimal[1]

    def _solved(self, wanted: object, optimal: Agent) -> None:
        if self._optimal[0] == wanted:
            self._optimal = (wanted, optimal)

    def on_the_board(self, agent: Agent | None) -> Agent | None:
        if self.lens == "optimal":
            return self.optimal_for(agent or self.session.blank)
        return None if self.lens == "plain" else agent

    def table(self, agent: Agent, focus: int, here: int, lit: tuple[int, int] | None) -> tuple[View, str]:
        optimal = self.optimal_for(agent) if self.lens in ("optimal", "distance") else None
        if optimal is None:
            return TableView(agent, focus, here, lit), "Q-table"
        if self.lens == "optimal":
            return TableView(optimal, focus, here), TITLES[self.lens]
        if self._largest[0] != (agent, optimal):
            allowed = agent.level.model.allowed
            self._largest = ((agent, optimal), float(np.abs(agent.q[allowed] - optimal.q[allowed]).max()))
        title = f"{TITLES[self.lens]} · most {number(self._largest[1])}"
        return TableView(agent, focus, here, lit, minus=optimal), title
