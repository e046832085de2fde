"""A Unix terminal at the far end of a slow line that may drop."""

import codecs
import re
import select
import threading
from collections.abc import Callable
from functools import lru_cache, partial

from rich.color import Color, ColorSystem
from textual.drivers import linux_driver

RESET = "\x1b[0m"
PIECES = re.compile(r"\x1b\[([\d;]+)m([^\x1b]*)\x1b\[0m|(\x1b\[\d+;\d+H|\n)|(\x1b?[^\x1b\n]+)")
TRUE_COLOUR = re.compile(r"8;2;(\d+);(\d+);(\d+)")
COLOURS = re.compile(r"((?:\d;)*?)(38;5;\d+|38;2;\d+;\d+;\d+|[39]\d);(48;[\d;]+|4\d|10\d)")

# Textual decodes keys strictly, so one byte from a Latin-1 keyboard would end the app.
vars(linux_driver)["getincrementaldecoder"] = lambda name: partial(
    codecs.getincrementaldecoder(name), "ignore"
)


class ThriftyDriver(linux_driver.LinuxDriver):
    bytes_written = 0

    def write(self, data: str) -> None:
        data = without_repeated_styles(data) if RESET in data else data
        self.bytes_written += len(data.encode(errors="replace"))
        super().write(data)


def without_repeated_styles(frame: str) -> str:
    """Textual states the whole style of every run of text. Sending only the changes halves a frame."""
    current = ""

    def shorten(piece: re.Match[str]) -> str:
        nonlocal current
        style, text, cursor_move, other = piece.groups("")
        if cursor_move:
            return cursor_move
        before, current = current, style
        return _change(before, style) + text + other

    return PIECES.sub(shorten, frame) + _change(current, "")


@lru_cache(maxsize=4096)
def _change(before: str, after: str) -> str:
    before, after = TRUE_COLOUR.sub(_shortest, before), TRUE_COLOUR.sub(_shortest, after)
    if before == after:
        return ""
    old, new = COLOURS.fullmatch(before), COLOURS.fullmatch(after)
    if old and new and old[1] == new[1]:
        return f"\x1b[{';'.join(new[part] for part in (2, 3) if new[part] != old[part])}m"
    return f"\x1b[0;{after}m" if after else RESET


def _shortest(code: re.Match[str]) -> str:
    """A colour's number among the standard 256, if one of them looks the same."""
    wanted = tuple(map(int, code.groups()))
    near = Color.from_rgb(*wanted).downgrade(ColorSystem.EIGHT_BIT)
    is_same = all(abs(one - other) <= 8 for one, other in zip(near.get_truecolor(), wanted, strict=True))
    return f"8;5;{near.number}" if is_same else code[0]


def watch_for_hang_up(hung_up: Callable[[], None]) -> None:
    """A closed terminal does not always send SIGHUP, and Textual would then spin for ever."""

    def watch() -> None:
        poll = select.poll()
        poll.register(0, select.POLLHUP)
        if not poll.poll()[0][1] & select.POLLNVAL:  # macOS cannot poll a terminal
            hung_up()

    threading.Thread(target=watch, daemon=True, name="hang-up").start()
