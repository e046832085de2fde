"""The student's own learner: starting one, checking it, and naming it to other commands."""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from tui_explorer import files
from tui_explorer.cli.output import echo, echo_json, json_flag
from tui_explorer.errors import ExplorerError

if TYPE_CHECKING:
    from tui_explorer.homework.learner_file import LearnerFile

ALGORITHM = click.Choice(["q-learning", "sarsa"], case_sensitive=False)


def learner_options(command: Callable[..., None]) -> Callable[..., None]:
    own = click.option(
        "--learner", type=Path, metavar="FILE", help="Run your own learner: see `learner new`."
    )
    return own(
        click.option("--compile", "compiles", is_flag=True, help="Compile that file, for speed.")(command)
    )


def named_learner(
    path: Path | None, compiles: bool, is_apart: bool = True, shows_prints: bool = True
) -> "LearnerFile | None":
    """The one way by which a file's code ever comes to run."""
    if path is None:
        if compiles:
            raise ExplorerError("there is no file for --compile", "Give --learner FILE too.")
        return None
    from tui_explorer.homework.learner_file import LearnerFile

    return LearnerFile(
        path, compiles, is_apart, partial(click.echo, nl=False, err=True) if shows_prints else None
    )


def warn_of_faults(own: "LearnerFile | None") -> None:
    """A wrong learner may well reach par. A crash here would have shown in the run, or is a breakpoint."""
    for fault in own.draft.faults[:1] if own else ():
        if fault.kind != "crash":
            click.echo(f"Note: {fault.sentence} `learner check` shows a case.", err=True)


@click.group()
def learner() -> None:
    """Write Q-learning yourself, and have it checked."""


@learner.command()
@click.argument("file", type=Path)
@click.option("--algorithm", type=ALGORITHM, default="q-learning", show_default=True)
@json_flag
def new(file: Path, algorithm: str, as_json: bool) -> None:
    """Write a short Python file to fill in."""
    from tui_explorer.homework.template import template

    if file.suffix.lower() != ".py":
        raise ExplorerError("this is not a Python file's name", "Give one such as mine.py.", str(file))
    if file.exists():
        raise ExplorerError(
            "the file exists already", "Choose another name, so that no work is lost.", str(file)
        )
    files.write_text(file, template(name := shlex.quote(str(file)), algorithm == "sarsa"))
    if as_json:
        return echo_json({"file": str(file)})
    echo(f"Fill in `update` in {name}. Then:\n  tui-explorer learner check {name}")
    echo(f"  tui-explorer cliff --learner {name}")


@learner.command()
@click.argument("file", type=Path)
@click.option("--algorithm", type=ALGORITHM, help="What it must be.  [default: as update's arguments show]")
@click.option("--format", "site", type=click.Choice(["gradescope"], False), help="Print a results.json.")
@click.option(
    "--points", type=click.FloatRange(0, 1e6), default=1, show_default=True, help="For passing, there."
)
@click.option("--output", type=Path, metavar="FILE", help="Write the JSON here, not to stdout.")
@json_flag
def check(
    file: Path, algorithm: str | None, site: str | None, points: float, output: Path | None, as_json: bool
) -> None:
    """Run it on small cases, and name the mistake that explains its numbers. Exits with 1 if there is one."""
    from tui_explorer.homework import learner_file
    from tui_explorer.homework.faults import Fault

    printed = list[str]()
    files.check_writable(output, replaces=lambda path: path.suffix.lower() == ".json")
    try:
        source = learner_file.read_source(file)
        faults = learner_file.check(source, algorithm, printed.append)
    except ExplorerError as error:
        if not site:
            raise
        faults = [Fault(*error.args, "unreadable")]  # an autograder must still report
    told = "\n\n".join(fault.message for fault in faults) or learner_file.praise(source)
    result: object = {
        "passed": not faults,
        "faults": [{"id": each.kind, "message": each.message} for each in faults],
    }
    if site:
        test = {"name": file.name, "score": 0 if faults else points, "max_score": points, "output": told}
        result = {"tests": [test], "output": "It has faults." if faults else told}
    if output:
        files.write_text(output, msgspec.json.encode(result).decode())
    elif as_json or site:
        echo_json(result)
    else:
        echo(
            told
            + ("\n\nIts prints are left out here. They show in `train` and in the game." if printed else "")
        )
    click.get_current_context().exit(1 if faults else 0)
