"""A graph level: its states in a ring, and the moves from where the robot is."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tui_explorer.text import percent, plain, signed
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Update
from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.views.canvas import AGENT, FLASH, YOU, Canvas, Line, Pair, View, centred
from tui_explorer.ui.views.plot import Dots
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.game import Move
from tui_explorer.world.graph import GraphLevel
from tui_explorer.world.model import FAILS, SUCCEEDS

HEADS = "→↘↓↙←↖↑↗"
PAPERS = {SUCCEEDS: "black on goal", FAILS: "white on pit"}
MOST_LABELS = 8  # of one state's moves, and of one move's outcomes
Point = tuple[float, float]


class GraphPresenter(Presenter):
    level: GraphLevel
    overlays = ("learned", "scaled", "rewards", "optimal", "distance", "plain")

    def board(self, scene: Scene) -> View:
        return GraphView(scene, self.level)

    def table(self, table: TableView, title: str, overlay: str, choice: int | None) -> tuple[View, str]:
        rewards = TableView(_rewards(self.level), table.focus, table.here, corner="R", starred=False)
        if overlay == "rewards":
            return rewards, "Rewards"
        if overlay == "scaled":
            low, high = table.agent.value_range
            table = replace(table, scale=100 / ((high if high > 0 else -low) or 1))
            title = "Q-table, scaled to 100"
        return Pair(rewards, replace(table, corner="Q"), len(self.level.model.playable_states) + 2), title

    def told(self, move: Move | Update) -> str:
        return f"{super().told(move)}, reached {self.level.state_label(move.next_state)}"


@lru_cache(maxsize=1)
def _rewards(level: GraphLevel) -> Agent:
    return Agent(level, level.model.mean_rewards())


@dataclass(frozen=True)
class GraphView:
    scene: Scene
    level: GraphLevel

    def paint(self, canvas: Canvas) -> list[Line]:
        if pictures := self.level.spec.state_pictures:
            return self._pictured(canvas, pictures[self.scene.focus])
        scene, dots = self.scene, Dots(canvas.width, max(canvas.height - 2, 1))
        states = self._ring(most=max(min(2 * dots.height - 4, 24), 3))
        margin = min(max(len(self.level.state_label(state)) for state in states), 12) / 2 + 4
        places: dict[int, Point] = {}  # in dots
        for count, state in enumerate(states):
            angle = math.pi + 2 * math.pi * count / len(states)
            column = round((dots.width - 1) / 2 + (dots.width / 2 - margin) * math.cos(angle))
            places[state] = 2 * column, 4 * round((dots.height - 1) / 2 * (1 + math.sin(angle))) + 2

        edges = {(state, target): "faint" for state in states for target in self._targets(state)}
        if agent := scene.agent:
            best = [(state, int(agent.policy[state])) for state in states if agent.seen[state]]
            edges |= {
                (state, target): AGENT for state, action in best for target in self._targets(state, action)
            }
        if scene.you is not None and scene.choice is not None:
            edges |= {(scene.you, target): YOU for target in self._targets(scene.you, scene.choice)}
        shown = [(*pair, role) for pair, role in edges.items() if pair[0] != pair[1] and pair[1] in places]
        shown.sort(key=lambda edge: ("faint", AGENT, YOU).index(edge[2]))
        for state, target, role in shown:
            dots.stroke(places[state], places[target], role)
        for state, target, role in shown:
            if role != "faint" or (target, state) not in edges:
                _arrowhead(dots, places[state], places[target], role)
        is_flashing = scene.flashes(canvas.effects)
        for state, (x, y) in places.items():
            text, role = self._node(state, is_flashing)
            dots.write(int(x) // 2 - len(text) // 2, int(y) // 4, text, role)
        for (state, target), text in self._prices(states).items():
            if text != "0" and target in places:
                role = edges[state, target]
                _label(
                    dots, places[state], places[target], text, "muted" if role == "faint" else f"bold {role}"
                )
        if (floating := scene.floating(canvas.effects)) and scene.you in places:
            (risen, reward), (x, y) = floating, places[scene.you]
            row = max(int(y) // 4 - 1 - risen, 0) if y >= 4 else 1
            dots.write(int(x) // 2 - len(reward[0]) // 2, row, *reward)
        return [*dots.cells, *[centred(line, canvas.width) for line in self._foot(canvas, len(states))]]

    def _pictured(self, canvas: Canvas, picture: str) -> list[Line]:
        room = max(canvas.height - 2, 0)
        rows = [plain(row.replace(" ", "·"), 200).replace("·", " ") for row in picture.splitlines()[:room]]
        lines: list[Line] = [
            [(part, f"bold reverse {YOU}" if part == "@" else "") for part in re.split("(@)", row)]
            for row in rows
        ]
        lines = [*[[]] * ((room - len(lines)) // 2), *lines, *[[]] * room][:room]
        return [
            centred(line, canvas.width) for line in [*lines, *self._foot(canvas, self.level.model.states)]
        ]

    def _targets(self, state: int, action: int | None = None) -> list[int]:
        model = self.level.model
        low = model.entries(state, action or 0).start
        high = model.entries(state, len(model.actions) - 1 if action is None else action).stop
        return list(dict.fromkeys(model.outcomes.next_state[low:high].tolist()))

    def _prices(self, states: list[int]) -> dict[tuple[int, int], str]:
        """Each edge's odds and reward, the robot's edges first. Moves that share one are listed: -15/-3."""
        scene, model, prices = self.scene, self.level.model, dict[tuple[int, int], list[str]]()
        for state in sorted(states, key=lambda state: state != scene.you):
            actions = np.flatnonzero(model.allowed[state]).tolist() if model.playable[state] else []
            for action in actions[:MOST_LABELS]:
                for entry in model.entries(state, action)[:MOST_LABELS]:
                    odds, reward = model.outcomes.probability[entry], model.outcomes.reward[entry]
                    text = f"{percent(odds)} {signed(reward)}" if odds < 1 else signed(reward)
                    prices.setdefault((state, int(model.outcomes.next_state[entry])), []).append(text)
        return {edge: "/".join(dict.fromkeys(texts)) for edge, texts in prices.items()}

    def _ring(self, most: int) -> list[int]:
        """Depth first, so that neighbours sit together. Of a large graph, the states nearest the robot."""
        count = self.level.model.states
        waiting, ring = list(range(count))[::-1] if count <= most else [self.scene.focus], dict[int, None]()
        while waiting and len(ring) < most:
            if (state := waiting.pop(-1 if count <= most else 0)) not in ring:
                ring[state] = None
                waiting += self._targets(state)[:most]
        return list(ring)

    def _node(self, state: int, is_flashing: bool) -> tuple[str, str]:
        scene, name, ending = self.scene, self.level.state_label(state)[:12], self.level.ending[state]
        robots = {"@": scene.you, "Q": scene.rival, "&": scene.copycat}
        marks = "".join(mark for mark, at in robots.items() if at == state)
        text = f"{marks} {name}".strip() + (f" {scene.patches[state].text}" if state in scene.patches else "")
        role = PAPERS.get(ending, "on panel")
        if state == scene.lit and is_flashing:
            role = FLASH
        elif marks or state == scene.lit:
            role = f"reverse {YOU if state == scene.you else AGENT if marks else 'text'}"
        elif state in scene.patches:
            role = f"background on {scene.patches[state].colour}"
        return f"[{text}]" if ending else f"({text})", f"bold {role}"

    def _foot(self, canvas: Canvas, drawn: int) -> list[Line]:
        scene, model = self.scene, self.level.model
        if scene.you is None or scene.choice is None:
            part = f"  {drawn} of {model.states:,} states" if drawn < model.states else ""
            if self.level.spec.state_pictures:
                return [list(scene.banner)]
            return [list(scene.banner), [(f"(state)  [ending]{part}", "muted")]]
        allowed = np.flatnonzero(model.allowed[scene.you]).tolist()
        width = max(len(self.level.action_label(action)) for action in allowed) + 2
        visible = max((canvas.width - 7) // width, 1)
        window = canvas.window("moves", allowed.index(scene.choice), visible, len(allowed))
        moves: Line = [("Move: ", "muted")]
        for action in allowed[window.start : window.stop]:
            role = f"bold reverse {YOU}" if action == scene.choice else ""
            moves.append((f" {self.level.action_label(action)} ", role))
        moves.append(("…" if len(window) < len(allowed) else "", "muted"))
        world = model.outcomes
        odds = [
            (f"{world.probability[entry]:.0%} " if world.probability[entry] < 1 else "")
            + f"{self.level.state_label(world.next_state[entry])} {signed(world.reward[entry])}"
            for entry in model.entries(scene.you, scene.choice)[:8]
        ]
        return [list(scene.banner) or moves, [("→ " + ", ".join(odds), "muted")]]


def _label(dots: Dots, start: Point, end: Point, text: str, role: str) -> None:
    """On the edge, or under a state that leads to itself. It is left out if it would touch other words."""
    spots = [
        (start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))
        for share in (0.45, 0.35, 0.55, 0.25, 0.8)
    ]
    if start == end:
        text, spots = f"↺ {text}", [(start[0], start[1] + 4), (start[0], start[1] - 4)]
    else:
        spots += [(spots[0][0], spots[0][1] + rows) for rows in (-4, 4)]
    for x, y in spots:
        column, row = min(max(round(x) // 2 - len(text) // 2, 0), dots.width - len(text)), round(y) // 4
        if dots.is_free(column - 1, row, len(text) + 2):
            dots.write(column, row, text, role)
            return


def _arrowhead(dots: Dots, start: Point, end: Point, role: str) -> None:
    x, y = (near + 0.68 * (far - near) for near, far in zip(start, end, strict=True))
    eighth = round(math.atan2(end[1] - start[1], end[0] - start[0]) / (math.pi / 4))
    role = "muted" if role == "faint" else f"bold {role}"
    dots.write(round(x) // 2, round(y) // 4, HEADS[eighth % 8], role)
