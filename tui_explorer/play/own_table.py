"""The Q-table that a player's own moves fill."""

from collections.abc import Callable
from functools import cached_property

from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run, Update
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.options import Options

# From zeros, and half the way each time, so that the arithmetic is easy to follow.
PLAIN_LEARNER = Options(algorithm="q-learning", alpha=0.5, initial_q=0.0, steps=10**12)
MOST_STATES = 50_000  # a larger table takes too long to copy after each key


class OwnTable:
    def __init__(self, level: Level, resolve: Callable[[Options], Settings]) -> None:
        self._level, self._resolve = level, resolve
        self.fits = level.model.states <= MOST_STATES
        self.agent: Agent | None = None
        self.update: Update | None = None  # the latest of the game under way
        self._game: Game | None = None
        self._learned = 0  # of that game's moves

    @cached_property
    def _run(self) -> Run:
        return Run(self._level, self._resolve(PLAIN_LEARNER))

    def follow(self, game: Game) -> None:
        """Learn from the moves that are new. With two players, both sides' moves teach the one table."""
        if game is not self._game:
            self._game, self._learned, self.update = game, 0, None
        if (moves := game.moves[self._learned :]) and self.fits:
            for move in moves:
                self._run.learn_from(move)
            self._learned, self.agent, self.update = (
                len(game.moves),
                self._run.agent(),
                self._run.last_update(),
            )
