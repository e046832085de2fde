"""The other side of a two-player game."""

import random
import zlib
from typing import NamedTuple

import msgspec
import numpy as np

from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import best_actions
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level


class Rival(NamedTuple):
    """Who makes the other moves of a two-player game."""

    name: str
    agent: Agent
    stays: bool = True  # for the next game too

    def reply(self, game: Game) -> None:
        """Move, if it is this side's turn. In a game for one it never is."""
        if not game.over and game.side(len(game.moves)) < 0:
            best = np.flatnonzero(best_actions(self.agent.q[game.state])).tolist()
            game.move(random.Random(f"{game.seed} {len(game.moves)}").choice(best))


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
