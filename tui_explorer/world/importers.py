"""Other tools' maps. The same letter means different things in each, so the user names the format."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.model import Chance, Reward, check_size

WRONG_FORMAT = "Check that --from names this file's format."
EXIT_LETTERS = "ABEIJLMNOPQRTUVWYZ0123456789"


class Imported(NamedTuple):
    rows: list[str]
    rules: dict[str, Any]


def import_level(path: Path, kind: str, start: str | None = None, goal: str | None = None) -> GridLevel:
    """`start` and `goal` are "row,column", and take the place of the file's own."""
    if (read := READERS.get(kind.lower())) is None:
        raise ExplorerError(f"unknown format '{kind}'", suggest(kind.lower(), READERS))
    text = files.read_text(path)
    with located(path):
        rows, rules = read(text)
        for symbol, flag, cell in (("S", "--start", start), ("G", "--goal", goal)):
            if cell is not None:
                rows = _with_marker(rows, symbol, flag, cell)
            elif not any(symbol in row for row in rows):
                floor = next((f"{at},{row.index('.')}" for at, row in enumerate(rows) if "." in row), "R,C")
                raise ExplorerError(
                    f"the file has no {flag[2:]}", f"Give an open cell, such as {flag} {floor}."
                )
        name = path.stem.encode(errors="replace").decode()
        return GridLevel(path.stem, forms.convert({"name": name, "map": "\n".join(rows), **rules}, GridSpec))


def _with_marker(rows: list[str], symbol: str, flag: str, cell: str) -> list[str]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", cell)):
        raise ExplorerError(f"'{cell}' is not a cell", "Write row,column, counted from 0.", flag)
    row, column = int(match[1]), int(match[2])
    if row >= len(rows) or column >= len(rows[row]):
        raise ExplorerError(
            f"{cell} is off the map", f"It has {len(rows)} rows of {len(rows[0])}, counted from 0.", flag
        )
    if rows[row][column] not in (".", symbol):
        raise ExplorerError(f"{cell} is not open floor", "Choose another cell.", flag)
    rows = [line.replace(symbol, ".") for line in rows]
    rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
    return rows


def _cs188(text: str) -> Imported:
    pairs = re.findall(r'^[ \t]*(\w+)[ \t]*:\s*(?:"""(.*?)"""|"([^"\n]*)")', text, re.MULTILINE | re.DOTALL)
    keys = {key.lower(): block or line for key, block, line in pairs}
    if not (grid := [line.split() for line in keys.get("grid", "").splitlines() if line.strip()]):
        raise ExplorerError('there is no grid: """...""" block', WRONG_FORMAT)
    pays = {}
    for row, tokens in enumerate(grid):
        for column, token in enumerate(tokens):
            if token.strip("_").upper() not in ("", "#", "S") and token not in pays:
                pays[token] = forms.convert(token, Reward, f"grid row {row}, column {column}")
    if not (rewards := sorted(set(pays.values()), reverse=True)):
        raise ExplorerError("the grid has no exit", "Put a number in it.", "grid")
    spare = itertools.chain(EXIT_LETTERS, map(chr, range(0x4E00, 0x9FFF)))
    letters = {reward: "X" if reward == rewards[-1] < 0 else next(spare, "?") for reward in rewards[1:]} | {
        rewards[0]: "G"
    }
    rows = [
        "".join(letters[pays[t]] if t in pays else t.strip("_").upper() or "." for t in tokens)
        for tokens in grid
    ]
    # The course's own defaults, for keys that a file leaves out.
    given = {"discount": "0.9", "noise": "0.2", "livingreward": "0"} | keys
    rules = {
        "step_reward": forms.convert(given["livingreward"], Reward, "livingReward"),
        "slip": forms.convert(given["noise"], Chance, "noise"),
        "training": {"gamma": forms.convert(given["discount"], Chance, "discount")},
        "tiles": {
            letter: {"name": "exit", "reward": reward, "effect": "exit"} for reward, letter in letters.items()
        },
    }
    return Imported(rows, rules)


def _cs50(text: str) -> Imported:
    for letter, role in (("A", "start"), ("B", "goal")):
        if text.count(letter) != 1:
            raise ExplorerError(
                f"a maze has one {letter} for its {role}, and this has {text.count(letter)}", WRONG_FORMAT
            )
    lines = "\n".join(line.rstrip(" ") for line in text.split("\n")).strip("\n").split("\n")
    width = max(map(len, lines))
    check_size(
        width * len(lines) - sum(len(line) - line.count(" ") for line in lines), 0, "Use a smaller maze."
    )
    table = str.maketrans(dict.fromkeys(set(text), "#") | {" ": ".", "A": "S", "B": "G"})
    return Imported([line.ljust(width).translate(table) for line in lines], {})


def _movingai(text: str) -> Imported:
    header = re.match(r"\s*type\s+\w+\s+height\s+(\d{1,9})\s+width\s+(\d{1,9})\s+map\s", text, re.IGNORECASE)
    if not header:
        raise ExplorerError(
            "it does not begin with type, height, width and map lines", WRONG_FORMAT, "line 1"
        )
    height, width, rows = int(header[1]), int(header[2]), text[header.end() :].upper().split()
    if len(rows) != height or not rows:
        raise ExplorerError(
            f"the header says {height} rows, but there are {len(rows)}", "Make the two agree."
        )
    for place, row in enumerate(rows):
        if len(row) != width:
            raise ExplorerError(
                f"it has {len(row)} cells, not {width}", "Make it agree with the header.", f"map row {place}"
            )
        if stray := re.search(r"[^.GS@OTW]", row):
            raise ExplorerError(
                f"unknown terrain {stray[0]!r}",
                "Use . G S @ O T or W.",
                f"map row {place}, column {stray.start()}",
            )
    table = str.maketrans("GS@OTW", "..####")
    return Imported([row.translate(table) for row in rows], {})


READERS: dict[str, Callable[[str], Imported]] = {"cs188": _cs188, "cs50": _cs50, "movingai": _movingai}
