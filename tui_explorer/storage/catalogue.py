"""Finding levels: the shipped course, the user's folder, and paths."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.storage.home import Home
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import SUFFIXES, read_level

PACKAGE = Path(__file__).parent.parent
# A wheel carries the levels inside the package; a checkout keeps them beside it.
SHIPPED = PACKAGE / "levels" if (PACKAGE / "levels").is_dir() else PACKAGE.parent / "levels"

COURSE = (
    "first-steps",
    "four-by-four",
    "mud",
    "near-and-far",
    "cliff",
    "windy",
    "dyna-maze",
    "gems",
    "key-and-door",
    "textbook",
    "bridge",
    "frozen-lake",
    "frozen-lake-8",
    "big-maze",
    "ghost-alley",
    "ghost-pincer",
    "ghost-town",
    "rooms",
    "commute",
    "casino",
    "nim",
    "textbook-exit",
    "book-grid",
    "discount-grid",
    "corner-grid",
    "jump-grid",
)


def level_paths(home: Home, shipped: Iterable[str] = COURSE) -> dict[str, Path]:
    """Every level's file by its id, in course order. A file whose stem is taken goes by its full name."""
    paths = {level_id: SHIPPED / f"{level_id}.toml" for level_id in shipped}
    for path in sorted(home.levels.glob("[!.]*")) if os.access(home.levels, os.R_OK) else ():
        if path.suffix.lower() in SUFFIXES:
            paths[(path.name if path.stem.lower() in paths else path.stem).lower()] = path
    return paths


def load_level(name: str | Path, home: Home | None = None) -> Level:
    """A shipped level's id, the id of one in the user's folder, or a path."""
    paths, typed = level_paths(home or Home.default()), str(name)
    if isinstance(name, str) and (level_id := typed.strip().lower()) in paths:
        return read_level(paths[level_id], level_id)
    path = Path(typed)
    if path.suffix or len(path.parts) > 1:
        return read_level(path, typed)
    stem = re.sub(r"-v\d+$", "", typed.lower())
    cure = f"For Gymnasium's: tui-explorer import {typed} --from gymnasium --output level.toml"
    raise ExplorerError(
        f"there is no level '{typed}'", suggest(stem, paths) + (f" {cure}" if stem != typed.lower() else "")
    )
