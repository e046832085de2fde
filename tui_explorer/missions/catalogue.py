"""Reading mission files, and finding the campaign's and the player's own."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.missions.kinds import KINDS
from tui_explorer.missions.mission import MOST_STATES, Mission
from tui_explorer.storage.catalogue import SHIPPED, load_level
from tui_explorer.storage.home import Home
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import SUFFIXES, level_from


def read_mission(path: Path, mission_id: str) -> Mission[Any]:
    text = files.read_text(path)
    with located(path):
        data = forms.parse_toml(text)
        typed = next((str(value) for key, value in data.items() if forms.key_name(key) == "kind"), None)
        if (kind := (typed or "").strip().lower()) not in KINDS:
            problem = "the key 'kind' is missing" if typed is None else f"unknown kind '{typed}'"
            raise ExplorerError(problem, suggest(kind, KINDS))
        form, attempt = KINDS[kind]
        spec = forms.convert(
            {key: kind if forms.key_name(key) == "kind" else data[key] for key in data}, form
        )
        with located("level"):
            level = level_of(spec.level, mission_id, path.parent)
        return Mission(mission_id, spec, level, attempt)


def is_mission_file(path: Path) -> bool:
    with suppress(ExplorerError):
        keys = set(map(forms.key_name, forms.parse_toml(files.read_text(path)))) if path.suffix else set()
        return not keys.isdisjoint(("kind", "brief", "stars"))
    return False


def level_of(given: str | dict[str, Any], level_id: str, folder: Path) -> Level:
    if isinstance(given, dict):
        level = level_from(given, level_id)
    else:
        level = load_level(folder / given if Path(given).suffix.lower() in SUFFIXES else given)
    return check_playable(level)


def check_playable(level: Level) -> Level:
    if level.model.two_player:
        raise ExplorerError("missions are for one player", "Use a grid or a graph.")
    if level.model.states > MOST_STATES:
        problem = f"it has {level.model.states:,} states, and a mission's limit is {MOST_STATES:,}"
        raise ExplorerError(problem, "Use a smaller map.")
    level.check_winnable()
    return level


@cache
def campaign() -> tuple[Mission[Any], ...]:
    """A file's name is its place, a dash and its id."""
    paths = sorted((SHIPPED / "missions").glob("*.toml"))
    return tuple(read_mission(path, path.stem.partition("-")[2]) for path in paths)


def own_paths(home: Home) -> dict[str, Path]:
    with suppress(OSError):
        return {path.stem.lower(): path for path in sorted(home.missions.glob("[!.]*.[tT][oO][mM][lL]"))}
    return {}


def all_missions(home: Home) -> tuple[list[Mission[Any]], list[ExplorerError]]:
    """The campaign and then the player's own, and what is wrong with any that cannot be read."""
    missions, problems = list(campaign()), []
    for mission_id, path in own_paths(home).items():
        try:
            is_taken = any(each.id == mission_id for each in missions)
            missions.append(read_mission(path, path.name.lower() if is_taken else mission_id))
        except ExplorerError as error:
            problems.append(error)
    return missions, problems


def load_mission(name: str, home: Home) -> Mission[Any]:
    """An id from `all_missions`, or a path."""
    known, own, typed = {each.id: each for each in campaign()}, own_paths(home), name.strip().lower()
    if typed in known:
        return known[typed]
    path = own.get(typed.removesuffix(".toml")) if not Path(name).exists() else None
    if path or Path(name).suffix:
        return read_mission(path or Path(name), typed if path else Path(name).stem.lower())
    raise ExplorerError(f"there is no mission '{name}'", suggest(typed, [*known, *own]))
