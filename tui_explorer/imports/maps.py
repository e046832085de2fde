"""Other tools' maps. The same letter means different things in each, so the user names the format."""

import itertools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tui_explorer import forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.imports.numbers import number_rows
from tui_explorer.sheets import is_number
from tui_explorer.world.model import Chance, Reward, check_size
from tui_explorer.world.tiles import read_cell

WRONG_FORMAT = "Check that --from names this file's format."
EXIT_LETTERS = "ABEIJLMNOPQRTUVWYZ0123456789"
LEGEND = "0=floor,1=wall,2=start,3=goal,5=quicksand"
SYMBOLS = {
    "floor": ".",
    "wall": "#",
    "start": "S",
    "goal": "G",
    "pit": "X",
    "cliff": "C",
    "mud": "~",
    "gem": "$",
}


class Imported(NamedTuple):
    rows: list[str]
    rules: dict[str, Any]
    notes: Sequence[str] = ()  # what it could not keep, or had to assume
    needs_goal: bool = True


def placed(found: Imported, start: str | None, goal: str | None) -> dict[str, Any]:
    """The level's keys. `start` and `goal` are "row,column", and take the place of the file's own."""
    rows = found.rows
    for symbol, flag, cell in (("S", "--start", start), ("G", "--goal", goal)):
        if cell is not None:
            with located(flag):
                rows = _with_marker(rows, symbol, cell)
        elif not any(symbol in row for row in rows) and (found.needs_goal or symbol == "S"):
            floor = next((f"{at},{row.index('.')}" for at, row in enumerate(rows) if "." in row), "R,C")
            raise ExplorerError(f"the file has no {flag[2:]}", f"Give an open cell, such as {flag} {floor}.")
    return {"map": "\n".join(rows), **found.rules}


def _with_marker(rows: list[str], symbol: str, cell: str) -> list[str]:
    row, column = read_cell(cell, rows)
    if rows[row][column] not in (".", symbol):
        raise ExplorerError(f"{cell} is not open floor", "Choose another cell.")
    rows = [line.replace(symbol, ".") for line in rows]
    rows[row] = rows[row][:column] + symbol + rows[row][column + 1 :]
    return rows


def cs188(text: str) -> Imported:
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


def cs50(text: str) -> Imported:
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


def movingai(text: str) -> Imported:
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
    return Imported([row.translate(table) for row in rows], {}, ["Moves go four ways, not eight."])


def pacman(text: str) -> Imported:
    """A tile's reward is in place of the move's, so each has the move's cost taken off."""
    rows = [line.strip().upper() for line in text.splitlines() if line.strip()]
    for place, row in enumerate(rows):
        if stray := re.search(r"[^%P.OG1-4 ]", row):
            raise ExplorerError(
                f"unknown sign {stray[0]!r}", WRONG_FORMAT, f"map row {place}, column {stray.start()}"
            )
    if (whole := "".join(rows)).count("P") != 1:
        raise ExplorerError(f"a layout has one P, and this has {whole.count('P')}", WRONG_FORMAT)
    food, cells = whole.count("."), len(whole) - whole.count("%")
    check_size(
        cells << min(food, 64),
        0,
        f"Each piece of food doubles the states, and this has {food}. Use a layout with less.",
    )
    tiles: dict[str, Any] = {"$": {"name": "food", "reward": 9}} if food else {}
    notes = ["Pacman cannot stand still here, except against a wall."]
    if re.search("[G1-4]", whole):
        tiles["M"] = {"effect": "ghost", "reward": -501}
        notes.append("Ghosts step at random and may turn back, which CS188's do only in a dead end.")
        notes.append("Being caught costs 501 in all, even on a move that eats food.")
    if "O" in whole:
        notes.append("Capsules became floor: ghosts are never scared, and cannot be eaten.")
    table = str.maketrans("%P.OG1234 ", "#S$.MMMMM.")
    rules = {"tiles": tiles, "last_gem_reward": 500 if food else None}
    return Imported([row.translate(table) for row in rows], rules, notes, needs_goal=False)


def digits(text: str, legend: str | None) -> Imported:
    meanings, tiles, spare = dict[float, str](), dict[str, Any](), iter("QABEIJLMNOPRTUVWYZ")
    with located("--legend"):
        for item in filter(None, map(str.strip, f"{LEGEND},{legend or ''}".split(","))):
            if not (match := re.fullmatch(r"(-?\d+)\s*[=:]\s*(\S+)", item)):
                raise ExplorerError(f"'{item}' is not a number and its meaning", f"Write it like {LEGEND}.")
            if (meaning := match[2].lower()) not in (known := (*SYMBOLS, "quicksand")) and not is_number(
                meaning
            ):
                raise ExplorerError(
                    f"unknown meaning '{meaning}'", f"{suggest(meaning, known)} A reward will do too."
                )
            meanings[float(match[1])] = meaning
    rows, symbols = [], dict[str, str]()
    for line, cells in number_rows(text, run_together=True):
        for cell in dict.fromkeys(cell for cell in cells if cell not in symbols):
            if not (is_number(cell) and (meaning := meanings.get(float(cell), ""))):
                cure = (
                    f"Say what it is, as in --legend {cell}=pit."
                    if is_number(cell)
                    else "Give each cell a number."
                )
                raise ExplorerError(f"{cell!r} has no meaning", cure, f"line {line}")
            symbols[cell] = SYMBOLS.get(meaning) or next(spare, "?")
            if meaning not in SYMBOLS:
                own = {"name": meaning, "reward": -100} if meaning == "quicksand" else {"reward": meaning}
                tiles[symbols[cell]] = own
        rows.append("".join(map(symbols.__getitem__, cells)))
    return Imported(
        rows,
        {"tiles": tiles},
        ["The file has no rules, so a move costs 1, the goal pays 10, and nothing slips."],
    )
