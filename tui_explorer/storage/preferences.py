"""The few things that the app remembers between starts."""

import json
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
    lab: str = ""  # on a server: the one chosen, while the current one was `current_lab`
    current_lab: str = ""


def load_preferences(home: Home) -> Preferences:
    try:
        return msgspec.convert(json.loads(files.read_text(home.preferences)), Preferences)
    except (ExplorerError, msgspec.ValidationError, ValueError, RecursionError):
        return Preferences()


def save_preferences(home: Home, preferences: Preferences) -> None:
    with suppress(ExplorerError):  # a read-only home is no reason to interrupt a game
        files.make_folder(home.config)
        # Unlike msgspec, json can write the id of a level whose file name is not UTF-8.
        files.write_text(home.preferences, json.dumps(msgspec.structs.asdict(preferences)))
