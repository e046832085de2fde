"""The Q-table. Only the rows in sight are formatted, so its size does not matter."""

from dataclasses import dataclass

import numpy as np

from tui_explorer.text import fitted, number, short_count
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import FLASH, YOU, Canvas, Line, overlaid
from tui_explorer.ui.views.effects import flashes
from tui_explorer.world.model import Floats

GAP = 2  # before each value: a space, and room for a star
LONGEST_NAME = 16


@dataclass(frozen=True)
class TableView:
    agent: Agent
    focus: int  # the state to keep in sight
    here: int | None = None  # the robot's state
    lit: tuple[int, int] | None = None  # the state and action just updated
    minus: Agent | None = None  # show the differences from this table
    scale: float | None = None  # show the values times this, in whole numbers
    corner: str = "state"
    is_wrong: bool = False  # the lit entry is not what it should be
    starred: bool = True  # mark each row's best

    def paint(self, canvas: Canvas) -> list[Line]:
        agent, level = self.agent, self.agent.level
        listed = level.model.playable_states
        place = min(int(np.searchsorted(listed, self.focus)), len(listed) - 1)
        count = len(level.model.actions)
        longest = min(max(len(level.action_symbol(action)) for action in range(count)), LONGEST_NAME)
        # Names that are wider than their columns take turns on two rows.
        heading_rows = 2 if longest > 4 and (longest + 1) * count >= canvas.width * 2 // 3 else 1
        window = canvas.window("states", place, canvas.height - heading_rows, len(listed))
        states = listed[window.start : window.stop].tolist()
        widest = canvas.width // 3 if longest > 3 else max(canvas.width // 3, canvas.width - 21)
        names = _shortened([level.state_label(state) for state in states], widest)
        name_width = min(max([len(self.corner), *map(len, names)]), widest) + 1
        room = canvas.width - name_width

        rows = agent.q[states]
        if self.minus:
            others = self.minus.q[states]
            rows = rows - np.where(np.isfinite(others), others, 0)
        if self.scale:
            rows = np.round(rows * self.scale)
        finite = rows[np.isfinite(rows)]
        narrowest = GAP + max([3, *(len(_rough(value)) for value in np.unique(finite.round()).tolist())])
        narrowest = max(narrowest, (longest + heading_rows) // heading_rows)

        # Where not all actions fit, show the ones around the focused state's best.
        best = int(agent.q[listed[place]].argmax())
        actions = canvas.window("actions", best, max(room // narrowest, 1), count)
        has_visits = agent.visits is not None and room >= max(narrowest, 8) * len(actions) + 7
        visits = " visits" if has_visits else ""
        width = min((room - len(visits)) // len(actions), max(narrowest, 11))
        most = width - GAP
        rows, places = rows[:, actions.start : actions.stop], _decimals(finite, most)

        lines: list[Line] = [[]] * (heading_rows - 1)
        lines.append([(f" {self.corner:<{name_width - 1 + width * len(actions)}}{visits}", "bold muted")])
        for column, action in enumerate(actions):
            end, line_number = name_width + (column + 1) * width, column % heading_rows
            name = level.action_symbol(action)[: min(heading_rows * width - 1, end)]
            lines[line_number] = overlaid(lines[line_number], end - len(name), (name, "bold muted"))
        is_flashing = flashes(canvas.effects, "table", agent, self.lit[0] if self.lit else None)
        lit_role = "bold reverse error" if self.is_wrong else FLASH if is_flashing else "bold reverse text"
        for state, name, row in zip(states, names, rows.tolist(), strict=True):
            is_here, is_seen, top = state == self.here, agent.seen[state], float(agent.q[state].max())
            paper = " on panel" if is_here else ""
            label = f"{'>' if is_here else ' '}{name:<{name_width - 1}.{name_width - 1}}"
            line = [(label, (f"bold {YOU}" if is_here else "muted") + paper)]
            for action, value in zip(actions, row, strict=True):
                is_best = self.starred and is_seen and agent.q[state, action] >= top - agent.tie(top)
                digits = "-" if value == -np.inf else _digits(value, places if is_seen or value else 0, most)
                text = f"*{digits}" if is_best and value > -np.inf else digits
                role = "success" if is_best else "" if is_seen else "faint"
                if (state, action) == self.lit:
                    role = lit_role
                line.append((text.rjust(width), role + ("" if "error" in role else paper)))
            if has_visits and agent.visits is not None:
                line.append((short_count(int(agent.visits[state].sum())).rjust(7), "muted" + paper))
            lines.append(line)
        return lines


def _shortened(labels: list[str], width: int) -> list[str]:
    if any(len(label) > width for label in labels):
        labels = [label.replace(" vs ", " Ω").replace(" gem ", " ◆") for label in labels]
    return [label if len(label) <= width else f"{label[: width - 1]}…" for label in labels]


def _decimals(values: Floats, width: int) -> int:
    """As many as fit; the same for every row, so that the points align."""
    if not (values % 1).any():
        return 0
    ends = (values.min(), values.max())
    return next(
        (places for places in (3, 2, 1) if all(len(f"{end:z.{places}f}") <= width for end in ends)), 0
    )


def _digits(value: float, places: int, width: int) -> str:
    digits = f"{value:z.{places}f}" if places or abs(value) >= 100 else fitted(value, min(width, 4))
    return digits if len(digits) <= width else _rough(round(value))


def _rough(value: float) -> str:
    """The shortest that is still true."""
    return min(number(value, 0), short_count(value), key=len) if abs(value) < 1e14 else f"{value:.0e}"
