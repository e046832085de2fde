"""Reading a level of any kind from its file."""

import shlex
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.text import setting
from tui_explorer.world.foreign import likely_format
from tui_explorer.world.graph import GraphLevel, GraphSpec
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level
from tui_explorer.world.model import Chance, Reward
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
    try:
        if path.suffix.lower() not in SUFFIXES:
            cure = "Name it .txt for a bare map or .toml for a full level."
            raise ExplorerError("this is not a level file", cure, str(path))
        text = files.read_text(path)
        with located(path):
            if path.suffix.lower() == ".txt":
                return GridLevel(level_id, GridSpec(map=text))
            return parse_level(text, level_id)
    except ExplorerError:
        if kind := likely_format(path):
            cure = f"Make a level of it: tui-explorer import {shlex.quote(path.name)} --from {kind} --output level.toml"
            raise ExplorerError("this looks like another tool's file", cure, str(path)) from None
        raise


def what_if(level: Level, slip: object = None, step_reward: object = None) -> Level:
    """The level with these rules in place of its own."""
    changes = {}
    for name, typed, kind in (("slip", slip, Chance), ("step_reward", step_reward, Reward)):
        if typed is not None:
            if not can_change(level, name):
                cure = "Only grids slip." if name == "slip" else "Each of its moves has a reward of its own."
                raise ExplorerError(f"'{level.id}' has none to change", cure, name.replace("_", " "))
            changes[name] = forms.convert(typed, kind, name.replace("_", " "))
    if not changes:
        return level
    assert isinstance(level, GridLevel | GraphLevel)
    spec = replace(level.spec, **changes)
    if (
        isinstance(level, GridLevel) and "step_reward" in changes
    ):  # on the cliff, the last move is one like any other
        followers = [
            symbol
            for symbol in level.goals & level.spec.tiles.keys()
            if level.tiles[symbol].reward == level.spec.step_reward
        ]
        tiles = {symbol: replace(level.spec.tiles[symbol], reward=spec.step_reward) for symbol in followers}
        spec = replace(spec, tiles=level.spec.tiles | tiles)
    changed = type(level)(level.id, spec)  # type: ignore[arg-type]
    changed.flags = "".join(
        f" --{name.replace('_', '-')} {setting(value)}" for name, value in changes.items()
    )
    return changed


def can_change(level: Level, rule: str) -> bool:
    if isinstance(level, GraphLevel) and rule == "step_reward":
        moves = [move for moves in level.spec.states.values() for move in moves.values()]
        edges = [edge for move in moves for edge in (move if isinstance(move, list) else [move])]
        return any(isinstance(edge, str) or edge.reward is None for edge in edges)
    return isinstance(level, GridLevel)
