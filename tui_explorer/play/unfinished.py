"""What is stored of a game that was cut off."""

from contextlib import suppress
from functools import partial
from typing import TypeVar

import msgspec

from tui_explorer import forms
from tui_explorer.play.player import Player
from tui_explorer.world.level import Level

State = TypeVar("State", bound=msgspec.Struct)


class SavedGame(msgspec.Struct):
    seed: int
    actions: list[int]
    second: bool = False
    helped: bool = False


class Unfinished:
    """One level's work in progress, by mode: a game, a race, an opponent or a draft."""

    def __init__(self, player: Player, level: Level) -> None:
        self._player, self._level = player, level

    def keep(self, mode: str, state: msgspec.Struct | None) -> None:
        self._player.writes.submit(partial(self.write, mode, state))

    def write(self, mode: str, state: msgspec.Struct | None) -> None:
        text = None if state is None else msgspec.json.encode(state).decode()
        self._player.scorebook.keep_unfinished(self._level, mode, text)

    def kept(self, mode: str, kind: type[State]) -> State | None:
        return next(iter(self._player.read(lambda _: self._stored(mode, kind))), None)

    def _stored(self, mode: str, kind: type[State]) -> list[State]:
        with suppress(msgspec.DecodeError):
            texts = self._player.scorebook.unfinished(self._level, mode)
            return [forms.decode(text, kind) for text in texts]
        return []

    def mark_helped(self, open_mode: str) -> None:
        """The level's answer was shown while its other games were put aside."""
        for mode in {"play", "fog"} - {open_mode}:
            for saved in self._stored(mode, SavedGame):
                self.write(mode, msgspec.structs.replace(saved, helped=True))
