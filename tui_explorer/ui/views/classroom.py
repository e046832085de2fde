"""The class, for its students and for its instructor."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.lab.room import Member, Roll, agent_key
from tui_explorer.text import counted, fitted
from tui_explorer.ui.views.canvas import (
    AGENT,
    PAR,
    YOU,
    Canvas,
    Line,
    Lines,
    Span,
    Stack,
    View,
    beside,
    length,
)
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Patch, Scene
from tui_explorer.world.level import Level

HAND = ("!", "bold reverse warning")


def tick(is_done: bool, is_late: bool = False) -> Span:
    return ("L", "bold warning") if is_late else ("✓", "bold success") if is_done else ("·", "muted")


def presence(is_online: bool) -> Span:
    return ("● ", "success") if is_online else ("  ", "")


def _called(member: Member, me: str) -> str:
    return f"{member.shown} (you)" if member.login == me and member.shown != me else member.shown


def ranking(roll: Roll, lab: Lab, lab_level: LabLevel, me: str) -> View:
    def row(rank: str, mark: Span, name: str, role: str, skill: float | None, games: object = "") -> Row:
        figures = f"{'-' if skill is None else fitted(skill, 7):>8}{games:>6}"
        return Row([(f"{rank:>2} ", "muted"), mark, (name, role)], [(figures, role)])

    standings = [(each, each.standings[lab.id]) for each in roll.members if lab.id in each.standings]
    skills = [round(each.skill[lab_level.id], 6) for _, each in standings if lab_level.id in each.skill]
    entries = [(lab_level.par + 1e-5, "", row("", presence(False), "Par", PAR, lab_level.par))]
    if (agent := roll.agent.get(agent_key(lab_level))) is not None:
        entries.append((agent + 1e-6, "", row("", presence(False), "Agent", AGENT, agent)))
    for member, each in sorted(
        standings, key=lambda pair: pair[0].shown
    ):  # the logins' order would tell who is who
        skill = each.skill.get(lab_level.id)
        rank = "" if skill is None else str(1 + sum(other > round(skill, 6) for other in skills))
        role, games = YOU if member.login == me else "", each.games.get(lab_level.id, "")
        line = row(rank, presence(bool(member.since)), _called(member, me), role, skill, games)
        entries.append((float("-inf") if skill is None else round(skill, 6), member.login, line))
    entries.sort(key=lambda entry: -entry[0])
    mine = next((place for place, (_, name, _) in enumerate(entries) if name == me), 0)
    return Listing(
        [line for _, _, line in entries], mine, Row([("     name", "")], [(f"{'skill':>8}{'games':>6}", "")])
    )


def task_tally(roll: Roll, lab: Lab, place: int) -> View:
    """For a task with no map in common. Who got a question wrong is nobody else's business."""
    done = [
        each.standings[lab.id].done[place : place + 1] == [True]
        for each in roll.members
        if lab.id in each.standings
    ]
    return Lines([[], [(f"{sum(done)} of {counted(len(done), 'student')} have done this task.", "")]])


@dataclass(frozen=True)
class Register:
    """Every student, in as many columns as fit."""

    roll: Roll
    names: Sequence[str]
    lab: Lab
    level_id: str
    cursor: int

    def paint(self, canvas: Canvas) -> list[Line]:
        members, tasks, room = self.roll.members, len(self.lab.tasks), max(canvas.height - 2, 1)
        if not members:
            return [[(" Nobody has logged in yet.", "muted")]]
        longest, wanted = max(7, *map(cell_len, self.names)), -(-len(members) // room)
        columns = max(min(wanted, canvas.width // (min(longest, 11) + tasks + 12)), 1)
        name_width = max(min(longest, canvas.width // columns - tasks - 12), 4)
        shown, is_live = (
            canvas.window("students", self.cursor, room * columns, len(members)),
            self.roll.is_live,
        )

        def line(place: int) -> Line:
            member, is_chosen = members[place], place == self.cursor
            each = member.standings.get(self.lab.id)
            skill = fitted(each.skill[self.level_id], 6) if each and self.level_id in each.skill else "-"
            role = "error" if each and each.problem else f"bold {YOU}" if is_chosen else ""
            marks = (
                [HAND, (" ", "")] if member.hand and is_live else [presence(bool(member.since) and is_live)]
            )
            ticks = [*map(tick, each.done, each.late)] if each else [(" " * tasks, "")]
            name = (set_cell_size(self.names[place], name_width) + " ", role)
            return [(">" if is_chosen else " ", YOU), *marks, name, *ticks, (f"{skill:>7}", "bold")]

        heading: Line = [(f"   {'name':<{name_width}} {'tasks'[:tasks]:<{tasks}}  skill", "bold muted")]
        lines: list[Line] = []
        for column in range(columns):
            part = shown[column * room : (column + 1) * room]
            lines = beside(lines, column * (length(heading) + 1), [heading, *map(line, part)])
        finished = sum(
            all(each.standings[self.lab.id].done) for each in members if self.lab.id in each.standings
        )
        summary = f" {finished} finished all {tasks} tasks." if tasks else ""
        if hidden := len(members) - len(shown):
            summary += f" {hidden} more: ↑↓"
        return [*lines, *[[]] * (room + 1 - len(lines)), [(summary, "muted")]]


def in_need(needs: Sequence[tuple[str, bool, str]], problems: Sequence[str]) -> View:
    """Each need is a name, whether a hand is up, and what they are stuck on."""
    lines: list[Line] = []
    for name, has_hand_up, trouble in needs:
        why = ", ".join(filter(None, ("hand up" if has_hand_up else "", trouble and f"stuck on {trouble}")))
        lines.append([HAND if has_hand_up else (" ", ""), (f" {name}  ", "bold"), (why, "")])
    lines += [[(problem, "error")] for problem in problems]
    return Lines(lines or [[("No hand is up, and nobody is stuck.", "muted")]])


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
