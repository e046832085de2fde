"""The panes of a review."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_explorer.coaching.review import Review, Verdict
from tui_explorer.text import counted, fitted, number
from tui_explorer.ui.views.canvas import PAR, YOU, Canvas, Line, Lines, Span, View, indented, paragraph
from tui_explorer.ui.views.listing import Row, paint_rows
from tui_explorer.world.level import Level


@dataclass(frozen=True, eq=False)
class MoveList:
    level: Level
    verdicts: tuple[Verdict, ...]
    cursor: int

    def paint(self, canvas: Canvas) -> list[Line]:
        heading = Row([("   move", "")], [(f"{'cost':>8}{'luck':>8}", "")])
        return paint_rows(canvas, len(self.verdicts), self._row, self.cursor, heading)

    def _row(self, place: int) -> Row:
        verdict, symbol = self.verdicts[place], self.level.action_symbol
        move = verdict.move
        left = [(f"{place + 1:>2} ", "muted"), (symbol(move.action) + ("?" if verdict.is_faulty else ""), "")]
        left.append((f" slip {symbol(move.taken)}" if move.slipped else "", "muted"))
        left.append(("" if verdict.is_mine else " agent", "muted"))
        luck = f"{'+' if verdict.luck > 0 else ''}{fitted(verdict.luck, 6)}" if verdict.luck else ""
        cost = fitted(verdict.cost, 7) if verdict.cost else ""
        if verdict.wasted and cost in ("", "0"):
            cost = "wasted"
        return Row(
            left, [(f"{cost:>8}", "error"), (f"{luck:>8}", "success" if verdict.luck > 0 else "warning")]
        )


@dataclass(frozen=True, eq=False)
class OddsView:
    level: Level
    verdict: Verdict
    comment: str
    outcome: Callable[[int, int], Span]  # names an entry of a state's outcomes

    def paint(self, canvas: Canvas) -> list[Line]:
        verdict, level = self.verdict, self.level
        lines = paragraph(self.comment, canvas.width - 2)
        allowed = np.flatnonzero(verdict.worth > -np.inf).tolist()
        notable = sorted(allowed, key=lambda action: action not in (verdict.move.action, verdict.best))
        width = min(max(len(level.action_symbol(action)) for action in allowed), 12)
        top = float(verdict.worth.max())
        for action in sorted(notable[: max(canvas.height - len(lines), 2)]):
            is_mine = action == verdict.move.action
            is_best = action == verdict.best if verdict.wasted else verdict.worth[action] >= top - 1e-9
            worth = ("*" if is_best else "") + fitted(verdict.worth[action], 6)
            head = [
                (">" if is_mine else " ", YOU),
                (f"{level.action_symbol(action):<{width}.{width}}", "bold"),
            ]
            lines.append([*head, (f"{worth:>8} ", PAR if is_best else ""), *self._odds(action)])
        return indented(lines)

    def _odds(self, action: int) -> Line:
        level, state, outcomes = self.level, self.verdict.move.state, self.level.model.outcomes
        chances: dict[tuple[str, str], float] = defaultdict(float)
        for entry in level.model.entries(state, action):
            chances[self.outcome(state, entry)] += outcomes.probability[entry]
        return [(f" {chance:>4.0%} {name:<6}", role) for (name, role), chance in chances.items()]


def comment(level: Level, verdict: Verdict, told: str) -> str:
    if not verdict.is_mine:
        return f"The agent {told}{', and let you win' if verdict.luck else ''}."
    best = level.model.actions[verdict.best]
    if verdict.wasted:
        average = "" if level.model.deterministic else " on average"
        remark = f"{best} was {counted(verdict.wasted, 'move')} quicker{average}"
    elif verdict.cost:
        remark = f"{best} was better by {number(verdict.cost, 4) if verdict.cost >= 1e-4 else 'under 0.0001'}"
    else:
        remark = "a best move"
    return f"You {told}: {remark}."


def totals(review: Review) -> View:
    rows = [
        ("  Par", review.par, PAR),
        ("- Mistakes", review.mistakes, "error"),
        ("= Skill", review.skill, f"bold {YOU}"),
        ("+ Luck", review.luck, "warning"),
        ("= Score", review.score, "bold"),
    ]
    if review.start_luck:
        rows.append(("(start's luck)", review.start_luck, "muted"))
    if review.wasted:
        rows.append(("Wasted moves", review.wasted, "error"))
    return Lines(
        [[(f"{label:<14}", role), (f"{fitted(value, 7):>7}", "bold")] for label, value, role in rows]
    )
