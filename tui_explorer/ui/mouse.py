"""Reading the old style of mouse report, which GNU screen and older terminals send."""

import codecs
import re

OLD_REPORT = re.compile(rb"(?<=\x1b\[)M(.{0,3})", re.DOTALL)  # a raw byte each for button, column and row
OFFSET = 32
BUTTON_BITS, RELEASE, MOTION_OR_WHEEL = 0b11, 0b11, 0b1100000


class InputDecoder:
    """Turns a terminal's bytes into text, with old mouse reports rewritten in the SGR style.

    Past column 95 an old report is not UTF-8. Other such bytes, as from a Latin-1 keyboard, are dropped.
    """

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")("ignore")
        self._passed = b""  # the last two bytes, as a read may end anywhere in a report
        self._held = b""

    def decode(self, data: bytes, final: bool = False) -> str:
        data, self._held = self._passed + self._held + data, b""
        data = OLD_REPORT.sub(self._rewrite, data)
        fresh, self._passed = data[len(self._passed) :], data[-2:]
        return self._utf8.decode(fresh, final)

    def _rewrite(self, report: re.Match[bytes]) -> bytes:
        if len(report[1]) < 3:
            self._held = report[0]
            return b""
        button, column, row = (max(byte - OFFSET, 0) for byte in report[1])
        if button & (BUTTON_BITS | MOTION_OR_WHEEL) == RELEASE:  # it does not say of which button
            return b"<%d;%d;%dm" % (button & ~BUTTON_BITS, column, row)
        return b"<%d;%d;%dM" % (button, column, row)
