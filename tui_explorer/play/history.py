"""A player's games and medals, level by level."""

import threading
from collections import defaultdict
from typing import NamedTuple

from tui_explorer.errors import ExplorerError
from tui_explorer.play.player import Player
from tui_explorer.progress import Progress
from tui_explorer.storage.entries import Entry, best_medal
from tui_explorer.storage.scorebook import storable
from tui_explorer.world.level import Level

# Compiling a level cannot be stopped, so work that nobody waits for any more must not pile up.
_COMPILING, _RATING = threading.Lock(), threading.Lock()


class History(NamedTuple):
    games: tuple[Entry, ...] = ()  # newest first
    fingerprint: str = ""  # of the level as it is now
    medal: str = ""  # the best that was won under those rules


def load_or_error(player: Player, level_id: str, progress: Progress) -> Level | ExplorerError:
    with _COMPILING:
        progress(0)
        try:
            return player.levels.load(level_id)
        except ExplorerError as error:
            return error


def histories(player: Player, progress: Progress) -> dict[str, History]:
    """By level id, for the levels that have been played."""
    played, found = defaultdict(list), {}
    for entry in reversed(player.read(lambda book: book.entries())):
        played[entry.level_id].append(entry)
    for level_id in player.levels.ids():
        if not (games := played[storable(level_id)]):
            continue
        level = load_or_error(player, level_id, progress)
        fingerprint = level.fingerprint if isinstance(level, Level) else ""
        medal = best_medal(game for game in games if game.fingerprint == fingerprint)
        found[level_id] = History(tuple(games), fingerprint, medal)
    return found


def rated_histories(player: Player, progress: Progress) -> dict[str, History]:
    """The same, once every game has been reviewed. That may mean solving levels."""
    with _RATING:
        player.read(lambda book: book.rated_entries(progress=progress))
    player.coursework.update()
    return histories(player, progress)
