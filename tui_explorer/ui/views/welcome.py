"""The name in large letters, and lines that stand alone in the middle of a pane."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_explorer.ui.views.canvas import Canvas, Line, centred, length, paragraph

LETTERS = (
    "### #.# ### #.. ### ### ### ###",
    "#.. #.# #.# #.. #.# #.# #.. #.#",
    "##. .#. ### #.. #.# ##. ##. ##.",
    "#.. #.# #.. #.. #.# #.# #.. #.#",
    "### #.# #.. ### ### #.# ### #.#",
)
GLOW = ("primary", "primary", "primary", "teal", "teal", "success", "success", "accent")  # as towards a goal


@dataclass(frozen=True)
class Logo:
    def paint(self, canvas: Canvas) -> list[Line]:
        scale = 2 if canvas.width >= 2 * len(LETTERS[0]) + 2 else 1
        pixels = str.maketrans({"#": "█" * scale, ".": " " * scale})
        rows = [
            [(f"{part}.".translate(pixels), role) for part, role in zip(row.split(), GLOW, strict=True)]
            for row in LETTERS
        ]
        return [
            *[[]] * ((canvas.height - len(rows) + 1) // 2),
            *(centred(row, canvas.width + scale) for row in rows),
        ]


@dataclass(frozen=True)
class Caption:
    """Words between stars stand out."""

    lines: Sequence[str]

    def paint(self, canvas: Canvas) -> list[Line]:
        rows: list[Line] = []
        for text in self.lines:
            line = [(part, "bold accent" if place % 2 else "") for place, part in enumerate(text.split("*"))]
            rows += [line] if length(line) <= canvas.width else paragraph(text.replace("*", ""), canvas.width)
        return [centred(row, canvas.width) for row in rows]
