"""A player's finished games on one level."""

from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakSet

from tui_explorer.coaching.review import Review, review_game
from tui_explorer.planning.solver import Solver
from tui_explorer.play.player import Player
from tui_explorer.play.write_queue import COMMIT_PATIENCE
from tui_explorer.progress import Progress, ignore
from tui_explorer.storage.entries import Entry, medal_for
from tui_explorer.storage.scorebook import Rating
from tui_explorer.world.game import Game


class Finish(NamedTuple):
    game: Game
    review: Review
    medal: str
    is_best: bool  # it beat every earlier game that could earn a medal, and there was one


class Results:
    def __init__(self, player: Player, solver: Solver) -> None:
        self._player, self._solver = player, solver
        self._past = past = player.read(lambda book: book.entries(solver.level))
        self.best_score = max((entry.score for entry in past), default=None)
        self.best_skill = max((entry.skill for entry in past if entry.skill is not None), default=None)
        self.reviewed: Finish | None = None
        self._helped: WeakSet[Game] = WeakSet()
        self._merits: list[tuple[float, int]] = []
        self._note_merits(past)
        self._last: Game | None = None
        self._ids: WeakKeyDictionary[Game, int] = WeakKeyDictionary()

    def record(self, game: Game, mode: str, helped: bool) -> None:
        """Store a finished game. It is on the disk before the player is told that it is over."""
        self._last = game
        if helped:
            self._helped.add(game)
        self.best_score = game.score if self.best_score is None else max(self.best_score, game.score)
        add = partial(self._player.scorebook.add, game, mode, helped)
        self._player.writes.submit(lambda: self._ids.update({game: add()}), COMMIT_PATIENCE)

    def last_game(self) -> Game | None:
        if self._last is None and self._past:
            return self._player.scorebook.replay(self._past[-1].id, self._solver.level)
        return self._last

    def review(self, game: Game, progress: Progress) -> Review:
        is_here = game.level.fingerprint == self._solver.level.fingerprint
        return review_game(game, (self._solver if is_here else Solver(game.level)).reporting_to(progress))

    def rate(self, game: Game, progress: Progress = ignore) -> Review:
        """Review a recorded game and store its skill."""
        review = self.review(game, progress)
        self.reviewed = self._finish(game, review)
        self._note_skill(review.skill)
        self._player.coursework.store(partial(self._store_rating, game, Rating.of(review)))
        return review

    def _finish(self, game: Game, review: Review) -> Finish:
        if game in self._helped or game.level.warning:
            return Finish(game, review, "", is_best=False)
        merit = _merit(review.skill, review.wasted)
        is_best = merit > max(self._merits, default=merit)
        self._merits.append(merit)
        return Finish(
            game, review, medal_for(review.par, review.mistakes, review.wasted, game.succeeded), is_best
        )

    def finish_of(self, game: Game) -> Finish | None:
        """None until the game has been rated."""
        return self.reviewed if self.reviewed and self.reviewed.game is game else None

    def rate_past(self, progress: Progress) -> None:
        rated = self._player.read(lambda book: book.rated_entries(self._solver.reporting_to(progress)))
        for entry in rated:
            self._note_skill(entry.skill)
        self._note_merits(rated[: len(self._past)])

    def _note_merits(self, entries: list[Entry]) -> None:
        self._merits += [
            _merit(each.skill, each.wasted or 0)
            for each in entries
            if each.skill is not None and not each.helped
        ]

    def _store_rating(self, game: Game, rating: Rating) -> None:
        if game in self._ids:  # or else it could not be stored
            self._player.scorebook.rate({self._ids[game]: rating})

    def _note_skill(self, skill: float | None) -> None:
        self.best_skill = max((each for each in (skill, self.best_skill) if each is not None), default=None)


def _merit(skill: float, wasted: int) -> tuple[float, int]:
    """Skill decides, as luck is no merit, and then the fewer wasted moves."""
    return round(skill, 6), -wasted
