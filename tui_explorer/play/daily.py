"""A player's attempts at the map of a day."""

from datetime import date
from functools import partial

import msgspec

from tui_explorer.play.fog import Fog
from tui_explorer.play.player import Player
from tui_explorer.play.unfinished import Unfinished
from tui_explorer.world.daily import MAX_MOVES, puzzle_for
from tui_explorer.world.game import Game

ATTEMPTS = 5
BAR = 10  # characters


class SavedDay(msgspec.Struct):
    """Every move of the day. It is kept apart from the finished games, whose review would show the map."""

    actions: list[int]


class Daily:
    def __init__(self, player: Player, day: date) -> None:
        self.puzzle = puzzle_for(day)
        self._player, self._store = player, Unfinished(player, self.puzzle.level)
        self._elsewhere: list[int] | None = None  # the moves of another window that got there first
        player.writes.flush(patience=1)
        self._replay(self._stored())

    def _stored(self) -> list[int]:
        saved = self._store.kept("daily", SavedDay)
        return saved.actions if saved else []

    def _replay(self, actions: list[int]) -> None:
        self.fog, self.games = Fog(self.puzzle.level), list[Game]()
        self._begin()
        for action in actions:
            self.next_attempt()
            self._make(action)

    def _begin(self) -> None:
        self.games.append(Game(self.puzzle.level, self.puzzle.seed))
        self.fog.see(self.game)

    @property
    def game(self) -> Game:
        return self.games[-1]

    @property
    def finished(self) -> list[Game]:
        return [game for game in self.games if game.over]

    @property
    def is_solved(self) -> bool:
        return self.game.succeeded and self.game.score >= self.puzzle.best

    @property
    def is_over(self) -> bool:
        return self.is_solved or len(self.finished) == ATTEMPTS

    def next_attempt(self) -> None:
        if self.game.over and not self.is_over:
            self._begin()

    def move(self, action: int) -> None:
        """Each move is stored at once, so that quitting takes none back."""
        if (actions := self._elsewhere) is not None:
            self._elsewhere = None
            self._replay(actions)
        elif self._make(action):
            self._player.writes.submit(
                partial(self._write, [each for game in self.games for each in game.actions])
            )

    def _make(self, action: int) -> bool:
        if self.game.over:
            return False
        self.game.move(action)
        self.fog.see(self.game, last=1)
        return True

    def _write(self, actions: list[int]) -> None:
        if (stored := self._stored()) == actions[: len(stored)]:
            self._store.write("daily", SavedDay(actions))
        else:
            self._elsewhere = stored

    def bar(self, game: Game) -> str:
        """Empty if it missed the goal, and full only for the best score."""
        share = (game.score + MAX_MOVES / 2) / (self.puzzle.best + MAX_MOVES / 2)
        return ("#" * max(int(BAR * share), 1) if game.succeeded else "").ljust(BAR, ".")

    @property
    def tally(self) -> str:
        return f"{len(self.games) if self.is_solved else 'X'}/{ATTEMPTS}"

    def result(self) -> list[str]:
        """Lines to pass on. They hold no score, move or count of moves."""
        return [f"Explorer {self.puzzle.day} {self.tally}", *map(self.bar, self.finished)]
