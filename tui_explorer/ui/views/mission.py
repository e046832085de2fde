"""A mission's stage, its stars, and its closing card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tui_explorer.missions.kinds.duel import Rival
from tui_explorer.missions.mission import Mission, Outcome
from tui_explorer.missions.trials import Verdict
from tui_explorer.text import fitted, number, plain
from tui_explorer.ui.views.canvas import (
    AGENT,
    YOU,
    Canvas,
    Line,
    Span,
    View,
    beside,
    centred,
    indented,
    packed,
    paragraph,
)

WIDEST_TEXT = 100


def stars(count: int) -> Line:
    return [("★" * count, f"bold {YOU}"), ("·" * (3 - count), "muted")]


@dataclass(frozen=True)
class Stage:
    """Words, a picture that takes the room left, and centred lines under it."""

    words: str
    picture: View
    foot: Sequence[Line]
    foot_rows: int = 0  # kept free, so that the picture holds still

    def paint(self, canvas: Canvas) -> list[Line]:
        width, height = min(canvas.width - 2, WIDEST_TEXT), canvas.height
        margin = (canvas.width - width) // 2
        top = [*paragraph(self.words, width, "bold"), []][:2] if self.words else []
        foot = [row for line in self.foot for row in self._rows(line, width, margin, canvas.width)]
        room = max(height - len(top) - max(len(foot), self.foot_rows), 0)
        picture = self.picture.paint(canvas.part(canvas.width, room)) if room > 2 else []
        return [*indented(top, margin), *[*picture, *[[]] * room][:room], *foot]

    def _rows(self, line: Line, width: int, margin: int, whole: int) -> list[Line]:
        """A line of one span is a paragraph."""
        rows = paragraph(line[0][0], width, line[0][1]) if len(line) == 1 else [line]
        return indented(rows, margin) if len(rows) > 1 else [centred(row, whole) for row in rows]


@dataclass(frozen=True)
class Beside:
    """A board, and a titled view on its right."""

    left: View
    right: View
    title: str

    def paint(self, canvas: Canvas) -> list[Line]:
        half = canvas.width // 2
        right = self.right.paint(Canvas(canvas.width - half - 1, canvas.height - 1))
        heading = centred([(self.title, "muted")], canvas.width - half)
        return beside(self.left.paint(canvas.part(half, canvas.height)), half, [heading, *right])


@dataclass(frozen=True)
class Guesses:
    """One state's values as bars from 0, with the highest lit."""

    values: Mapping[str, float]  # by action

    def paint(self, canvas: Canvas) -> list[Line]:
        top, reach = max(self.values.values()), max(map(abs, self.values.values())) or 1
        half, lines = max((canvas.width - 20) // 2, 1), []
        for name, value in [*self.values.items()][: canvas.height]:
            bar, role = "━" * round(half * abs(value) / reach), f"bold {YOU}" if value == top else AGENT
            left, right = (bar, "") if value < 0 else ("", bar)
            label = f" {name:<6.6}{value:z6.2f} "
            lines.append(
                [(label + left.rjust(half), role), ("│", "faint"), (right + " max" * (value == top), role)]
            )
        return lines


def menu(choices: Sequence[str], chosen: int, width: int, spent: Sequence[int] = ()) -> list[Line]:
    def item(place: int) -> Line:
        text = f"✗ {choices[place]}" if place in spent else choices[place]
        if place == chosen:
            return [(f"[{text}]", f"bold reverse {YOU}"), ("", "")]
        return [(f" {text} ", "muted" if place in spent else ""), ("", "")]

    return packed(map(item, range(len(choices))), width, gap=" ")


def robots(verdict: Verdict) -> Line:
    marks: list[Span] = [("✓", "success") if passed else ("✗", "error") for passed in verdict.passes]
    return [*marks, (f"  {verdict.passed} of {len(verdict.passes)} robots", "muted")]


def ladder(rivals: Sequence[Rival], rung: int) -> list[Line]:
    names = [(rival.short_name.center(13), "muted") for rival in rivals]
    scores = [
        (
            f"{'✓' if place < rung else '✗' if place == rung else ' '} {fitted(rival.game.score, 6)}".center(
                13
            ),
            "success" if place < rung else AGENT,
        )
        for place, rival in enumerate(rivals)
    ]
    return [[("rival with ", "muted"), *names], [("scored     ", "muted"), *scores]]


def star_line(mission: Mission[Any]) -> str:
    """What each star takes."""
    if mission.measure.is_the_answer:
        way = "higher" if mission.measure.more_is_better else "lower"
        return f"The {way} the {mission.measure.name} at which it works, the more stars."
    steps = {at: count for count, at in enumerate(mission.spec.stars, 1)}
    bound = "at least" if mission.measure.more_is_better else "at most"
    listed = "  ".join(f"{'★' * count} {number(at)}" for at, count in steps.items())
    return f"{mission.measure.name.capitalize()}, {bound}:  {listed}"


def card(mission: Mission[Any], outcome: Outcome, before: float | None, extra: Sequence[Line]) -> list[Line]:
    """`before` is the player's best until now."""
    earned, measure = mission.stars(outcome.measure), outcome.measure
    head: Line = [(" NOT YET ", "bold reverse warning"), ("", "")]
    if earned:
        head = [(f" {'★ ' * earned}{'· ' * (3 - earned)}", f"bold reverse {YOU}")]
    if measure is not None:
        head.append((f"  {mission.measure.name} {number(measure)}", "bold"))
        if before is not None and earned:
            is_record = measure > before if mission.measure.more_is_better else measure < before
            head.append(
                (
                    f"  New best! It was {number(before)}."
                    if is_record
                    else f"  Your best is {number(before)}.",
                    "success" if is_record else "muted",
                )
            )
    lines = [[], head, *extra, [(outcome.story, "")]]
    if earned and mission.spec.card:
        book = f" (Sutton & Barto, {plain(mission.spec.book, 20)})" if mission.spec.book else ""
        lines += [[], [(mission.card(outcome) + book, "primary")]]
    return lines


@dataclass(frozen=True)
class Room:
    """All that an agent sees: a name, and a value for each of four doors."""

    name: str
    doors: Sequence[tuple[float, int]]  # up, right, down and left: the value, and how often it was tried

    def paint(self, canvas: Canvas) -> list[Line]:
        top = max(value for value, _ in self.doors)

        def door(way: int) -> Line:
            value, tries = self.doors[way]
            text = f"{'↑→↓←'[way]} {'*' if value == top else ' '}{fitted(value, 5)}"
            role = "bold reverse success" if value == top else "on panel"
            return [(text.center(11), role), ("     " if tries else " new ", "muted")]

        pad: Line = [("     ", "")]
        wall = "─" * 15
        rows: list[Line] = [
            [*pad, *door(0)],
            [(f"╭{wall}╮", "primary")],
            [(f"│{'':15}│", "primary")],
            [
                *door(3)[::-1],
                (" │", "primary"),
                (f"@ {self.name}".center(15), f"bold {YOU}"),
                ("│ ", "primary"),
                *door(1),
            ],
            [(f"│{'':15}│", "primary")],
            [(f"╰{wall}╯", "primary")],
            [*pad, *door(2)],
        ]
        return [*[[]] * ((canvas.height - len(rows)) // 2), *(centred(row, canvas.width) for row in rows)]
