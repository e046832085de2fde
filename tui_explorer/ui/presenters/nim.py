"""Nim's piles, and the Q-values of the moves from a position."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from tui_explorer.play.session import Session
from tui_explorer.text import percent
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Update
from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.views.canvas import AGENT, YOU, Canvas, Line, Lines, View, centred
from tui_explorer.ui.views.listing import Row, paint_rows
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.game import Game, Move
from tui_explorer.world.nim import NimLevel


class NimPresenter(Presenter):
    level: NimLevel
    how_to_move = f"{Presenter.how_to_move} Press g to let it go first."
    is_duel = True
    training_goal = "every win found"  # see Solver.measure
    sweep_metric = "success_rate"

    def board(self, scene: Scene) -> View:
        return NimView(scene, self.level)

    def table(self, table: TableView, title: str, overlay: str, choice: int | None) -> tuple[View, str]:
        cursor = table.lit[1] if table.lit and table.lit[0] == table.focus else choice
        return PositionView(table.agent, table.focus, cursor, table.minus), title

    def scoreboard(self, session: Session, greedy: float | None) -> View:
        """Every score is a win or a loss, so the agent is rated by its moves."""
        rating, result = "Press v to choose another.", ""
        if greedy is not None:
            rating = f"The agent finds the win in {percent(greedy)} of won positions."
        if reviewed := session.results.reviewed:
            result = f"You {'won' if reviewed[0].succeeded else 'lost'} the last one."
        return Lines([[(f"Against: {session.rival.name}", AGENT)], [(result, YOU)], [(rating, "muted")]])

    def steer(self, choices: list[int], place: int, direction: int) -> int:
        """Up and down go to the first move of another pile."""
        if direction % 2:
            return super().steer(choices, place, direction)
        piles = [self.level.moves[action][0] for action in choices]
        order = list(dict.fromkeys(piles))
        return piles.index(order[(order.index(piles[place]) + direction - 1) % len(order)])

    def told(self, move: Move | Update) -> str:
        return f"took {self.level.moves[move.action][1]} from {self.level.model.actions[move.action][0]}"

    def last_move(self, game: Game) -> str:
        return f"The agent {self.told(game.moves[-1])}."

    def ending(self, game: Game) -> str:
        return "YOU WIN!" if game.succeeded else "YOU LOSE"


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
            first = max(min(left[pile] - going - most // 2, len(marks) - most), 0)  # keep the cut in sight
            gap = (" " * (pitch - 1), "")
            objects = [span for mark in marks[first : first + most] for span in (mark, gap)]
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
            leaves = level.state_label(int(model.outcomes.next_state[model.entries(self.state, action)[0]]))
            is_best = bool(self.agent.seen[self.state] and q[action] >= q.max() - self.agent.tie(q.max()))
            value = q[action] - (self.minus.q[self.state, action] if self.minus else 0)
            figure = (f"*{value:z.3f}", "success") if is_best else (f"{value:z.3f}", "")
            return Row([(f"{model.actions[action]:<5}", ""), (leaves, "muted")], [figure])

        heading = Row([("move leaves", "")], [(f"Q({level.state_label(self.state)})", "")])
        cursor = allowed.index(self.cursor) if self.cursor in allowed else 0
        return paint_rows(canvas, len(allowed), row, cursor, heading)
