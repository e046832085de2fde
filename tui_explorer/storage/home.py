"""Where one user's files go. Nothing is created until something is saved."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Home:
    data: Path
    config: Path

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder, folder)

    @classmethod
    def default(cls) -> "Home":
        if folder := os.environ.get("TUI_EXPLORER_HOME"):
            return cls.at(Path(folder).expanduser())
        return cls(platformdirs.user_data_path("tui-explorer"), platformdirs.user_config_path("tui-explorer"))

    @property
    def levels(self) -> Path:
        return self.data / "levels"

    @property
    def missions(self) -> Path:
        return self.data / "missions"

    @property
    def agents(self) -> Path:
        return self.data / "agents"

    @property
    def exports(self) -> Path:
        return self.data / "exports"

    @property
    def scorebook(self) -> Path:
        return self.data / "scores.sqlite"

    @property
    def preferences(self) -> Path:
        return self.config / "preferences.json"

    @property
    def is_unused(self) -> bool:
        """Whether no game and no preference was ever kept here."""
        return not any(os.access(path, os.F_OK) for path in (self.scorebook, self.preferences))
