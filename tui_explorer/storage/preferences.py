"""The few things that the app remembers between starts."""

from contextlib import suppress

import msgspec

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.storage.home import Home


class Preferences(msgspec.Struct, frozen=True):
    theme: str = ""
    level: str = ""
    ascii: bool = False
    fog: bool = False
    has_trained: bool = False


def load_preferences(home: Home) -> Preferences:
    try:
        return msgspec.json.decode(files.read_text(home.preferences), type=Preferences)
    except (ExplorerError, msgspec.DecodeError):
        return Preferences()


def save_preferences(home: Home, preferences: Preferences) -> None:
    with suppress(ExplorerError):  # a read-only home is no reason to interrupt a game
        files.make_folder(home.config)
        files.write_text(home.preferences, msgspec.json.encode(preferences).decode())
