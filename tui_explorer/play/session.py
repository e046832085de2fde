"""One player on one level: the game under way, and the parts that serve it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from itertools import pairwise
from weakref import WeakSet

import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import LabLevel
from tui_explorer.lab.tasks import Answer, Training
from tui_explorer.missions.evidence import add_work, dated
from tui_explorer.planning.solver import Solver
from tui_explorer.play.fog import Fog
from tui_explorer.play.own_table import OwnTable
from tui_explorer.play.player import Player
from tui_explorer.play.quizmaster import Quizmaster
from tui_explorer.play.results import Results
from tui_explorer.play.rival import Rival, Rivals
from tui_explorer.play.unfinished import SavedGame, Unfinished
from tui_explorer.play.worker import Snapshot, Worker
from tui_explorer.play.workers import Workers
from tui_explorer.progress import Progress
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.options import MAX_SEED, Options

AUTOSAVE_SECONDS = 1.0


class Session:
    """`changed` is called, from any thread, when background work has something new to show."""

    def __init__(self, player: Player, level: Level, seed: int) -> None:
        self.player, self.level = player, level
        self.changed: Callable[[], None] = lambda: None
        self._lab_id = player.enrolment.lab.id if player.enrolment else ""
        is_shared = self.lab_level and self.lab_level.level() is level
        solver = self.lab_level.solver() if self.lab_level and is_shared else Solver(level)
        self.solver = solver.reporting_to(lambda share: player.limits.cpu.rest())
        self.results, self.unfinished = Results(player, self.solver), Unfinished(player, level)
        self.workers = Workers(self.solver, player.limits, self._heard_from_worker)
        self.workers.restore(player.worker_cache.take(level))
        self.par: float | None = None
        self.game = Game(level, seed)
        self.own_table = OwnTable(level, self.settings)
        self._runs_at_finish = 0
        self._resumed: tuple[Game, int] | None = None  # with the number of moves that it came back with
        self.helped: WeakSet[Game] = WeakSet()  # the games during which the solver's answer was shown
        self._answers_shown: set[str] = set()  # of which levels
        self._rivals = Rivals(self.workers, lambda: self.blank, self.unfinished)
        self.fog = Fog.over(level) if player.preferences.fog else None
        self.mode = "fog" if self.fog else "play"
        if self.fog:
            for game in player.read(lambda book: book.games(level, "fog")):
                self.fog.finish(game)
            self.fog.see(self.game)

    @property
    def lab_level(self) -> LabLevel | None:
        return self.player.enrolment.lab.find(self.level) if self.player.enrolment else None

    @property
    def lock(self) -> Options:
        return self.lab_level.lock if self.lab_level else Options()

    @cached_property
    def quiz(self) -> Quizmaster:
        return Quizmaster(self.player, self.level, self._keep_for_lab)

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
        return bool(self.lab_level and self.lab_level.hide_agent and self.results.best_score is None)

    @property
    def played_perfectly(self) -> bool:
        finish = self.results.finish_of(self.game)
        return bool(finish and finish.medal == "gold" and finish.review.mistakes < 1e-6)

    @property
    def next_level(self) -> str | None:
        """The one that a perfect game leads on to."""
        if self.fog or not self.played_perfectly:
            return None
        return dict(pairwise(self.player.levels.ids())).get(self.level.id)

    @property
    def has_just_finished(self) -> bool:
        """Whether the game is over, and no run has been started since."""
        return self.game.over and self._runs_at_finish == self.workers.started

    @property
    def has_just_resumed(self) -> bool:
        return bool(self.game.moves) and self._resumed == (self.game, len(self.game.moves))

    @cached_property
    def blank(self) -> Agent:
        """The table that every learner starts from."""
        q = self.level.model.blank_table()
        return Agent(self.level, q, np.zeros(q.shape, np.int8))

    @property
    def rival(self) -> Rival:
        return self._rivals.current

    def is_on(self, level: Level) -> bool:
        """Whether opening this level now would change nothing."""
        wants_fog = self.player.preferences.fog and bool(Fog.over(level))
        lab_id = self.player.enrolment.lab.id if self.player.enrolment else ""
        wanted = (level.id, level.source, wants_fog, lab_id)
        return wanted == (self.level.id, self.level.source, bool(self.fog), self._lab_id)

    def resume(self, only_seed: int | None = None) -> None:
        """Make this the level to come back to, and go on with its unfinished game if the seed allows."""
        if self.level.id in self.player.levels.ids():
            self.player.prefer(level=self.level.id)
        if (saved := self.unfinished.kept(self.mode, SavedGame)) and only_seed in (None, saved.seed):
            with suppress(ExplorerError):
                self.game = Game(self.level, saved.seed, saved.actions, saved.second)
                self._resumed = self.game, len(self.game.moves)
                if saved.helped:
                    self.helped.add(self.game)
                self._rivals.resume(self.level)
            self._take_in()

    def find_par(self, progress: Progress) -> None:
        self.par = self.solver.reporting_to(progress).par

    def warm_up(self, progress: Progress) -> None:
        """Rate old games and compile the learner, which is slow the first time."""
        self.results.rate_past(progress)
        Run(self.level, self.settings()).compile(ahead=True)

    def saw_answer(self, level: Level) -> None:
        """The solver's answer is on the screen, so no game that is under way on that level earns a medal."""
        is_here = level.fingerprint == self.level.fingerprint
        if level.fingerprint not in self._answers_shown:
            self._answers_shown.add(level.fingerprint)
            own_mode = self.mode if is_here else ""
            self.player.writes.submit(partial(Unfinished(self.player, level).mark_helped, own_mode))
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
        self.rival.reply(self.game)
        self._take_in(last=1)
        if self.game.over:
            if self.fog:
                self.fog.finish(self.game)
            self.record(self.game, self.mode)

    def restart(self, second: bool | None = None) -> None:
        """The next game has the next seed, so that its slips cannot be learned by heart."""
        self._rivals.new_game()
        if self.game.moves or second is not None:
            second = self.game.second if second is None else second
            self.game = Game(self.level, next_seed(self.seed), second=second)
            self.rival.reply(self.game)
            if self.game.over:  # the opponent's only move was to take the last
                self.record(self.game, self.mode)
            self.keep_unfinished()
        self._take_in()

    def _take_in(self, last: int = 0) -> None:
        """What the moves teach: the map in fog, and otherwise a table, until an agent brings its own."""
        if self.fog:
            self.fog.see(self.game, last)
        elif not self.workers.all:
            self.own_table.follow(self.game)

    def face(self, name: str, opponent: Agent, second: bool) -> None:
        self._rivals.chosen = Rival(name, opponent)
        self.restart(second)

    def record(self, game: Game, mode: str) -> None:
        self._runs_at_finish = self.workers.started
        self.results.record(game, mode, game in self.helped)

    def _keep_for_lab(self, work: Training | Answer) -> None:
        enrolment = self.player.enrolment
        if (
            enrolment and enrolment.lab.id == self._lab_id and self.lab_level
        ):  # a run may outlast a change of lab
            self.player.coursework.store(lambda: add_work(self.player.scorebook, work))

    def seeded(self, options: Options | None = None) -> Options:
        """Each worker gets the next seed, unless it is given one."""
        seed = next_seed(self.seed, self.workers.started)
        return Options(seed=seed).changed(options.given() if options else {})

    def settings(self, options: Options | None = None, under: Options | None = None) -> Settings:
        return resolve(self.level, self.lock.over(self.seeded(options)), under)

    def current_settings(self) -> Settings:
        """The shown worker's, or else those that a new worker would get."""
        return self.workers.settings or self.settings()

    def train(self, options: Options | None = None, speed: float | None = None) -> Worker:
        if self.agent_hidden:
            raise ExplorerError("In this lab you play first", "Finish a game here, and then train.")
        return self.workers.train(self.seeded(options), self.lock, speed)

    def keep_unfinished(self) -> None:
        game = self.game
        if game.over or not game.moves:
            self.unfinished.keep(self.mode, None)
            return
        self._rivals.keep(game, self.player.writes)
        self.unfinished.keep(self.mode, SavedGame(game.seed, game.actions, game.second, game in self.helped))

    def close(self) -> None:
        for worker in self.workers.all:
            worker.stop()
        self.player.worker_cache.leave(self.level, self.workers.all)
        if self.game.moves and not self.game.over:
            self.keep_unfinished()

    def _heard_from_worker(self, snapshot: Snapshot) -> None:
        settings = snapshot.agent.settings
        if self.lab_level and snapshot.status == "done" and settings:
            score = self.solver.evaluate(snapshot.agent.policy).score
            self._keep_for_lab(dated(Training(self.level.fingerprint, settings, score)))
        self.changed()


def next_seed(seed: int, by: int = 1) -> int:
    return (seed + by) % (MAX_SEED + 1)
