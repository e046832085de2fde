"""A setting drawn as a dial, and the plain words for settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tui_explorer.text import setting
from tui_explorer.ui.views.canvas import YOU, Canvas, Line, Span, View, length

PLAIN_WORDS = {
    "gamma": "patience",
    "epsilon": "curiosity",
    "alpha": "haste",
    "initial_q": "optimism",
    "episodes": "practice",
    "steps": "practice",
}
SHOWN_WIDTH = 7  # kept free, so that the track holds still while the figure changes


def dial_line(label: str, share: float, shown: str, width: int) -> Line:
    """The label, a track with its knob `share` of the way along, and the figure. Either may be empty."""
    left: Line = [(f"{label} ", "bold")] if label else []
    right: Line = [(f" {shown:<{SHOWN_WIDTH}}", f"bold {YOU}")] if shown else []
    track = max(width - length(left) - length(right) - 1, 0)
    before = round(min(max(share, 0), 1) * track)
    return [*left, ("━" * before, YOU), ("●", f"bold {YOU}"), ("─" * (track - before), "faint"), *right]


class MarkedDial(NamedTuple):
    name: str
    value: float
    notches: Sequence[float]
    marks: Sequence[bool]  # between them; none until they are known
    is_chosen: bool

    def line(self, width: int) -> Line:
        """Each notch gets a cell, and so does each gap where there is room. If not, the notch after it is marked."""
        role, track = YOU if self.is_chosen else "muted", list[Span]()
        for notch, is_marked in zip(
            self.notches, [False, *self.marks, *[False] * len(self.notches)], strict=False
        ):
            gap = [("|", "bold error") if is_marked else ("─", "faint")]
            knob = [("●", f"bold {role}")] if notch == self.value else []
            is_roomy = width >= 2 * len(self.notches) + 21
            track += (
                [*gap, *(knob or [("─", "faint")])]
                if is_roomy
                else [*(gap if is_marked or not knob else []), *knob]
            )
        label = f"{'>' if self.is_chosen else ' '}{self.name.replace('_', ' '):<12}"
        return [(label, f"bold {role}"), (f"{setting(round(self.value, 5)):>6} ", f"bold {role}"), *track]


@dataclass(frozen=True)
class Dials:
    """Under another view, if there is room for that."""

    above: View
    dials: Sequence[MarkedDial]

    def paint(self, canvas: Canvas) -> list[Line]:
        lines, room = [dial.line(canvas.width) for dial in self.dials], canvas.height - len(self.dials)
        legend: Line = [(" |", "bold error"), (" the best moves change here", "muted")]
        above = self.above.paint(canvas.part(canvas.width, room - 1)) if room > 4 else [[]]
        return [*above, *lines, legend if any(any(dial.marks) for dial in self.dials) else []]
