"""Shrinking Textual's frames, which repeat whole stretches of a row and the whole style of every word."""

import re
from functools import lru_cache

from rich.cells import cell_len
from rich.color import Color, ColorSystem

RESET = "\x1b[0m"
PIECES = re.compile(r"\x1b\[(\d+);(\d+)H|\x1b\[([\d;]+)m([^\x1b]*)\x1b\[0m|([^\x1b\n]+)|\n|(\x1b)")
COLOURS = re.compile(r"((?:\d;)*?)(38;5;\d+|38;2;\d+;\d+;\d+|[39]\d);(48;[\d;]+|4\d|10\d)")
TRUE_COLOUR = re.compile(r"8;2;(\d+);(\d+);(\d+)")
UNKNOWN = "\0"
SWITCHES_OFF = {"1": "22", "7": "27"}  # bold and reverse
DIM = "2"  # 22 would end it too


class FrameDiffer:
    """Remembers what the terminal shows, and sends only the runs of text and the colours that differ."""

    def __init__(self) -> None:
        self._rows: dict[int, tuple[str, list[str]]] = {}

    def forget(self) -> None:
        self._rows = {}

    def shrink(self, frame: str) -> str:
        pieces = PIECES.findall(frame)
        if not pieces or not pieces[0][0] or any(piece[-1] for piece in pieces):
            return frame  # not a frame, but some other instruction to the terminal
        sent: list[str] = []
        row = column = 0
        cursor, pen = (-1, -1), ""
        for to_row, to_column, style, styled, unstyled, _ in pieces:
            if to_row:
                row, column = int(to_row), int(to_column) - 1
            elif text := styled or unstyled:
                width = cell_len(text)
                if self._record(row, column, text if len(text) == width else UNKNOWN * width, style):
                    if cursor != (row, column):
                        sent.append(move_to(row, column))
                    sent += [_restyle(pen, style), text]
                    cursor, pen = (row, column + width), style
                column += width
        if pieces[-1][0] and cursor != (row, column):  # input methods and screen readers follow the cursor
            sent.append(move_to(row, column))
        return "".join(sent) + _restyle(pen, "")

    def _record(self, row: int, start: int, text: str, style: str) -> bool:
        """Whether this is news to the terminal."""
        chars, styles = self._rows.get(row, ("", []))
        end, run = start + len(text), [style] * len(text)
        if chars[start:end] == text and styles[start:end] == run and UNKNOWN not in text:
            return False
        styles += [""] * (start - len(styles))
        styles[start:end] = run
        self._rows[row] = (chars[:start].ljust(start, UNKNOWN) + text + chars[end:], styles)
        return True


def move_to(row: int, column: int) -> str:
    return f"\x1b[{row};{column + 1}H"


@lru_cache(maxsize=4096)
def _restyle(before: str, after: str) -> str:
    before, after = TRUE_COLOUR.sub(_shortest, before), TRUE_COLOUR.sub(_shortest, after)
    if before == after:
        return ""
    old, new = COLOURS.fullmatch(before), COLOURS.fullmatch(after)
    if old and new:
        was, now = set(old[1].split(";")), set(new[1].split(";"))
        if was - now <= SWITCHES_OFF.keys() and DIM not in was:
            codes = [*(SWITCHES_OFF[code] for code in sorted(was - now)), *sorted(now - was)]
            return f"\x1b[{';'.join([*codes, *(new[part] for part in (2, 3) if new[part] != old[part])])}m"
    return f"\x1b[0;{after}m" if after else RESET


def _shortest(code: re.Match[str]) -> str:
    """A colour's number among the standard 256, if one of them looks the same."""
    wanted = tuple(map(int, code.groups()))
    near = Color.from_rgb(*wanted).downgrade(ColorSystem.EIGHT_BIT)
    is_same = all(abs(one - other) <= 10 for one, other in zip(near.get_truecolor(), wanted, strict=True))
    return f"8;5;{near.number}" if is_same else code[0]
