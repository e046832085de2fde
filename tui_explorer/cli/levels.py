"""Commands about levels."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tui_explorer import files
from tui_explorer.cli.output import echo, echo_facts, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import ExplorerError, located

if TYPE_CHECKING:
    from tui_explorer.world.level import Spec

output_option = click.option(
    "--output", type=Path, metavar="FILE", help="Write the level here, not to stdout."
)


@click.command()
@json_flag
def levels(as_json: bool) -> None:
    """List the shipped levels and your own."""
    from tui_explorer.storage.catalogue import level_paths
    from tui_explorer.storage.home import Home
    from tui_explorer.text import plain
    from tui_explorer.world.level_file import read_level

    home, found = Home.default(), []
    for level_id, path in level_paths(home).items():
        try:
            level = read_level(path, level_id)
            found.append({"id": plain(level_id), "name": level.name, "states": level.model.states})
        except ExplorerError as error:
            click.echo(f"Skipped {error}", err=True)
    if as_json:
        echo_json(found)
    else:
        echo_table(("id", "name", "states"), [list(each.values()) for each in found])
        echo(f"\nYour own levels go in {plain(str(home.levels))}")


@click.command()
@click.argument("level")
@json_flag
def check(level: str, as_json: bool) -> None:
    """Check a level or a mission file and find its par, or check a lab or a folder of labs."""
    if _names_labs(level):
        return _check_labs(level, as_json)

    from tui_explorer.missions.catalogue import is_mission_file, read_mission
    from tui_explorer.planning.solver import Solver
    from tui_explorer.storage.catalogue import load_level

    mission = read_mission(Path(level), Path(level).stem) if is_mission_file(Path(level)) else None
    loaded = mission.level if mission else load_level(level)
    with located(level):
        loaded.check_winnable()
    with progress_bar("Solving") as progress:
        if mission:
            with located(level):
                mission.audit(progress)
        solver = Solver(loaded, progress)
        if loaded.spec.training.gamma is not None:
            solver.check_converges(loaded.spec.training.gamma)
        facts = {"states": loaded.model.states, "max_moves": loaded.model.max_moves, "par": solver.par}
    if as_json:
        echo_json(facts)
    else:
        echo_facts(level=f"{loaded.name} is valid", **facts)


def _names_labs(typed: str) -> bool:
    from tui_explorer.storage.catalogue import SHIPPED, level_paths
    from tui_explorer.storage.home import Home

    if typed.strip().lower() in level_paths(Home.default()):
        return False
    from tui_explorer.lab.lab_file import is_lab_file

    shipped = [path.stem for path in (SHIPPED / "labs").rglob("*")]
    return typed.lower() in shipped or Path(typed).is_dir() or is_lab_file(Path(typed))


def _check_labs(typed: str, as_json: bool) -> None:
    from tui_explorer.lab.term import Term, source_of
    from tui_explorer.lab.times import told

    term, problems = Term(source=source_of(typed)).reread(lambda lab: None, is_live=False)
    if problems:
        raise problems[0]
    found = [
        {
            "name": lab.name,
            "id": lab.id,
            "tasks": len(lab.tasks),
            "points": lab.points,
            "opens": told(lab.opens) if lab.opens else None,
            "due": lab.due and told(lab.due),
            "par": {level.id: level.par for level in lab.levels},
        }
        for lab in term.offered
    ]
    if as_json:
        return echo_json(found if Path(term.source).is_dir() else found[0])
    for lab, facts in zip(term.offered, found, strict=True):
        echo_facts(
            lab=f"{lab.name} is valid", **{key: facts[key] for key in ("id", "points", "opens", "due")}
        )
        rows = [
            (level and level.id, level and level.par, task.points, task.wording) for level, task in lab.tasks
        ]
        echo_table(("level", "par", "points", "task"), rows)
        echo()


@click.command("import")
@click.argument("source", metavar="FILE|ENV_ID")
@click.option(
    "--from",
    "kind",
    required=True,
    metavar="FORMAT",
    help="cs188, cs50, movingai, pacman, digits, matrix, mdptoolbox or gymnasium.",
)
@click.option("--start", metavar="R,C", help="Where the robot starts: a cell, or a state's name.")
@click.option("--goal", metavar="R,C", help="Where the goal is.")
@click.option("--legend", metavar="0=wall,...", help="What the digits mean: a tile's name, or a reward.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="For gymnasium.make.")
@output_option
def import_map(source: str, kind: str, output: Path | None, **terms: Any) -> None:
    """Print another tool's world as a level, and say what it could not keep."""
    from tui_explorer.imports import import_level

    level, notes = import_level(source, kind, **terms)
    put_level(level.spec, output, notes)
    for note in notes:
        click.echo(f"Note: {note}", err=True)


@click.command()
@click.argument("kind", metavar="maze|lake|cave")
@click.option("--size", type=int, default=15, show_default=True, help="Cells along each side.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@output_option
def generate(kind: str, size: int, seed: int, output: Path | None) -> None:
    """Print a new level that always has a way to its goal."""
    from tui_explorer.world import generators

    put_level(generators.generate(kind.lower(), size, seed), output)


def put_level(spec: "Spec", output: Path | None, notes: Sequence[str] = ()) -> None:
    from tui_explorer.world.level import to_toml
    from tui_explorer.world.level_file import is_level_file

    text = "".join(f"# {note}\n" for note in notes) + to_toml(spec)
    if len(text) > files.MAX_TEXT_BYTES:
        raise ExplorerError("the level would be over 16 MB, which is the limit", "Use a smaller world.")
    if output:
        files.check_writable(output, replaces=is_level_file)
        files.write_text(output, text)
    else:
        click.echo(text.encode(), nl=False)


COMMANDS = (levels, check, import_map, generate)
