"""Seeded questions about a Q-table. A question holds its own numbers, so it can be marked again later."""

import random
import re
from fractions import Fraction
from typing import Literal

import numpy as np
from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.text import number, operand
from tui_explorer.training.agent import Agent
from tui_explorer.world.model import GOES_ON

Kind = Literal["update", "greedy", "chance"]
KINDS: tuple[Kind, ...] = ("update", "greedy", "chance")
SHOWN_ACTIONS = 6
TOLERANCE = 0.0051  # two decimals are enough


class Question(Struct, frozen=True, kw_only=True):
    kind: Kind
    state: str
    row: dict[str, float]  # the Q-values, rounded as the student sees them
    action: str
    epsilon: float = 0.0
    alpha: float = 0.0
    gamma: float = 0.0
    reward: float = 0.0
    next_state: str = ""
    next_row: dict[str, float] = {}
    opponent_next: bool = False

    @property
    def best(self) -> list[str]:
        return [action for action, value in self.row.items() if value == max(self.row.values())]

    def prompt(self) -> list[str]:
        lines = [_row_text(self.state, self.row)]
        if self.kind == "greedy":
            return [*lines, "", f"Which move does a greedy agent make from {self.state}?"]
        if self.kind == "chance":
            ask = f"With epsilon {self.epsilon:g}, what is the probability that it chooses {self.action}?"
            return [*lines, "", ask]
        result = "the game ends"
        if self.next_row:
            lines += [_row_text(self.next_state, self.next_row)] if self.next_state != self.state else []
            result = f"{'leaves the opponent' if self.opponent_next else 'lands on'} {self.next_state}"
        story = f"It chooses {self.action}, earns {number(self.reward)} and {result}."
        rates = f"With alpha {self.alpha:g} and gamma {self.gamma:g}"
        return [*lines, "", story, f"{rates}, what does Q-learning make Q({self.state} {self.action})?"]

    def solution(self) -> tuple[float, list[str]]:
        """The numeric answer, and the working."""
        if self.kind == "greedy":
            top = max(self.row.values())
            return top, [f"The highest value is {number(top)}, so it chooses {' or '.join(self.best)}."]
        if self.kind == "chance":
            answer, working = self.epsilon / len(self.row), f"{self.epsilon:g}/{len(self.row)}"
            if self.action in self.best:
                answer += (1 - self.epsilon) / len(self.best)
                working += f" + (1 - {self.epsilon:g})" + (f"/{len(self.best)}" if self.best[1:] else "")
            why = "Epsilon is shared by all moves, and the rest by the best ones."
            return answer, [why, f"P({self.action}) = {working} = {number(answer, 4)}"]
        old, future = self.row[self.action], max(self.next_row.values(), default=0.0)
        sign, plus = (-1, "-") if self.opponent_next else (1, "+")
        answer = old + self.alpha * (self.reward + sign * self.gamma * future - old)
        target = f"{number(self.reward)} {plus} {self.gamma:g} × {operand(future)}"
        return answer, [
            f"Q + α × (r {plus} γ × max Q' - Q)"
            + ("" if self.next_row else ", and nothing follows an ending"),
            f"= {number(old)} + {self.alpha:g} × ({target} - {operand(old)}) = {number(answer, 4)}",
        ]

    def is_right(self, typed: str) -> bool:
        if self.kind != "greedy":
            return abs(read_number(typed) - self.solution()[0]) <= TOLERANCE
        word = typed.strip().lower()
        named = [action for action in self.row if action.lower() == word]
        named = named or [action for action in self.row if word and action.lower().startswith(word)]
        if len(named) != 1:
            raise ExplorerError("That is not one of the moves", f"Type one of: {', '.join(self.row)}.")
        return named[0] in self.best


def read_number(typed: str) -> float:
    """3.75, 3,75, 15/4 or 375%."""
    text = typed.strip().replace(",", ".").replace("−", "-")
    decimal = r"([-+]?(?:\d{1,20}\.?\d{0,20}|\.\d{1,20}))"
    if match := re.fullmatch(rf"{decimal}\s*(?:/\s*{decimal}|(%))?", text):
        divisor = Fraction(match[2] or (100 if match[3] else 1))
        if divisor:
            return float(Fraction(match[1]) / divisor)
    raise ExplorerError("That is not a number", "Write it like 3.75, 3,75 or 15/4.")


def ask(agent: Agent, seed: object, index: int, kind: Kind | None = None) -> Question:
    """With no `kind`, the kinds come in turn."""
    level, model, dice = agent.level, agent.level.model, random.Random(f"{seed} {index}")
    few = model.playable & (model.allowed.sum(axis=1) <= SHOWN_ACTIONS)
    states = next(np.flatnonzero(pool) for pool in (few & agent.seen, few, model.playable) if pool.any())
    state = int(states[dice.randrange(len(states))])
    action = int(dice.choice(np.flatnonzero(model.allowed[state]).tolist()))
    entry = dice.choice(model.entries(state, action))
    next_state, goes_on = int(model.outcomes.next_state[entry]), model.outcomes.ending[entry] == GOES_ON

    def row(of: int) -> dict[str, float]:
        named = zip(model.actions, agent.q[of].tolist(), strict=True)
        return {name: round(value, 2) for name, value in named if value > -np.inf}

    return Question(
        kind=kind or KINDS[index % len(KINDS)],
        state=level.state_name(state),
        row=row(state),
        action=model.actions[action],
        epsilon=dice.choice([0.1, 0.2, 0.4, 0.8]),
        alpha=dice.choice([0.1, 0.2, 0.5]),
        gamma=dice.choice([0.5, 0.8, 0.9]),
        reward=round(float(model.outcomes.reward[entry]), 3),
        next_state=level.state_name(next_state),
        next_row=row(next_state) if goes_on else {},
        opponent_next=model.two_player,
    )


def _row_text(state: str, row: dict[str, float]) -> str:
    return f"Q({state}):  " + "   ".join(f"{action} {number(value)}" for action, value in row.items())
