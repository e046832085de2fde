"""You against the agent and par."""

from dataclasses import dataclass

from tui_explorer.text import fitted, number, percent
from tui_explorer.ui.views.canvas import (
    AGENT,
    PAR,
    YOU,
    Canvas,
    Line,
    Lines,
    View,
    bar,
    indented,
    paragraph,
    spread,
)
from tui_explorer.world.game import Game


def duel_view(last: Game | None, opponent: str, share: float | None) -> View:
    """In a two-player game every score is a win or a loss, so the agent is rated by its moves."""
    rating = "" if share is None else f"The agent finds the win in {percent(share)} of won positions."
    result = "" if last is None else f"You {'won' if last.succeeded else 'lost'} the last one."
    return Lines(
        [
            [(f"Against: {opponent}", AGENT)],
            [(result, YOU)],
            [(rating or "Press v to choose another.", "muted")],
        ]
    )


@dataclass(frozen=True)
class ScoreView:
    best: float | None
    skill: float | None
    agent: float | None
    par: float | None
    slippery: bool  # then one game's score is mostly luck, and skill is what compares
    can_race: bool = True

    def paint(self, canvas: Canvas) -> list[Line]:
        width = canvas.width - 2
        rows = [("Your best", self.best, YOU), ("Agent", self.agent, AGENT), ("Par", self.par, PAR)]
        if self.slippery:
            rows.insert(1, ("Your skill", self.skill, YOU))
        lines: list[Line] = []
        for label, value, role in rows:
            lines.append(
                spread([(label, role)], [("-" if value is None else fitted(value, 8), "bold")], width)
            )
            if canvas.height >= 2 * len(rows) + 3:
                lines.append(bar(self._share(value), width, role))
        verdict = paragraph(self._verdict(), width, "muted")
        return indented([*lines, *[[]] * (len(lines) + len(verdict) < canvas.height), *verdict])

    def _share(self, value: float | None) -> float:
        if value is None or self.par is None:
            return 0.0
        scale = max(abs(self.par), 1)
        return 1 - (self.par - value) / scale if self.par > 0 else scale / (scale + max(self.par - value, 0))

    def _verdict(self) -> str:
        yours = self.skill if self.slippery else self.best
        if yours is None:
            return "Finish a game to get on the board."
        if self.agent is None:
            return "Can an agent match you? Press t."
        gap = number(abs(yours - self.agent))
        lead = (
            "It's a tie!"
            if gap == "0"
            else f"{'You lead' if yours > self.agent else 'Agent leads'} by {gap}."
        )
        return lead + " Press v to race it." * self.can_race
