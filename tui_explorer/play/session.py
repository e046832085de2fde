"""One player on one level: the game under way, the workers, and who is ahead."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from weakref import WeakKeyDictionary, WeakSet

import msgspec
import numpy as np

from tui_explorer.coaching.quiz import Question, ask
from tui_explorer.coaching.review import Review, review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.standing import add_work, stored_work
from tui_explorer.lab.tasks import Answer, Training
from tui_explorer.planning.solver import Solver
from tui_explorer.play.fog import Fog
from tui_explorer.play.player import Player
from tui_explorer.play.solving import Solving
from tui_explorer.play.team import Team
from tui_explorer.play.unfinished import (
    Rival,
    SavedGame,
    SavedRival,
    State,
    mark_waiting_games,
    store,
    stored,
)
from tui_explorer.play.worker import Snapshot, Worker
from tui_explorer.progress import Cancelled, Progress
from tui_explorer.storage.scorebook import Rating
from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import best_actions
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.options import MAX_SEED, Options

AUTOSAVE_SECONDS = 1.0
COMMIT_PATIENCE = 0.5


class Session:
    """`changed` is called, from any thread, when background work has something new to show."""

    def __init__(self, player: Player, level: Level, seed: int) -> None:
        self.player, self.level = player, level
        self.changed: Callable[[], None] = lambda: None
        self.solver = Solver(level, self._heard_from_solver)
        self.team = Team(self.solver, player.limits, self._heard_from_worker)
        self.team.take_back(player.shelf.take(level))
        self.par: float | None = None
        self.solving = Solving(self.solver, lambda: self.changed())
        self._is_closed = False
        self.game = Game(level, seed)
        self.helped: WeakSet[Game] = WeakSet()  # the games during which the solver's answer was shown
        self._answers_shown: set[str] = set()  # of which levels
        self._rival: Rival | None = None
        self._kept_rival: Rival | None = None
        self.reviewed: tuple[Game, Review] | None = None
        self.stop = player.enrolment.lab.stop_for(level) if player.enrolment else None
        self.lock = self.stop.lock if self.stop else Options()
        self._last_finished: Game | None = None
        self._ids: WeakKeyDictionary[Game, int] = WeakKeyDictionary()
        self._questions = len(player.read(lambda book: stored_work(book, Answer)))  # so that none comes twice

        self._past = past = player.read(lambda book: book.entries(level))
        self.best_score = max((entry.score for entry in past), default=None)
        self.best_skill = max((entry.skill for entry in past if entry.skill is not None), default=None)
        self.fog = Fog(level) if player.preferences.fog and isinstance(level, GridLevel) else None
        self.mode = "fog" if self.fog else "play"
        if self.fog:
            for game in player.read(lambda book: book.games(level, "fog")):
                self.fog.finish(game)
            self.fog.see(self.game)

    @property
    def seed(self) -> int:
        return self.game.seed

    @property
    def secret(self) -> str:
        """Why nothing may give away the map or the answer now, if that is so."""
        if self.agent_hidden:
            return "In this lab the agent stays hidden until you have finished a game here."
        return "That would give the map away. Press b to lift the fog." if self.fog else ""

    @property
    def agent_hidden(self) -> bool:
        return bool(self.stop and self.stop.hide_agent and self.best_score is None)

    @cached_property
    def blank(self) -> Agent:
        """The table that every learner starts from."""
        q = self.level.model.blank_table()
        return Agent(self.level, q, np.zeros(q.shape, np.int8))

    @property
    def rival(self) -> Rival:
        """The chosen opponent, or else the shown worker's table as it stands, or else a random mover."""
        if self._rival:
            return self._rival
        if worker := self.team.selected:
            return Rival(f"worker {worker.number}", worker.snapshot.agent, stays=False)
        return Rival("a random mover", self.blank, stays=False)

    def is_on(self, level: Level) -> bool:
        """Whether opening this level now would change nothing."""
        wants_fog = self.player.preferences.fog and isinstance(level, GridLevel)
        return (level.id, level.source, wants_fog) == (self.level.id, self.level.source, bool(self.fog))

    def resume(self, only_seed: int | None = None) -> None:
        """Make this the level to come back to, and go on with its unfinished game if the seed allows."""
        if self.level.id in self.player.level_ids():
            self.player.prefer(level=self.level.id)
        if (saved := self.kept(self.mode, SavedGame)) and only_seed in (None, saved.seed):
            with suppress(ExplorerError):
                self.game = Game(self.level, saved.seed, saved.actions, saved.second)
                if saved.helped:
                    self.helped.add(self.game)
                if rival := self.kept("rival", SavedRival):
                    self._rival = rival.restored(self.level)
            if self.fog:
                self.fog.see(self.game)

    def warm_up(self) -> None:
        """Find par and compile the learner. Slow the first time, so it belongs on a background thread."""
        with self.solving.job() as solver:
            self.par = solver.par
        self.changed()
        for entry in self.player.read(lambda book: book.rated_entries(self.solver)):
            self._note_skill(entry.skill)
        Run(self.level, self.settings()).advance(0)

    def optimal_agent(self, gamma: float) -> Agent:
        with self.solving.job() as solver:
            return solver.optimal_agent(gamma)

    def saw_answer(self, level: Level) -> None:
        """The solver's answer is on the screen, so no game that is under way on that level earns a medal."""
        is_here = level.fingerprint == self.level.fingerprint
        if level.fingerprint not in self._answers_shown:
            self._answers_shown.add(level.fingerprint)
            own_mode = self.mode if is_here else ""
            self.player.keeper.submit(partial(mark_waiting_games, self.player.scorebook, level, own_mode))
        if is_here and self.mark_helped(self.game):
            self.keep_unfinished()

    def mark_helped(self, game: Game) -> bool:
        """Only a game that the player has moved in and not finished. Returns whether this is news."""
        if game.over or len(game.moves) <= game.second or game in self.helped:
            return False
        self.helped.add(game)
        return True

    def move(self, action: int) -> None:
        if self.game.over or not self.level.model.allowed[self.game.state, action]:
            return
        self.game.move(action)
        self._let_opponent_move()
        if self.fog:
            self.fog.see(self.game, last=1)
        if self.game.over:
            if self.fog:
                self.fog.finish(self.game)
            self.record(self.game, self.mode)

    def restart(self, second: bool | None = None) -> None:
        """The next game has the next seed, so that its slips cannot be learned by heart."""
        if self._rival and not self._rival.stays:
            self._rival = None
        if self.game.moves or second is not None:
            self.game = Game(
                self.level, next_seed(self.seed), second=self.game.second if second is None else second
            )
            self._let_opponent_move()
            if self.game.over:  # the opponent's only move was to take the last
                self.record(self.game, self.mode)
            self.keep_unfinished()
        if self.fog:
            self.fog.see(self.game)

    def face(self, name: str, opponent: Agent, second: bool) -> None:
        self._rival = Rival(name, opponent)
        self.restart(second)

    def _let_opponent_move(self) -> None:
        game = self.game
        if not game.over and game.side(len(game.moves)) < 0:
            best = np.flatnonzero(best_actions(self.rival.agent.q[game.state])).tolist()
            game.move(random.Random(f"{game.seed} {len(game.moves)}").choice(best))

    def record(self, game: Game, mode: str) -> None:
        """Store a finished game. It is on the disk before the player is told that it is over."""
        self._last_finished = game
        self.best_score = game.score if self.best_score is None else max(self.best_score, game.score)
        add = partial(self.player.scorebook.add, game, mode, game in self.helped)
        self.player.keeper.submit(lambda: self._ids.update({game: add()}), COMMIT_PATIENCE)

    def last_game(self) -> Game | None:
        if self._last_finished is None and self._past:
            return self.player.scorebook.replay(self._past[-1].id, self.level)
        return self._last_finished

    def review(self, game: Game, progress: Progress) -> Review:
        if game.level.fingerprint == self.level.fingerprint:
            return review_game(game, self.solver.reporting_to(progress))
        return review_game(game, Solver(game.level, progress))

    def rate(self, game: Game) -> Review:
        """Review a recorded game and store its skill. It belongs on a background thread."""
        with self.solving.job() as solver:
            review = review_game(game, solver)
        self.reviewed = (game, review)
        self._note_skill(review.skill)
        self.player.store(partial(self._store_rating, game, Rating.of(review)))
        return review

    def _store_rating(self, game: Game, rating: Rating) -> None:
        if game in self._ids:  # or else it could not be stored
            self.player.scorebook.rate({self._ids[game]: rating})

    def _note_skill(self, skill: float | None) -> None:
        self.best_skill = max((each for each in (skill, self.best_skill) if each is not None), default=None)

    def next_question(self, agent: Agent) -> Question:
        self._questions += 1
        return ask(agent, self.seed, self._questions - 1)

    def answer(self, question: Question, typed: str) -> bool:
        is_right = question.is_right(typed)
        self._keep_for_lab(Answer(self.level.fingerprint, question, typed))
        return is_right

    def _keep_for_lab(self, work: Training | Answer) -> None:
        if self.stop:
            self.player.store(lambda: add_work(self.player.scorebook, work))

    def seeded(self, options: Options | None = None) -> Options:
        """Each worker gets the next seed, unless it is given one."""
        return Options(seed=next_seed(self.seed, self.team.hired)).changed(options.given() if options else {})

    def settings(self, options: Options | None = None, under: Options | None = None) -> Settings:
        return resolve(self.level, self.lock.over(self.seeded(options)), under)

    def current_settings(self) -> Settings:
        """The shown worker's, or else those that a new worker would get."""
        return self.team.settings or self.settings()

    def train(self, options: Options | None = None, speed: float | None = None) -> Worker:
        if self.agent_hidden:
            raise ExplorerError("In this lab you play first", "Finish a game here, and then train.")
        return self.team.train(self.seeded(options), self.lock, speed)

    def keep_unfinished(self) -> None:
        game = self.game
        if game.over or not game.moves:
            self.keep(self.mode, None)
            return
        if self.level.model.two_player and (rival := self.rival) != self._kept_rival:
            self._kept_rival = rival
            self.player.keeper.submit(partial(self._store_rival, rival))
        self.keep(self.mode, SavedGame(game.seed, game.actions, game.second, game in self.helped))

    def _store_rival(self, rival: Rival) -> None:
        saved = None if rival.agent is self.blank else SavedRival.of(rival)
        store(self.player.scorebook, self.level, "rival", saved)

    def keep(self, mode: str, state: msgspec.Struct | None, level: Level | None = None) -> None:
        self.player.keeper.submit(partial(store, self.player.scorebook, level or self.level, mode, state))

    def close(self) -> None:
        self._is_closed = True
        self.team.stop_all()
        self.player.shelf.leave(self.level, self.team.workers)
        if self.game.moves and not self.game.over:
            self.keep_unfinished()

    def kept(self, mode: str, kind: type[State]) -> State | None:
        return next(iter(self.player.read(lambda book: stored(book, self.level, mode, kind))), None)

    def _heard_from_solver(self, share: float) -> None:
        if self._is_closed:
            raise Cancelled
        self.player.limits.cpu.rest()

    def _heard_from_worker(self, snapshot: Snapshot) -> None:
        settings = snapshot.agent.settings
        if self.stop and snapshot.status == "done" and settings:
            score = self.solver.evaluate(snapshot.agent.policy).score
            self._keep_for_lab(Training(self.level.fingerprint, settings, score))
        self.changed()


def next_seed(seed: int, by: int = 1) -> int:
    return (seed + by) % (MAX_SEED + 1)
