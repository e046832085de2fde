"""Q-tables from other programs, as CSV or .npy."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from tokenize import TokenError

import numpy as np

from tui_explorer import files
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.learning.agent import Agent
from tui_explorer.world.level import Level
from tui_explorer.world.model import Floats

MOST_CSV_BYTES = 200_000_000


def load_table(path: Path, level: Level) -> Agent:
    allowed = level.model.allowed
    text = files.read_text(path, MOST_CSV_BYTES) if path.suffix.lower() == ".csv" else None
    with located(path):
        q = _from_npy(path, level) if text is None else _from_csv(text, level)
        if len(bad := np.argwhere(allowed & ~np.isfinite(q))):
            place = f"state {level.state_name(bad[0, 0])}, action {level.model.actions[bad[0, 1]]}"
            raise ExplorerError(
                "the value is missing or not finite", "Give every allowed move a number.", place
            )
    return Agent(level, np.where(allowed, q, -np.inf))


def _check_shape(shape: tuple[int, ...], level: Level) -> None:
    if shape != (wanted := level.model.allowed.shape):
        cure = f"'{level.id}' needs {wanted[0]} rows of {wanted[1]}: one for each state, and one for each action."
        raise ExplorerError(f"the table's shape is {shape}", cure)


def _from_npy(path: Path, level: Level) -> Floats:
    try:
        table = np.lib.format.open_memmap(path, "r")  # reads only the header, and refuses pickles
    except (OSError, ValueError, SyntaxError, TokenError):
        raise ExplorerError(
            "cannot read it as a NumPy array", "Check the path, and write it with numpy.save."
        ) from None
    if table.dtype.kind not in "fiu":
        raise ExplorerError(f"it holds {table.dtype}, not numbers", "Save an array of floats.")
    _check_shape(table.shape, level)
    return np.array(table, np.float64)


def _from_csv(text: str, level: Level) -> Floats:
    """With a heading, columns go by name. With a column of states, rows do too."""
    delimiter = next((mark for mark in ";\t," if mark in text), " ")
    rows, actions = _rows(text, delimiter), level.model.actions
    top = next(
        (at for at, (_, cells) in enumerate(rows[:20]) if "state" in map(str.lower, cells)), 0
    )  # past any title
    line, heading = rows[top]
    if not heading[0] and len(heading) == len(actions) + 1:  # as pandas writes it
        heading[0] = "state"
    names_at = next((at for at, cell in enumerate(heading) if cell.lower() == "state"), None)
    columns, value_cells = (
        list(range(len(actions))),
        [at for at, cell in enumerate(heading) if cell and at != names_at],
    )
    if names_at is None and (_is_number(heading[0]) or _find(heading[0], _lookup(actions)) is None):
        value_cells = list(range(len(heading)))
    else:
        with located(f"line {line}"):
            columns, rows = _places([heading[at] for at in value_cells], actions, "action"), rows[top + 1 :]
    if names_at is None:
        _check_shape((len(rows), len(value_cells)), level)
    for line, cells in rows:
        if len(cells) < len(heading) - (not heading[-1]) or any(cells[len(heading) :]):
            raise ExplorerError(
                f"there are {len(cells)} cells, not {len(heading)}",
                "Give one for each column.",
                f"line {line}",
            )
    states = list(range(len(rows)))
    if names_at is not None:
        states = _places(
            [cells[names_at] for _, cells in rows], level.state_names(np.arange(level.model.states)), "state"
        )
    q = np.full(level.model.allowed.shape, np.nan)
    for state, (line, cells) in zip(states, rows, strict=True):
        q[state, columns] = [_value("".join(cells[at : at + 1]), delimiter, line) for at in value_cells]
    return q


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with its line number."""
    reader = csv.reader(
        (line.strip(" ") for line in text.splitlines()), delimiter=delimiter, skipinitialspace=True
    )
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise ExplorerError(
            f"this is not CSV ({error})", "Save it as CSV.", f"line {reader.line_num}"
        ) from None
    if not rows:
        raise ExplorerError("the file is empty", "Write a row for each state.")
    return rows


def _lookup(names: Sequence[str]) -> dict[str, int]:
    return {name.casefold(): at for at, name in enumerate(names)} | {
        name: at for at, name in enumerate(names)
    }


def _find(label: str, lookup: dict[str, int]) -> int | None:
    return next(
        (lookup[key] for key in (label, label.removeprefix("'"), label.casefold()) if key in lookup), None
    )


def _places(labels: list[str], names: Sequence[str], kind: str) -> list[int]:
    """Labels are names, or the numbers 0, 1, 2 and so on that pandas writes."""
    lookup = _lookup(names)
    if labels == [str(at) for at in range(len(names))] and not all(label in lookup for label in labels):
        return list(range(len(names)))
    places: dict[int, None] = {}
    for label in labels:
        if (place := _find(label, lookup)) is None:
            raise ExplorerError(f"unknown {kind} '{label}'", suggest(label, names[:1000]))
        if place in places:
            raise ExplorerError(f"the {kind} '{label}' is given twice", "Keep one of them.")
        places[place] = None
    return list(places)


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", cell, re.IGNORECASE) is not None


def _value(cell: str, delimiter: str, line: int) -> float:
    try:  # where semicolons part the cells, a comma is the decimal point
        return np.nan if cell in ("", "-") else float(cell.replace(",", ".") if delimiter == ";" else cell)
    except ValueError:
        raise ExplorerError(
            f"{cell[:40]!r} is not a number", "Write it like -3.75.", f"line {line}"
        ) from None
