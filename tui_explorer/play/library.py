"""The levels that a player can open, and the saving of their own."""

from pathlib import Path

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import LabLevel
from tui_explorer.storage.catalogue import COURSE, level_paths
from tui_explorer.storage.home import Home
from tui_explorer.text import slug
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.level import Level, to_toml
from tui_explorer.world.level_file import read_level

HOSTED_LEVELS = 50


class Library:
    """In a lab, its levels take the place of the course."""

    def __init__(self, home: Home, lab: list[LabLevel], most_states: int, hosted: bool) -> None:
        self._home, self._most_states, self._hosted = home, most_states, hosted
        self._lab = {each.id: each for each in lab}

    def _paths(self) -> dict[str, Path]:
        return level_paths(self._home, list(self._lab) or COURSE)

    def ids(self) -> list[str]:
        return list(self._paths())

    def load(self, level_id: str) -> Level:
        """By its id only: no screen opens a path that was typed into it."""
        if (path := self._paths().get(level_id)) is None:
            raise ExplorerError(f"the level '{level_id}' is gone", "Choose another.")
        level = self._lab[level_id].level() if level_id in self._lab else read_level(path, level_id)
        level.check_fits(self._most_states)
        return level

    def command_line_name(self, level: Level) -> str:
        """What names this level in a shell, where a lab's ids mean nothing, or mean other levels."""
        if not self._lab:
            return level.id
        lab_level = self._lab.get(level.id)
        if not (file := lab_level.file if lab_level else self._paths().get(level.id)):
            return level.id
        return Path(file).name if self._hosted else str(file)

    def owns(self, level_id: str) -> bool:
        """Whether it is a .toml file in the player's own folder."""
        return level_id in self._own_ids()

    def _own_ids(self) -> list[str]:
        return [key for key, path in self._paths().items() if path == self._home.levels / f"{key}.toml"]

    def save(self, spec: GridSpec, replacing: str = "") -> Level:
        """The file's name is made from the level's, so nothing typed is ever a path."""
        if not (level_id := slug(spec.name)):
            raise ExplorerError("the name has no letters", "Give it one that has.", "name")
        level, taken = GridLevel(level_id, spec), self._paths()
        level.check_fits(self._most_states)
        if level_id in taken and not (self.owns(level_id) and level_id == replacing):
            raise ExplorerError(f"there is already a level '{level_id}'", "Choose another name.", "name")
        if level_id not in taken and self._hosted and len(self._own_ids()) >= HOSTED_LEVELS:
            raise ExplorerError(
                f"the server keeps {HOSTED_LEVELS} levels for you", "Edit one of those instead."
            )
        if self.owns(replacing):
            from tui_explorer.world.rewriting import rewritten  # tomlkit is needed only now

            text = rewritten(taken[replacing], level.spec)
        else:
            text = to_toml(level.spec)
        files.write_text(files.make_folder(self._home.levels) / f"{level_id}.toml", text)
        return level
