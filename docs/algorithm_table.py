"""Writes the registry's table of algorithms into learning.md."""

import re
from pathlib import Path

from tui_explorer.algorithms import ALGORITHMS

HEADING = "| Name | Target |"


def algorithm_table():
    rows = [
        f"| `{each.name}` | {each.target} | {each.summary} |\n"
        for each in ALGORITHMS.values()
        if not each.author
    ]
    return f"{HEADING} In words |\n|---|---|---|\n{''.join(rows)}"


if __name__ == "__main__":
    page = Path(__file__).with_name("learning.md")
    page.write_text(re.sub(rf"{re.escape(HEADING)}.*\n(\|.*\n)*", algorithm_table(), page.read_text()))
