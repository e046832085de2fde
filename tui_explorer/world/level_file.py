"""Reading a level of any kind from its file."""

from pathlib import Path
from typing import Any

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.world.graph import GraphLevel, GraphSpec
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level
from tui_explorer.world.nim import NimLevel, NimSpec

SUFFIXES = (".toml", ".txt")


def parse_level(source: str, level_id: str = "level") -> Level:
    """Compile the text of a .toml level."""
    return level_from(forms.parse_toml(source), level_id)


def level_from(data: dict[str, Any], level_id: str) -> Level:
    """Its keys tell which kind it is."""
    keys = set(map(forms.key_name, data))
    if "map" not in keys and keys & {"states", "start", "goal"}:
        return GraphLevel(level_id, forms.convert(data, GraphSpec))
    if "map" not in keys and "piles" in keys:
        return NimLevel(level_id, forms.convert(data, NimSpec))
    data = {key: _map_text(value) if forms.key_name(key) == "map" else value for key, value in data.items()}
    return GridLevel(level_id, forms.convert(data, GridSpec))


def _map_text(given: Any) -> Any:
    """A map may be a list of rows, and a row a list of tiles."""
    if not isinstance(given, list):
        return given
    return "\n".join(map("".join, forms.convert(given, list[str | list[str]], "map")))


def is_level_file(path: Path) -> bool:
    """Whether it is a .toml level, sound or damaged, and not a lab or another program's file."""
    if path.suffix.lower() != ".toml":
        return False
    try:
        data = forms.parse_toml(files.read_text(path))
    except ExplorerError:
        return True
    return not {"map", "states", "piles"}.isdisjoint(map(forms.key_name, data))


def read_level(path: Path, level_id: str) -> Level:
    if path.suffix.lower() not in SUFFIXES:
        cure = "Name it .txt for a bare map or .toml for a full level."
        raise ExplorerError("this is not a level file", cure, str(path))
    text = files.read_text(path)
    with located(path):
        if path.suffix.lower() == ".txt":
            return GridLevel(level_id, GridSpec(map=text))
        return parse_level(text, level_id)
