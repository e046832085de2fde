"""The Q-table. Only the rows in sight are formatted, so its size does not matter."""

from dataclasses import dataclass

import numpy as np

from tui_explorer.learning.agent import Agent
from tui_explorer.text import fitted, short_count
from tui_explorer.ui.views.canvas import YOU, Canvas, Line


@dataclass(frozen=True)
class TableView:
    agent: Agent
    focus: int  # the state to keep in sight
    here: int | None = None  # the robot's state
    lit: tuple[int, int] | None = None  # the state and action just updated
    minus: Agent | None = None  # show the differences from this table
    scale: float | None = None  # show the values times this, in whole numbers
    corner: str = "state"
    starred: bool = True  # mark each row's best

    def paint(self, canvas: Canvas) -> list[Line]:
        agent, level = self.agent, self.agent.level
        listed = level.model.playable_states
        place = min(int(np.searchsorted(listed, self.focus)), len(listed) - 1)
        window = canvas.window("states", place, canvas.height - 1, len(listed))
        states = listed[window.start : window.stop].tolist()
        names = [level.state_name(state) for state in states]
        name_width = min(max([len(self.corner), *map(len, names)]), canvas.width // 3) + 1
        room = canvas.width - name_width

        # Where not all actions fit, show the ones around the focused state's best.
        count = len(level.model.actions)
        actions = canvas.window("actions", int(agent.q[listed[place]].argmax()), max(room // 5, 1), count)
        has_visits = agent.visits is not None and room >= 8 * len(actions) + 7
        width = min((room - 7 * has_visits) // len(actions), 11)
        rows = agent.q[states, actions.start : actions.stop]
        if self.minus:
            others = self.minus.q[states, actions.start : actions.stop]
            rows = rows - np.where(np.isfinite(others), others, 0)
        if self.scale:
            rows = np.round(rows * self.scale)
        finite = rows[np.isfinite(rows)]
        places = _decimals(float(np.abs(finite).max(initial=0)), width) if (finite % 1).any() else 0

        heading = "".join(f"{level.action_symbol(action):>{width}.{width - 1}}" for action in actions)
        lines: list[Line] = [
            [(f" {self.corner:<{name_width - 1}}{heading}{' visits' * has_visits}", "bold muted")]
        ]
        for state, name, row in zip(states, names, rows.tolist(), strict=True):
            is_here, is_seen, top = state == self.here, agent.seen[state], float(agent.values[state])
            paper = " on panel" if is_here else ""
            label = f"{'>' if is_here else ' '}{name:<{name_width - 1}.{name_width - 1}}"
            line = [(label, (f"bold {YOU}" if is_here else "muted") + paper)]
            for action, value in zip(actions, row, strict=True):
                is_best = self.starred and is_seen and agent.q[state, action] >= top - agent.tie(top)
                text = (
                    "-"
                    if value == -np.inf
                    else "*" * int(is_best) + _digits(value, places if is_seen or value else 0, width - 1)
                )
                role = "success" if is_best else "" if is_seen else "faint"
                if (state, action) == self.lit:
                    role = f"bold reverse {YOU}"
                line.append((text.rjust(width), role + paper))
            if has_visits and agent.visits is not None:
                line.append((short_count(int(agent.visits[state].sum())).rjust(7), "muted" + paper))
            lines.append(line)
        return lines


def _decimals(largest: float, width: int) -> int:
    """As many as fit beside a space, a star and a sign; the same for every row, so that the points align."""
    return min(max(width - 3 - len(f"{largest:.0f}") - (largest >= 1), 0), 3)


def _digits(value: float, places: int, width: int) -> str:
    digits = f"{value:z.{places}f}" if places or abs(value) >= 100 else fitted(value, min(width, 4))
    return digits if len(digits) <= width else short_count(value)[:width]
