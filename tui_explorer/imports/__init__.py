"""Other tools' worlds, as levels."""

from collections.abc import Sequence
from pathlib import Path

from tui_explorer import files
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.imports import maps, tables
from tui_explorer.imports.environments import environment
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import level_from

MAPS = {"cs188": maps.cs188, "cs50": maps.cs50, "movingai": maps.movingai, "pacman": maps.pacman}
FORMATS = (*MAPS, "digits", "matrix", "mdptoolbox", "gymnasium")


def import_level(
    source: str | Path,
    kind: str,
    start: str | None = None,
    goal: str | None = None,
    legend: str | None = None,
    options: Sequence[str] = (),
) -> tuple[Level, Sequence[str]]:
    """The level, and what could not be kept or had to be assumed."""
    if (kind := kind.lower()) not in FORMATS:
        raise ExplorerError(f"unknown format '{kind}'", suggest(kind, FORMATS))
    for flag, given, owner in (("--legend", legend, "digits"), ("--option", options, "gymnasium")):
        if given and kind != owner:
            raise ExplorerError(f"it is only for {owner}", "Leave it out.", flag)
    path = Path(source)
    text = "" if kind in ("mdptoolbox", "gymnasium") else files.read_text(path)
    with located(source):
        found: maps.Imported | tables.Graph
        if kind == "gymnasium":
            found = environment(str(source), options)
        elif kind == "mdptoolbox":
            found = tables.mdptoolbox(path)
        elif kind == "matrix":
            found = tables.matrix(text)
        else:
            found = maps.digits(text, legend) if kind == "digits" else MAPS[kind](text)
        keys = (
            maps.placed(found, start, goal)
            if isinstance(found, maps.Imported)
            else tables.placed(found, start, goal)
        )
        name = path.stem.encode(errors="replace").decode()
        return level_from({"name": name, **keys}, path.stem), found.notes
