"""A block of numbers: from a spreadsheet, from numpy.savetxt, or copied out of a tutorial's code."""

import re

from tui_explorer.errors import ExplorerError
from tui_explorer.sheets import Row, is_number, read_rows


def number_rows(text: str, run_together: bool = False) -> list[Row]:
    """Any labels stay in. With `run_together`, a row may be bare digits such as 0103."""
    if rows := re.findall(r"\[([^\[\]]*\d[^\[\]]*)\]", text):
        text = "\n".join(" ".join(row.replace(",", " ").split()) for row in rows)
    has_marks = re.search(r"[;,\t]", "".join(text.strip().splitlines()[-2:]))
    found = read_rows(text, ";\t," if has_marks else " ")
    if not run_together:
        return found
    found = [
        row for place, row in enumerate(found) if place > 2 or any(map(is_number, row.cells))
    ]  # no heading
    if not found:
        raise ExplorerError("there are no numbers", "Check that --from names this file's format.")
    is_bare = not any(any(row.cells[1:]) for row in found)
    return [Row(line, list(cells[0])) for line, cells in found] if is_bare else found
