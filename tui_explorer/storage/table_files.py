"""Reading the files in which other programs keep a Q-table, before it is fitted to a level."""

import json
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.sheets import split_rows
from tui_explorer.world.level import Level

MOST_BYTES = 200_000_000
TABLE_NAMES = ("q", "qtable", "q_table", "q_values")


class RawTable(NamedTuple):
    values: np.ndarray  # NaN where one is missing
    rows: list[str] | None = None  # the labels, if the file has any
    columns: list[str] | None = None


def is_table_file(path: Path) -> bool:
    return path.suffix.lower() in (".npy", *TEXT_READERS) and not zipfile.is_zipfile(path)


def read_table(path: Path, level: Level) -> RawTable:
    if read := TEXT_READERS.get(path.suffix.lower()):
        text = files.read_text(path, MOST_BYTES)
        with located(path):
            return read(text, level)
    try:
        return RawTable(np.lib.format.open_memmap(path, "r"))  # reads only the header, and refuses pickles
    except (OSError, ValueError, SyntaxError, TokenError):
        cure = "Check the path, and save an array of numbers. A saved dict is a pickle, which is never read."
        raise ExplorerError("cannot read it as a NumPy array", cure, str(path)) from None


def read_array(archive: zipfile.ZipFile, name: str, most_bytes: int = MOST_BYTES) -> np.ndarray:
    if archive.getinfo(f"{name}.npy").file_size > most_bytes:
        raise ValueError("too large")
    with archive.open(f"{name}.npy") as member:
        return np.asarray(np.lib.format.read_array(member, allow_pickle=False))


def from_npz(archive: zipfile.ZipFile) -> RawTable:
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    chosen = [name for name in names if forms.key_name(name) in TABLE_NAMES] or names
    if len(chosen) != 1:
        problem = f"it holds {len(names)} arrays, and none is plainly the table"
        raise ExplorerError(problem, "Write it with numpy.savez(file, q=table).")
    return RawTable(read_array(archive, chosen[0]))


def is_numbered(labels: Sequence[str]) -> bool:
    """Whether they only count from 0, as in 0, 1, 2 or a0, a1, a2."""
    return all(re.fullmatch(rf"\D*{place}", label) for place, label in enumerate(labels))


def _from_csv(text: str, level: Level) -> RawTable:
    actions = {name.casefold() for name in level.model.actions}
    lines = _without_comments(text.splitlines(), actions)
    delimiter = next((mark for mark in ";\t," if any(mark in line for line in lines)), " ")
    if not (rows := split_rows(lines, delimiter)):
        raise ExplorerError("the file is empty", "Write a row for each state.")

    def is_heading(cells: list[str]) -> bool:
        words = [cell.removeprefix("'").casefold() for cell in cells if cell]
        is_counting = len(words) >= len(actions) and is_numbered(words[-len(actions) :])
        return "state" in words or actions.issubset(words) or is_counting

    top = next((at for at, (_, cells) in enumerate(rows[:20]) if is_heading(cells)), None)  # past any title
    if top is not None and all(cell.isdigit() for cell in rows[top][1]):
        # pandas heads its columns 0, 1, 2, 3, but those may be values too.
        has_numbers_above = any(_is_number(cells[0]) for _, cells in rows[:top])
        top = None if has_numbers_above or len(rows) == level.model.states else top
    if top is None and not any(cell and _is_number(cell) for cell in rows[0][1]):
        top = 0
    heading, body = ([], rows) if top is None else (rows[top][1], rows[top + 1 :])
    if not body:
        raise ExplorerError("there are no rows of values", "Write a row for each state.")

    first = heading or body[0][1]
    width = len(first) - (not first[-1] and len(first) > len(actions))  # a row may end in a delimiter
    for line, cells in body:
        if len(cells) < width or any(cells[len(first) :]):
            problem = f"there are {len(cells)} cells, not {width}"
            raise ExplorerError(problem, "Give one for each column.", f"line {line}")
    names_at = next((at for at, cell in enumerate(heading) if cell.lower() == "state"), None)
    if names_at is None and width == len(actions) + 1:  # pandas' index
        names_at = 0
    value_cells = [at for at in range(width) if at != names_at and (not heading or heading[at])]
    # Where semicolons part the cells, a comma is the decimal point.
    point = "," if delimiter == ";" else "."
    values = [
        [_value(cells[at].replace(point, "."), "line", line) for at in value_cells] for line, cells in body
    ]
    return RawTable(
        np.array(values),
        None if names_at is None else [cells[names_at] for _, cells in body],
        [heading[at] for at in value_cells] if heading else None,
    )


