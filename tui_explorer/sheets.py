"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tui_explorer import files
from tui_explorer.text import plain

FORMULA_STARTS = ("=", "+", "-", "@")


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
