"""How commands print: tables for people, JSON for scripts, and progress on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click
import msgspec

from tui_explorer.locales import takes_unicode
from tui_explorer.progress import Progress
from tui_explorer.text import ascii_twin, number, plain

QUICK_SECONDS = 0.7

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def echo(text: str = "") -> None:
    click.echo(text if takes_unicode(sys.stdout) else "".join(map(ascii_twin, text)))


def echo_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def echo_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers go to the right, and text to the left."""
    body = [list(row) for row in rows]
    cells = [[_cell(value) for value in row] for row in (heading, *body)]
    columns = range(len(heading))
    widths = [max(len(row[column]) for row in cells) for column in columns]
    is_text = [any(isinstance(row[column], str) for row in body) for column in columns]
    lines = [
        "  ".join((row[at].ljust if is_text[at] else row[at].rjust)(widths[at]) for at in columns).rstrip()
        for row in cells
    ]
    echo("\n".join([click.style(lines[0], bold=True), *lines[1:]]))


def echo_facts(**facts: object) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        if value is not None:
            echo(f"{name.replace('_', ' '):<{width}}  {_cell(value, places=5)}")


def _cell(value: object, places: int = 4) -> str:
    if isinstance(value, float):
        return number(value, places)
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else plain(str(value), limit=2000)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """It appears only on a terminal, and only once the work has proved slow."""
    started = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def report(share: float) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() > started + QUICK_SECONDS:
                from rich import console, progress

                bars.append(
                    stack.enter_context(
                        progress.Progress(
                            console=console.Console(stderr=True), transient=True, redirect_stdout=False
                        )
                    )
                )
                bars[0].add_task(label, total=1)
            for bar in bars:
                bar.update(bar.task_ids[0], completed=share)

        yield report
