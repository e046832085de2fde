"""The ways to look at a Q-table, which `m` goes through."""

from dataclasses import replace
from functools import lru_cache, partial

from tui_explorer.coaching.appraisal import impossible_values, value_errors
from tui_explorer.text import counted, number, setting
from tui_explorer.training.agent import Agent
from tui_explorer.ui.screens.arena import Arena
from tui_explorer.ui.views.canvas import Line, Pair, Stack, View
from tui_explorer.ui.views.nim import PositionView
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.graph import GraphLevel
from tui_explorer.world.level import Level

NOTES = {
    "learned": "what the agent has learned",
    "scaled": "the Q-table scaled to a maximum of 100",
    "rewards": "R, each move's mean reward; a dash is an impossible move",
    "optimal": "the solver's table, which the agent is heading for",
    "distance": "how far each entry is from the optimal one",
    "plain": "the board without the agent's marks",
}


@lru_cache(maxsize=1)
def _rewards(level: Level) -> Agent:
    return Agent(level, level.model.mean_rewards())


@lru_cache(maxsize=1)
def _comparison(agent: Agent, gamma: float) -> list[Line]:
    lines: list[Line] = [[(f"Compared at γ {setting(gamma)}", "muted")]]
    if count := int(impossible_values(agent, gamma).sum()):
        lines.append([(f"No game could earn {counted(count, 'value')} in the agent's table.", "warning")])
    return lines


class Lensed(Arena):
    def __init__(self) -> None:
        super().__init__()
        self.lens = "learned"
        self._optimal: tuple[object, Agent | None] = (None, None)  # what was asked for, and its answer
        self._largest: tuple[object, float] = (None, 0.0)

    def lenses(self) -> list[str]:
        is_graph = isinstance(self.session.level, GraphLevel)
        return [lens for lens in NOTES if is_graph or lens not in ("scaled", "rewards")]

    def do_overlay(self) -> None:
        lenses = self.lenses()
        self.lens = lenses[(lenses.index(self.lens) + 1) % len(lenses)]
        self.message = f"Showing {NOTES[self.lens]}. Press m for more."

    def _gamma(self, agent: Agent) -> float:
        return self.session.settings().gamma if agent.gamma is None else agent.gamma

    def optimal_for(self, agent: Agent) -> Agent | None:
        """The optimal table for this agent's gamma, once it has been worked out."""
        session, gamma = self.session, self._gamma(agent)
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
        view, title = self._table(agent, focus, here, lit)
        if self.lens in ("optimal", "distance"):
            view = Stack(view, _comparison(agent, self._gamma(agent)))
        return view, title

    def _table(self, agent: Agent, focus: int, here: int, lit: tuple[int, int] | None) -> tuple[View, str]:
        level, title, minus = agent.level, "Q-table", None
        optimal = self.optimal_for(agent) if self.lens in ("optimal", "distance") else None
        if optimal and self.lens == "optimal":
            agent, title, lit = optimal, "Optimal Q-table", None
        elif optimal:
            minus, title = optimal, f"Q - optimal Q · most {number(self._distance(agent, optimal))}"
        if level.model.two_player:
            return PositionView(
                agent, focus, lit[1] if lit and lit[0] == focus else self.choice, minus
            ), title
        table = TableView(agent, focus, here, lit, minus)
        if not isinstance(level, GraphLevel):
            return table, title
        rewards, table = (
            TableView(_rewards(level), focus, here, corner="R", starred=False),
            replace(table, corner="Q"),
        )
        if self.lens == "rewards":
            return rewards, "Rewards"
        if self.lens == "scaled":
            top = agent.value_range[1] if agent.value_range[1] > 0 else -agent.value_range[0]
            table, title = replace(table, scale=100 / (top or 1)), "Q-table, scaled to 100"
        return Pair(rewards, table, len(level.model.playable_states) + 1), title

    def _distance(self, agent: Agent, optimal: Agent) -> float:
        if self._largest[0] != (agent, optimal):
            self._largest = ((agent, optimal), float(value_errors(agent, optimal).max()))
        return self._largest[1]
