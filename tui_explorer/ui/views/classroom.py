"""The class, for its students and for its instructor."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from tui_explorer.lab.classroom import Board
from tui_explorer.lab.lab_file import LabLevel
from tui_explorer.lab.standing import Standing
from tui_explorer.text import counted, fitted
from tui_explorer.ui.views.canvas import AGENT, PAR, YOU, Canvas, Line, Span, Stack, View, beside, length
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Patch, Scene
from tui_explorer.world.level import Level


def tick(is_done: bool) -> Span:
    return ("✓", "bold success") if is_done else ("·", "muted")


def presence(is_online: bool) -> Span:
    return ("● ", "success") if is_online else ("  ", "")


def ranking(board: Board, lab_level: LabLevel, me: str) -> View:
    def row(rank: str, mark: Span, name: str, role: str, skill: float | None, games: object = "") -> Row:
        figures = f"{'-' if skill is None else fitted(skill, 7):>8}{games:>6}"
        return Row([(f"{rank:>2} ", "muted"), mark, (name, role)], [(figures, role)])

    skills = [round(each.skill[lab_level.id], 6) for each in board.standings if lab_level.id in each.skill]
    entries = [(lab_level.par + 1e-5, "", row("", presence(False), "Par", PAR, lab_level.par))]
    if (agent := board.agent.get(lab_level.id)) is not None:
        entries.append((agent + 1e-6, "", row("", presence(False), "Agent", AGENT, agent)))
    for each in board.standings:
        skill = each.skill.get(lab_level.id)
        rank = "" if skill is None else str(1 + sum(other > round(skill, 6) for other in skills))
        role, games = YOU if each.name == me else "", each.games.get(lab_level.id, "")
        line = row(rank, presence(each.online), each.name, role, skill, games)
        entries.append((float("-inf") if skill is None else round(skill, 6), each.name, line))
    entries.sort(key=lambda entry: -entry[0])
    mine = next((place for place, (_, name, _) in enumerate(entries) if name == me), 0)
    return Listing(
        [line for _, _, line in entries], mine, Row([("     name", "")], [(f"{'skill':>8}{'games':>6}", "")])
    )


@dataclass(frozen=True)
class Register:
    """Every student, in as many columns as fit."""

    board: Board
    level_id: str
    scroll: int

    def paint(self, canvas: Canvas) -> list[Line]:
        standings = self.board.standings
        if not standings:
            return [[(" Nobody has logged in yet.", "muted")]]
        tasks, room = len(standings[0].done), max(canvas.height - 2, 1)
        longest = max(7, *[len(each.name) for each in standings])
        wanted = -(-len(standings) // room)
        columns = max(min(wanted, canvas.width // (min(longest, 8) + tasks + 12)), 1)
        name_width = max(min(longest, canvas.width // columns - tasks - 12), 4)
        first = max(min(self.scroll, len(standings) - room * columns), 0)
        is_live = self.board.is_live

        def line(each: Standing) -> Line:
            skill = fitted(each.skill[self.level_id], 6) if self.level_id in each.skill else "-"
            name = (f"{each.name:<{name_width}.{name_width}} ", "error" if each.problem else "")
            return [
                (" ", ""),
                presence(each.online and is_live),
                name,
                *map(tick, each.done),
                (f"{skill:>7}", "bold"),
            ]

        heading: Line = [(f"   {'name':<{name_width}} {'tasks'[:tasks]:<{tasks}}  skill", "bold muted")]
        lines: list[Line] = []
        for column in range(columns):
            part = standings[first + column * room : first + (column + 1) * room]
            lines = beside(lines, column * (length(heading) + 1), [heading, *map(line, part)])
        hidden = len(standings) - room * columns
        finished = sum(all(each.done) for each in standings)
        summary = f" {finished} finished all {tasks} tasks." if tasks else ""
        if hidden > 0:
            summary += f" {hidden} more: ↑↓"
        return [*lines, *[[]] * (room + 1 - len(lines)), [(summary, "muted")]]


def mistake_map(level: Level, count: Counter[int], draw: Callable[[Scene], View]) -> View:
    worst = count.most_common(3)
    patches = {
        state: Patch(str(games), "error" if 2 * games > worst[0][1] else "warning")
        for state, games in count.items()
    }
    notes: list[Line] = [
        [(f"{level.state_label(state)}: ", "bold"), (f"a mistake in {counted(games, 'game')}", "")]
        for state, games in worst
    ]
    return Stack(draw(Scene(level, patches=patches)), notes or [[("No mistakes yet.", "muted")]], rows=3)
