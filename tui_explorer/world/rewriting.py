"""Writing an edited grid over its file's own text, so that the comments and the spelling stay."""

from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError
from tui_explorer.world.grid import GridSpec
from tui_explorer.world.level import to_toml
from tui_explorer.world.level_file import parse_level


def rewritten(path: Path, spec: GridSpec) -> str:
    """The file's text, changed only where `spec` differs from it."""
    try:
        before = parse_level(text := files.read_text(path)).spec
    except ExplorerError:  # it was damaged after the editor opened it, which must not cost the edits
        return to_toml(spec)
    document = tomlkit.parse(text.removesuffix("\n") + "\n")
    _update(document, _fields(before), _fields(spec))
    return tomlkit.dumps(document)


def _fields(value: Any) -> Any:
    """Defaults included, so that a key which goes back to its default keeps its line."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    return {key: _fields(each) for key, each in value.items()} if isinstance(value, dict) else value


def _update(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    # A key may be in any letter case, unless both cases are tiles.
    spelled = {forms.key_name(key): key for key in table if key not in old}
    for name in old | new:
        key, value = name if name in table else spelled.get(forms.key_name(name), name), new.get(name)
        if value == old.get(name):
            continue
        if value is None:
            table.pop(key, None)
        elif isinstance(value, dict):
            if key in table:
                _update(table[key], old.get(name, {}), value)
            else:  # inline, because a new [heading] would capture the keys below it
                _update(inner := tomlkit.inline_table(), {}, value)
                table[key] = inner
        elif isinstance(table.get(key), list):
            _update_list(table[key], value.split() if name == "map" else value)
        else:
            table[key] = (
                tomlkit.value(to_toml(GridSpec(map=value)).removeprefix("map = ").strip())
                if name == "map"
                else value
            )


def _update_list(array: Any, values: list[Any]) -> None:
    """Item by item, because each may have a comment."""
    del array[len(values) :]
    for place, value in enumerate(values):
        if place == len(array):
            array.append(value)
        elif array[place] != value:
            array[place] = value