def _without_comments(lines: list[str], actions: set[str]) -> list[str]:
    """numpy.savetxt puts # before its header, which may be a remark or the columns' names."""
    for at, line in enumerate(lines):
        if line.split()[:1] not in ([], ["#"]):
            break
        words = {word.casefold() for word in re.findall(r"\w+", line)}
        lines[at] = line.lstrip("# ") if words - {"state"} == actions else ""
    return lines


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?([\d.,/]*(e[-+]?\d+)?|inf|nan)", cell, re.IGNORECASE) is not None


def _value(cell: Any, unit: str, place: object) -> float:
    try:
        return np.nan if cell in ("", "-", None) else forms.read_number(cell)
    except (TypeError, ValueError, ArithmeticError):
        problem = f"{repr(cell)[:40]} is not a number"
        raise ExplorerError(problem, "Write it like -3.75.", f"{unit} {place}") from None


def _from_json(text: str, level: Level) -> RawTable:
    try:
        data = json.loads(text)  # unlike msgspec, it reads the NaN and -Infinity that Python writes
    except (ValueError, RecursionError) as error:
        raise ExplorerError(f"this is not valid JSON: {error}", "Write it with json.dump.") from None
    if isinstance(data, dict) and data.keys().isdisjoint(level.state_names(level.model.starts)):
        data = next((value for key, value in data.items() if forms.key_name(key) in TABLE_NAMES), data)
    rows = _labelled(data, "the table")
    if {"columns", "data"} <= rows.keys():  # pandas' orient="split"
        columns = list(map(str, _labelled(rows["columns"], "columns").values()))
        table = _from_rows(_labelled(rows["data"], "data"))
        index = (
            [str(label) for label in _labelled(rows["index"], "index").values()] if "index" in rows else None
        )
        if (len(index or table.values), len(columns)) != table.values.shape:
            raise ExplorerError("the labels do not match the data", "Write it with DataFrame.to_json.")
        return RawTable(table.values, index, columns)
    first = next(iter(rows.values()))
    if isinstance(data, list) and isinstance(first, list) and first and isinstance(first[0], list):
        return _from_cells(rows)
    if isinstance(data, list):
        return _from_rows(rows)._replace(rows=None)
    table = _from_rows(rows)
    if len(rows) == len(level.model.actions) != table.values.shape[1]:  # pandas writes column by column
        return RawTable(table.values.T, table.columns, table.rows)
    return table


def _labelled(data: Any, place: str) -> dict[str, Any]:
    """A list's items go by their numbers."""
    if not (data and isinstance(data, list | dict)):
        raise ExplorerError(f"{repr(data)[:40]} does not fit here", "Give a list or an object.", place)
    if isinstance(data, list):
        return {str(at): item for at, item in enumerate(data)}
    return dict(sorted(data.items(), key=lambda item: (len(item[0]), item[0])))  # numbers in their order


def _from_rows(data: dict[str, Any]) -> RawTable:
    rows = {name: _labelled(row, f"row {name}") for name, row in data.items() if row != {}}
    columns = list(dict.fromkeys(label for row in rows.values() for label in row))
    if 8 * len(rows) * len(columns) > MOST_BYTES:
        raise ExplorerError("the rows have too many different keys", "Key each row by the same actions.")
    values = [[_value(row.get(label), "row", name) for label in columns] for name, row in rows.items()]
    return RawTable(np.array(values).reshape(len(rows), len(columns)), list(rows), columns)


def _from_cells(data: dict[str, Any]) -> RawTable:
    """Rows × columns × actions."""
    map_rows = [_from_rows(_labelled(row, f"row {name}")).values for name, row in data.items()]
    if len({row.shape for row in map_rows}) > 1:
        raise ExplorerError("the rows differ in length", "Give every cell a value for each action.")
    return RawTable(np.array(map_rows))


TEXT_READERS: dict[str, Callable[[str, Level], RawTable]] = {
    ".csv": _from_csv,
    ".tsv": _from_csv,
    ".txt": _from_csv,
    ".json": _from_json,
}
