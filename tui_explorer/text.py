"""Words and numbers on their way to and from people."""

import re
import unicodedata
from functools import cache

UNSAFE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}


def plain(text: str, limit: int = 200) -> str:
    """One line with no control characters, so that a terminal can only print it."""
    line = " ".join(text.split())
    if line.isprintable() and len(line) <= limit:
        return line
    if len(line) > limit:
        line = line[: limit - 3] + "..."
    return "".join("?" if unicodedata.category(char) in UNSAFE_CATEGORIES else char for char in line)


def number(value: float, places: int = 3) -> str:
    """-13, 0.744 or 1250.5: at most `places` decimals, and no trailing zeros."""
    digits = f"{value:z.{places}f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def signed(value: float, places: int = 3) -> str:
    return ("+" if round(value, places) > 0 else "") + number(value, places)


def fitted(value: float, width: int) -> str:
    """The value in at most `width` characters, with as many decimals as fit."""
    for places in (3, 2, 1, 0):
        if len(digits := number(value, places)) <= width:
            return digits
    return short_count(value)


def short_count(count: float) -> str:
    """950, 12k or 3.4M."""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(count) >= size * 0.9995:
            return number(count / size, 1 if abs(count) < 10 * size else 0) + suffix
    return number(count, 0)


def percent(share: float) -> str:
    """It says 0% and 100% only of never and always."""
    return f"{min(max(share, 0.01), 0.99) if 1e-9 < share < 1 - 1e-9 else share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str], joint: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {joint} ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def operand(value: float, places: int = 3) -> str:
    """A number fit to follow + - or ×."""
    digits = number(value, places)
    return f"({digits})" if digits.startswith("-") else digits


ASCII_TWINS = {
    char: twin
    for twin, chars in {
        "^": "↑▲↖↗", ">": "→▸▶›", "v": "↓▼↙↘", "<": "←◂◀‹", "-": "─╌—–−▁▔", "=": "━≈", "|": "│┃▏▕▊▎‖",
        ".": "·…┄░", "*": "●•◆★", "o": "○", "#": "█▓▐▌■", "%": "▒", "x": "×✗", "+": "✓", "~": "±",
        "a": "α", "V": "√", "S": "Σ", "g": "γ", "e": "ε", "2": "²", "/": "╱", "\\": "╲", " ": "▀▄▂▃▅▆▇⠀",
        "n": "∩", "M": "Ω", "O": "↺", "l": "λ", "t": "τ", "'": "’′", "$": "€£",
    }.items()
    for char in chars
}  # fmt: skip


@cache
def ascii_twin(char: str) -> str:
    """The ASCII character that looks most like this one."""
    if char.isascii() or char in ASCII_TWINS:
        return ASCII_TWINS.get(char, char)
    if "\u2500" <= char <= "\u257f":  # box drawing
        return "+"
    if "\u2800" <= char <= "\u28ff":  # braille, which plots are drawn in
        return "*"
    return unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()[:1] or "?"


def setting(value: object) -> str:
    """A setting as a person would type it, to full precision."""
    return str(value).removesuffix(".0")


def slug(name: str) -> str:
    """A safe file name: the letters and digits, joined by dashes."""
    return "-".join(re.findall(r"\w+", name.casefold()))[:50]
