"""Reading a level of any kind from its file."""

from pathlib import Path

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.world.graph import GraphLevel, GraphSpec
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level
from tui_explorer.world.nim import NimLevel, NimSpec

SUFFIXES = (".toml", ".txt")


def parse_level(source: str, level_id: str = "level") -> Level:
    """Compile the text of a .toml level. Its keys tell which kind it is."""
    data = forms.parse_toml(source)
    keys = {key.strip().lower() for key in data}
    if "map" not in keys and keys & {"states", "start", "goal"}:
        return GraphLevel(level_id, forms.convert(data, GraphSpec))
    if "map" not in keys and "piles" in keys:
        return NimLevel(level_id, forms.convert(data, NimSpec))
    return GridLevel(level_id, forms.convert(data, GridSpec))


def read_level(path: Path, level_id: str) -> Level:
    if path.suffix.lower() not in SUFFIXES:
        cure = "Name it .txt for a bare map or .toml for a full level."
        raise ExplorerError("this is not a level file", cure, str(path))
    text = files.read_text(path)
    with located(path):
        if path.suffix.lower() == ".txt":
            return GridLevel(level_id, GridSpec(map=text))
        return parse_level(text, level_id)
