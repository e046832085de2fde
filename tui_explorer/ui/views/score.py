"""You against the agent and par."""

from dataclasses import dataclass

from tui_explorer.text import fitted, number
from tui_explorer.ui.views.canvas import AGENT, PAR, YOU, Canvas, Line, bar, indented, paragraph, spread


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
            figure = "-" if value is None else fitted(value, 8)
            lines.append(spread([(label, role)], [(figure, "bold")], width))
            if canvas.height >= 2 * len(rows) + 3:
                lines.append(bar(self._share(value), width, role))
        verdict = paragraph(self._verdict(), width, "muted")
        if len(lines) + len(verdict) < canvas.height:
            lines.append([])
        return indented([*lines, *verdict])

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
        leader = "You lead" if yours > self.agent else "Agent leads"
        lead = "It's a tie!" if gap == "0" else f"{leader} by {gap}."
        return f"{lead} v races it." if self.can_race else lead
