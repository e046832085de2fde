"""The last step before the terminal, for those without Unicode or colour. It covers every widget."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from tui_explorer.text import ascii_twin


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            segment
            if segment.text.isascii()
            else segment._replace(text="".join(ascii_twin(char) * cell_len(char) for char in segment.text))
            for segment in segments
        ]


class Colourless(LineFilter):
    """Textual's own NO_COLOR filter still paints in greys."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and style.without_color) for text, style, _ in segments]
