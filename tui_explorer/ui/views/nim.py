"""Nim's piles, and the Q-values of the moves from a position."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import YOU, Canvas, Line, centred
from tui_explorer.ui.views.listing import Row, paint_rows
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.nim import NimLevel


@dataclass(frozen=True)
class NimView:
    scene: Scene
    level: NimLevel

    def paint(self, canvas: Canvas) -> list[Line]:
        scene, piles = self.scene, self.level.piles
        chosen, taking = (0, 0) if scene.choice is None else self.level.moves[scene.choice]
        left, room = self.level.left(scene.focus), canvas.height - 2
        spacing = 2 if room >= 2 * len(piles) else 1
        pitch = min(max((canvas.width - 12) // max(piles), 1), 4)
        most = max((canvas.width - 12) // pitch, 1)
        margin = max(canvas.width - 8 - pitch * min(max(piles), most), 0) // 2
        lines: list[Line] = [[]] * max((room - spacing * len(piles) + 1) // 2, 0)
        for pile in canvas.window("piles", chosen, room // spacing, len(piles)):
            going = taking if pile == chosen else 0
            marks = [*[("●", "teal")] * (left[pile] - going), *[("×", f"bold reverse {YOU}")] * going]
            marks += [("·", "faint")] * (piles[pile] - left[pile])
            label = f"{'':{margin}}{'>' if going else ' '}{ascii_uppercase[pile]} {left[pile]:>2}  "
            first = max(
                min(left[pile] - going - most // 2, len(marks) - most), 0
            )  # a long pile shows the cut
            objects = [
                span for mark in marks[first : first + most] for span in (mark, (" " * (pitch - 1), ""))
            ]
            lines += [[(label, f"bold {YOU}" if going else "muted"), *objects], *[[]] * (spacing - 1)]
        move = [(f"Take {taking} from {ascii_uppercase[chosen]}", YOU)] if taking else []
        foot = [list(scene.banner) or move, [("Whoever takes the last one loses.", "muted")]]
        return [*[*lines, *[[]] * room][:room], *[centred(line, canvas.width) for line in foot]]


@dataclass(frozen=True)
class PositionView:
    """One state's row of the Q-table, written downwards, because Nim has many moves."""

    agent: Agent
    state: int
    cursor: int | None
    minus: Agent | None = None

    def paint(self, canvas: Canvas) -> list[Line]:
        level, model, q = self.agent.level, self.agent.level.model, self.agent.q[self.state]
        allowed = np.flatnonzero(model.allowed[self.state]).tolist()

        def row(place: int) -> Row:
            action = allowed[place]
            leaves = level.state_name(int(model.outcomes.next_state[model.entries(self.state, action)[0]]))
            is_best = bool(self.agent.seen[self.state] and q[action] >= q.max() - self.agent.tie(q.max()))
            value = q[action] - (self.minus.q[self.state, action] if self.minus else 0)
            return Row(
                [(f"{model.actions[action]:<5}", ""), (leaves, "muted")],
                [(f"{'*' * is_best}{value:z.3f}", "success" * is_best)],
            )

        heading = Row([("move leaves", "")], [(f"Q({level.state_name(self.state)})", "")])
        return paint_rows(
            canvas, len(allowed), row, allowed.index(self.cursor) if self.cursor in allowed else 0, heading
        )
