"""What is stored of a game that was cut off."""

import zlib
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from tui_explorer import forms
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.training.agent import Agent
from tui_explorer.world.level import Level

State = TypeVar("State", bound=msgspec.Struct)


class SavedGame(msgspec.Struct):
    seed: int
    actions: list[int]
    second: bool = False
    helped: bool = False


class Rival(NamedTuple):
    """Who makes the other moves of a two-player game."""

    name: str
    agent: Agent
    stays: bool = True  # for the next game too


class SavedRival(msgspec.Struct):
    name: str
    table: bytes
    stays: bool
    was_learned: bool

    @classmethod
    def of(cls, rival: Rival) -> "SavedRival":
        table = zlib.compress(rival.agent.q.astype("<f8").tobytes(), 1)
        return cls(rival.name, table, rival.stays, rival.agent.chosen is None)

    def restored(self, level: Level) -> Rival | None:
        try:
            q = np.frombuffer(zlib.decompress(self.table), "<f8").reshape(level.model.allowed.shape)
        except (zlib.error, ValueError):
            return None
        chosen = None if self.was_learned else q.argmax(axis=1)
        return Rival(self.name, Agent(level, q, chosen=chosen), self.stays)


def store(book: Scorebook, level: Level, mode: str, state: msgspec.Struct | None) -> None:
    book.keep_unfinished(level, mode, None if state is None else msgspec.json.encode(state).decode())


def stored(book: Scorebook, level: Level, mode: str, kind: type[State]) -> list[State]:
    """One state or none."""
    with suppress(msgspec.DecodeError):
        return [forms.decode(text, kind) for text in book.unfinished(level, mode)]
    return []


def mark_waiting_games(book: Scorebook, level: Level, open_mode: str) -> None:
    """The level's answer was shown while these games were put aside."""
    for mode in {"play", "fog"} - {open_mode}:
        for saved in stored(book, level, mode, SavedGame):
            store(book, level, mode, msgspec.structs.replace(saved, helped=True))
