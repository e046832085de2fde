"""The other side of a two-player game."""

import random
import zlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np

from tui_explorer.play.unfinished import Unfinished
from tui_explorer.play.workers import Workers
from tui_explorer.play.write_queue import WriteQueue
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


class Rivals:
    """Who the rival is: the chosen one, or else the shown worker's table as it stands, or else a random mover."""

    def __init__(self, workers: Workers, blank: Callable[[], Agent], unfinished: Unfinished) -> None:
        self._workers, self._blank, self._unfinished = workers, blank, unfinished
        self.chosen: Rival | None = None
        self._kept: Rival | None = None

    @property
    def current(self) -> Rival:
        if self.chosen:
            return self.chosen
        if worker := self._workers.selected:
            return Rival(f"worker {worker.number}", worker.snapshot.agent, stays=False)
        return Rival("a random mover", self._blank(), stays=False)

    def new_game(self) -> None:
        if self.chosen and not self.chosen.stays:
            self.chosen = None

    def resume(self, level: Level) -> None:
        if saved := self._unfinished.kept("rival", SavedRival):
            self.chosen = saved.restored(level)

    def keep(self, game: Game, writes: WriteQueue) -> None:
        if game.level.model.two_player and (rival := self.current) != self._kept:
            self._kept = rival
            writes.submit(partial(self._write, rival))

    def _write(self, rival: Rival) -> None:
        self._unfinished.write("rival", None if rival.agent is self._blank() else SavedRival.of(rival))
