"""The panes of a review."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tui_explorer.coaching.review import Review, Verdict
from tui_explorer.text import counted, fitted, number
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import PAR, YOU, Canvas, Line, Lines, View, indented, paragraph
from tui_explorer.ui.views.listing import Row, paint_rows
from tui_explorer.world.grid import GridLevel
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
        left.append(
            (f" slip {symbol(move.taken)}" * move.slipped + " agent" * (not verdict.is_mine), "muted")
        )
        luck = ("+" * (verdict.luck > 0) + fitted(verdict.luck, 6)) * bool(verdict.luck)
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
            worth = "*" * int(is_best) + fitted(verdict.worth[action], 6)
            head = [(">" * is_mine or " ", YOU), (f"{level.action_symbol(action):<{width}.{width}}", "bold")]
            lines.append([*head, (f"{worth:>8} ", PAR if is_best else ""), *self._odds(action)])
        return indented(lines)

    def _odds(self, action: int) -> Line:
        level, state, outcomes = self.level, self.verdict.move.state, self.level.model.outcomes
        chances: dict[tuple[str, str], float] = defaultdict(float)
        for entry in level.model.entries(state, action):
            target = int(outcomes.next_state[entry])
            name, role = "stay" if target == state else level.state_name(target), "muted"
            if isinstance(level, GridLevel):
                here = level.cell(state)
                tile = level.tile(
                    here
                    if level.tile(here).effect == "exit"
                    else level.route(state, int(outcomes.taken[entry]))[1]
                )
                if tile.ends or tile.reward != level.spec.step_reward:
                    name = tile.name
                    role = "success" if outcomes.reward[entry] > 0 else "warning"
            chances[name, role] += outcomes.probability[entry]
        return [(f" {chance:>4.0%} {name:<6}", role) for (name, role), chance in chances.items()]


def comment(level: Level, verdict: Verdict) -> str:
    if not verdict.is_mine:
        return f"The agent {words.told(level, verdict.move)}{', and let you win' * bool(verdict.luck)}."
    best = level.model.actions[verdict.best]
    if verdict.wasted:
        average = "" if level.model.deterministic else " on average"
        remark = f"{best} was {counted(verdict.wasted, 'move')} quicker{average}"
    elif verdict.cost:
        remark = f"{best} was better by {number(verdict.cost, 4) if verdict.cost >= 1e-4 else 'under 0.0001'}"
    else:
        remark = "a best move"
    return f"You {words.told(level, verdict.move)}: {remark}."


def totals(review: Review) -> View:
    rows = [
        ("  Par", review.par, PAR),
        ("- Mistakes", review.mistakes, "error"),
        ("= Skill", review.skill, f"bold {YOU}"),
        ("+ Luck", review.luck, "warning"),
        ("= Score", review.score, "bold"),
        *[("(start's luck)", review.start_luck, "muted")] * bool(review.start_luck),
    ]
    if review.wasted:
        rows.append(("Wasted moves", review.wasted, "error"))
    return Lines(
        [[(f"{label:<14}", role), (f"{fitted(value, 7):>7}", "bold")] for label, value, role in rows]
    )
