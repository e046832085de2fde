"""CSV: reading it as spreadsheets save it, and writing it so that it is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median_high
from typing import NamedTuple
from unicodedata import normalize

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.text import plain

FORMULA_STARTS = ("=", "+", "-", "@")
MOST_CELLS = 2_000_000


class Sheet(NamedTuple):
    heading: Sequence[str]
    rows: Iterable[Sequence[object]]
    delimiter: str = ","

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\n")
        writer.writerow(map(inert, self.heading))
        writer.writerows(map(inert, row) for row in self.rows)
        return text.getvalue()

    def save(self, path: Path, mode: int = 0o666) -> None:
        text = self.to_csv()
        mark = "" if text.isascii() else "\ufeff"  # Excel needs it to read UTF-8
        files.write_text(path, mark + text, mode)


def inert(value: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    text = plain(value, limit=2000)
    return "'" + text if text.startswith(FORMULA_STARTS) else text


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_rows(lines: Iterable[str], delimiter: str) -> list[Row]:
    """The rows that are not blank."""
    reader = csv.reader((line.strip(" ") for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        return [
            Row(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()
        ]
    except csv.Error as error:
        raise ExplorerError(
            f"this is not CSV ({error})", "Save it as CSV.", f"line {reader.line_num}"
        ) from None


def read_rows(text: str, delimiters: str = ";\t,", keeps_commas: bool = False) -> list[Row]:
    """A sheet's rows, all of one length, without its title, its comments or any empty columns.

    Numbers come in Python's spelling, whichever decimal mark and minus sign they had. Where 2,3 may be a
    cell's name, the commas can be kept.
    """
    lines = [
        "" if re.match(r"\s*(#\s|```|sep=.\s*$)", line) else line
        for line in normalize("NFKC", text).splitlines(keepends=True)
    ]
    last = [line for line in lines if line.strip()][-20:]
    delimiter = max(delimiters, key=lambda mark: sum(mark in line.strip() for line in last))
    rows = split_rows(lines, delimiter)
    if not rows:
        raise ExplorerError("the file is empty", "Write a row for each item.")
    usual = median_high(sum(map(bool, row.cells)) for row in rows)
    while (
        usual > 1 and sum(map(bool, rows[0].cells)) <= usual // 2 and not any(map(is_number, rows[0].cells))
    ):
        del rows[0]
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    if len(used) * len(rows) > MOST_CELLS:
        raise ExplorerError(f"it has over {MOST_CELLS:,} cells", "Use a smaller file.")
    return [
        Row(
            line,
            [
                _respelled(cells[place], "," if keeps_commas else delimiter) if place < len(cells) else ""
                for place in used
            ],
        )
        for line, cells in rows
    ]


def _respelled(cell: str, delimiter: str) -> str:
    if cell.isdigit():
        return cell
    number = cell.replace("−", "-").replace("–", "-")
    if delimiter == ";" or (delimiter != "," and not re.search(r",\d{3}$", cell)):  # or it may mark thousands
        number = number.replace(",", ".")
    return number if is_number(number) else " ".join(cell.split())


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", cell, re.IGNORECASE) is not None
