"""Planning, a step at a time, under rules that dials can change."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.planning import exercises
from tui_explorer.planning.exercises import Odds
from tui_explorer.planning.solver import Solver
from tui_explorer.play.draft import STEP_REWARDS
from tui_explorer.progress import Progress
from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import best_actions
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import can_change, what_if

BEST, RANDOM, GIVEN, ROUNDS = "Value iteration", "A random policy", "The agent's policy", "Policy iteration"
SETTLED, MOST_SWEEPS = 1e-6, 5000
MOST_MARKED = 20_000  # outcomes: marking a dial solves the level at every notch
TWENTIETHS = tuple(step / 20 for step in range(21))
NOTCHES = {
    "gamma": (*TWENTIETHS, 0.98, 0.99),
    "slip": TWENTIETHS,
    "step_reward": (*STEP_REWARDS, -20, -3, -1.5, -0.7, -0.4, -0.3, -0.06, -0.03, -0.025),
}


class Rules(NamedTuple):
    gamma: float
    slip: float | None  # None where the level has none to change
    step_reward: float | None

    @classmethod
    def of(cls, level: Level, gamma: float) -> "Rules":
        return cls(
            gamma,
            *(getattr(level.spec, name) if can_change(level, name) else None for name in cls._fields[1:]),
        )

    def turned(self, dial: str, value: float) -> "Rules":
        return self._replace(**{dial: value})


@dataclass(frozen=True, eq=False)
class Plan:
    """How far one method has got, under one set of rules."""

    method: str
    rules: Rules
    solver: Solver
    agent: Agent
    changes: tuple[float, ...] = ()  # in each sweep, the largest of a value; in each round, the moves
    is_exact: bool = False  # it has gone straight to the answer

    @property
    def has_settled(self) -> bool:
        return self.is_exact or (bool(self.changes) and self.changes[-1] < SETTLED)

    @property
    def is_finished(self) -> bool:
        return self.has_settled or len(self.changes) >= MOST_SWEEPS


class Planner:
    """Its slow methods belong on a background thread, and change nothing that is in sight."""

    def __init__(self, solver: Solver, gamma: float, given: Agent | None) -> None:
        self._solver, self._given = solver, given
        self.own_rules = Rules.of(solver.level, gamma)
        self.dials = [name for name, value in self.own_rules._asdict().items() if value is not None]
        self.methods = [BEST, RANDOM, *([GIVEN] if given else []), ROUNDS]
        self._arrows: dict[Rules, bytes | None] = {}

    def notches(self, dial: str, rules: Rules) -> list[float]:
        return sorted({*NOTCHES[dial], getattr(self.own_rules, dial), getattr(rules, dial)})

    def _solver_for(self, rules: Rules) -> Solver:
        if rules[1:] == self.own_rules[1:]:
            return self._solver
        return Solver(what_if(self._solver.level, rules.slip, rules.step_reward))

    def blank(self, method: str, rules: Rules) -> Plan:
        solver = self._solver_for(rules)
        q = solver.model.blank_table()
        return Plan(
            method, rules, solver, Agent(solver.level, q, np.zeros(q.shape, np.int8), worth=np.zeros(len(q)))
        )

    def _odds(self, plan: Plan) -> Odds:
        model = plan.solver.model
        if plan.method == GIVEN and self._given:
            return exercises.odds_of(model, self._given.policy)
        return (
            exercises.odds_of(model, plan.agent.policy)
            if plan.method == ROUNDS and plan.changes
            else exercises.random_odds(model)
        )

    def _shown(self, method: str, agent: Agent) -> Agent:
        if method == GIVEN and self._given:
            return replace(agent, chosen=self._given.policy, follows_policy=True)
        return replace(agent, worth=None) if method == BEST else agent

    def further(self, plan: Plan, count: int, progress: Progress) -> Plan:
        solver, gamma = plan.solver.reporting_to(progress), plan.rules.gamma
        while count and not plan.is_finished:
            if plan.method == ROUNDS:
                agent, change = next(exercises.policy_iteration(solver, gamma, self._odds(plan)))
                plan = replace(plan, agent=agent, changes=(*plan.changes, change))
            else:
                before = np.where(solver.model.playable, plan.agent.values, 0)
                agent = exercises.swept(
                    solver, gamma, before, None if plan.method == BEST else self._odds(plan)
                )
                largest = float(np.abs(agent.values - before).max())
                plan = replace(plan, agent=self._shown(plan.method, agent), changes=(*plan.changes, largest))
            count -= 1
            progress(0)
        return plan

    def answer(self, method: str, rules: Rules, progress: Progress) -> Plan:
        plan = self.blank(method, rules)
        solver = plan.solver.reporting_to(progress)
        if method in (BEST, ROUNDS):
            return replace(plan, agent=solver.optimal_agent(rules.gamma), is_exact=True)
        agent = exercises.evaluated(solver, rules.gamma, self._odds(plan))
        return replace(plan, agent=self._shown(method, agent), is_exact=True)

    def marks(self, dial: str, rules: Rules, progress: Progress) -> list[bool]:
        """For each gap between two notches: whether the best moves differ across it."""
        if len(self._solver.model.outcomes.reward) > MOST_MARKED:
            return []
        arrows = [
            self._best_moves(rules.turned(dial, value), progress) for value in self.notches(dial, rules)
        ]
        return [None not in pair and pair[0] != pair[1] for pair in pairwise(arrows)]

    def _best_moves(self, rules: Rules, progress: Progress) -> bytes | None:
        """None where the values do not settle, or would be slow to show that."""
        if rules not in self._arrows:
            progress(0)
            solver = self._solver_for(rules).reporting_to(progress)
            try:
                if rules.gamma == 1 and solver.may_diverge:
                    self._arrows[rules] = None
                else:
                    self._arrows[rules] = np.packbits(
                        best_actions(solver.solve(rules.gamma).q, 1e-9)
                    ).tobytes()
            except ExplorerError:
                self._arrows[rules] = None
        return self._arrows[rules]
