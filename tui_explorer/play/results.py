"""A player's finished games on one level."""

from functools import partial
from weakref import WeakKeyDictionary

from tui_explorer.coaching.review import Review, review_game
from tui_explorer.planning.solver import Solver
from tui_explorer.play.player import Player
from tui_explorer.progress import Progress, ignore
from tui_explorer.storage.scorebook import Rating
from tui_explorer.world.game import Game

COMMIT_PATIENCE = 0.5


class Results:
    def __init__(self, player: Player, solver: Solver) -> None:
        self._player, self._solver = player, solver
        self._past = past = player.read(lambda book: book.entries(solver.level))
        self.best_score = max((entry.score for entry in past), default=None)
        self.best_skill = max((entry.skill for entry in past if entry.skill is not None), default=None)
        self.reviewed: tuple[Game, Review] | None = None
        self._last: Game | None = None
        self._ids: WeakKeyDictionary[Game, int] = WeakKeyDictionary()

    def record(self, game: Game, mode: str, helped: bool) -> None:
        """Store a finished game. It is on the disk before the player is told that it is over."""
        self._last = game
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
        self.reviewed = (game, review)
        self._note_skill(review.skill)
        self._player.coursework.store(partial(self._store_rating, game, Rating.of(review)))
        return review

    def review_of(self, game: Game) -> Review | None:
        return self.reviewed[1] if self.reviewed and self.reviewed[0] is game else None

    def rate_past(self, progress: Progress) -> None:
        for entry in self._player.read(lambda book: book.rated_entries(self._solver.reporting_to(progress))):
            self._note_skill(entry.skill)

    def _store_rating(self, game: Game, rating: Rating) -> None:
        if game in self._ids:  # or else it could not be stored
            self._player.scorebook.rate({self._ids[game]: rating})

    def _note_skill(self, skill: float | None) -> None:
        self.best_skill = max((each for each in (skill, self.best_skill) if each is not None), default=None)
