"""A student's own examples, from a CSV file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tui_explorer import files
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.examples.datasets import Column, Dataset
from tui_explorer.sheets import Row, is_number, read_rows
from tui_explorer.text import plain

MOST_ROWS, MOST_FEATURES, MOST_CLASSES = 20_000, 1000, 100
MISSING = ("", "?", "na", "n/a", "nan", "null", "#n/a")
COUNTERS = ("", "#", "id", "no", "nr", "index", "row", "day", "example", "sample")
FEW_NUMBERS = 10  # a word among more than this, or a lone one, is a slip of the hand and not a category


def is_sheet(name: str) -> bool:
    return Path(name).suffix.lower() in (".csv", ".tsv", ".data")


def read_examples(path: Path, label: str | None, ignore: str | None, needs_label: bool = True) -> Dataset:
    """The label is the last column, unless another is named or none is needed."""
    text = files.read_text(path)
    with located(path):
        names, rows = _headed(read_rows(text))
        if not 2 <= len(rows) <= MOST_ROWS:
            raise ExplorerError(
                f"it has {len(rows):,} examples", f"Give 2 to {MOST_ROWS:,}, one in each row."
            )
        target = _place(label, names, "--label") if label else len(names) - 1 if needs_label else None
        left_out = {
            target,
            *(_place(each, names, "--ignore") for each in (ignore or "").split(",") if each.strip()),
        }
        columns, notes = list[tuple[Column, list[str]]](), []
        for place, name in enumerate(names):
            if place not in left_out:
                column = _column(name, cells := _cells(rows, place, name), rows)
                is_counter = name.casefold().rstrip(".") in COUNTERS or (column.categories and len(rows) > 4)
                if is_counter and len({*cells}) == len(cells) and len(names) > len(left_out - {None}) + 1:
                    notes.append(f"The column '{name}' is left out, as it only names the rows.")
                else:
                    columns.append((column, cells))
        features = [feature for column, _ in columns for feature in column.features]
        if not 0 < len(features) <= MOST_FEATURES or len(features) * len(rows) > 200 * MOST_ROWS:
            cure = f"Give 1 to {MOST_FEATURES:,}, and at most {200 * MOST_ROWS:,} in all rows; see --ignore."
            raise ExplorerError(f"it has {len(features):,} features, counting each category", cure)
        labels = [""] * len(rows) if target is None else _cells(rows, target, names[target])
        classes = sorted(
            set(labels), key=lambda name: (len(name), name) if is_number(name) else (0, name.casefold())
        )
        if needs_label and not 2 <= len(classes) <= min(MOST_CLASSES, max(3 * len(rows) // 4, 2)):
            problem = f"the label '{names[target or 0]}' has {len(classes):,} different values"
            raise ExplorerError(problem, "Name a column of a few classes with --label.")
    x = np.hstack([column.encoded(cells) for column, cells in columns])
    numbers = {name: at for at, name in enumerate(classes)}
    y = np.array([numbers[each] for each in labels])
    return Dataset(x, y, features, classes, columns=[column for column, _ in columns], notes=notes)


def _headed(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The first row holds the names, unless it has a number where the others do, or repeats their words."""
    first, *others = rows
    below = [{row.cells[place].casefold() for row in others} for place in range(len(first.cells))]
    counts = first.cells[not first.cells[0] :] == [*map(str, range(len(first.cells) - (not first.cells[0])))]
    has_numbers = [
        is_number(cell) for cell, lower in zip(first.cells, below, strict=True) if any(map(is_number, lower))
    ]
    repeats = sum(cell.casefold() in lower for cell, lower in zip(first.cells, below, strict=True))
    if not (counts and len(first.cells) > 2) and (
        all(has_numbers) if has_numbers else 2 * repeats > len(below)
    ):
        return [f"column {place}" for place in range(1, len(below) + 1)], rows
    return [plain(cell, 40) for cell in first.cells], others


def _place(typed: str, names: Sequence[str], flag: str) -> int:
    known = {str(place + 1): place for place in range(len(names))} | {
        name.casefold(): at for at, name in enumerate(names)
    }
    if (place := known.get(typed.strip().casefold())) is None:
        raise ExplorerError(f"there is no column '{typed}'", suggest(typed, names), flag)
    return place


def _cells(rows: list[Row], place: int, name: str) -> list[str]:
    """Words in any letter case are one, spelled as at first."""
    spellings: dict[str, str] = {}
    for count, (line, cells) in enumerate(rows, 1):
        if cells[place].casefold() in MISSING:
            cure = "Fill it in, remove the row, or leave the column out with --ignore."
            raise ExplorerError(f"the value of '{name}' is missing", cure, f"row {line} (example {count})")
    return [spellings.setdefault(row.cells[place].casefold(), plain(row.cells[place], 40)) for row in rows]


def _column(name: str, cells: list[str], rows: list[Row]) -> Column:
    kinds = dict.fromkeys(cells)
    words = [cell for cell in kinds if not (is_number(cell) and abs(float(cell)) < 1e30)]
    numbers, has_digits = kinds.keys() - words, [word for word in words if word[0] in "$€£-0123456789"]
    is_stray = len(numbers) > 1 and (
        sum(map(cells.count, words[:2])) == 1 or not all(map(str.isdigit, numbers))
    )
    if words and (is_stray or max(len(numbers), len(has_digits)) > FEW_NUMBERS):
        problem = f"'{words[0]}' is not a plain number, though '{name}' seems to hold numbers"
        raise ExplorerError(
            problem, "Write it like 1234.5, or use --ignore.", f"row {rows[cells.index(words[0])].line}"
        )
    return Column(name, list(kinds) if words else [])
