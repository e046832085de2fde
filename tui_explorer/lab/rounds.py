"""Class against the agent: one unseen map, the same dice for all, and a clock."""

import random
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tui_explorer import files
from tui_explorer.coaching.review import review_game
from tui_explorer.lab.classroom import Classroom
from tui_explorer.missions.contest import contest_map
from tui_explorer.missions.trials import greedy_game
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Progress
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.options import Options

COUNTDOWN_SECONDS = 5
PRACTICE = 20_000  # moves: enough to be a worthy rival, and few enough to be beaten now and then
AGENT = "agent"  # its login, which no student can have
AGENT_MOVE_SECONDS = 1.0


class Placing(Struct, frozen=True):
    login: str
    rank: int  # 0 for a game that was not finished
    skill: float
    score: float


class Round(Struct, frozen=True):
    source: str  # the level's
    seed: int
    starts: float
    ends: float
    agent_actions: list[int]
    placings: list[Placing] | None = None  # once it is over
    mistakes: list[tuple[int, int]] = []  # states, and how many students erred there; the most first

    def level(self) -> Level:
        return parse_level(self.source, "round")

    @property
    def is_on(self) -> bool:
        return self.placings is None and time.time() < self.ends

    def agent_game(self, level: Level) -> Game:
        """As far as it has got."""
        moves = max(int((time.time() - self.starts) / AGENT_MOVE_SECONDS), 0) if self.is_on else None
        return Game(level, self.seed, self.agent_actions[:moves])


def new_round(ground: str, seconds: float, progress: Progress) -> Round:
    dice = random.SystemRandom()
    level, seed = contest_map(ground, dice.randrange(10**4, 10**6)), dice.randrange(10**9)
    agent = Run(level, resolve(level, Options.of(steps=PRACTICE, seed=seed))).finish(progress).agent()
    starts = time.time() + COUNTDOWN_SECONDS
    return Round(level.source, seed, starts, starts + seconds, greedy_game(agent, seed).actions)


class Moves:
    """A file for each student, with a byte for each move. It survives a dropped line, and gives no second try."""

    def __init__(self, classroom: Classroom, round_: Round) -> None:
        self._folder, self._round = classroom.folder / "rounds" / f"{round_.starts:.3f}", round_
        self.level = round_.level()
        self._games: dict[str, Game] = {}

    def add(self, login: str, *actions: int) -> None:
        path = files.make_folder(self._folder, 0o700) / login
        with files.reporting("write", path), path.open("ab") as file:
            file.write(bytes(actions))

    def game_of(self, login: str) -> Game:
        actions = b""
        with suppress(OSError):
            actions = Path(self._folder, login).read_bytes()
        if login not in self._games or len(self._games[login].moves) != len(actions):
            self._games[login] = Game(self.level, self._round.seed, actions)
        return self._games[login]

    def games(self) -> dict[str, Game]:
        return {path.name: self.game_of(path.name) for path in sorted(self._folder.glob("*"))}

    def judged(self) -> tuple[list[Placing], list[tuple[int, int]]]:
        """Skill decides, so the dice do not. A game that was not finished has made too few mistakes to be ranked."""
        games, solver = self.games(), Solver(self.level)
        games[AGENT] = Game(self.level, self._round.seed, self._round.agent_actions)
        reviews = {login: review_game(game, solver) for login, game in games.items()}
        skills = {login: round(review.skill, 6) for login, review in reviews.items() if review.finished}
        ranks = {
            login: 1 + sum(other > skill for other in skills.values()) for login, skill in skills.items()
        }
        placings = [
            Placing(login, ranks.get(login, 0), each.skill, each.score) for login, each in reviews.items()
        ]
        placings.sort(key=lambda each: (not each.rank, each.rank, each.login == AGENT))
        errors = Counter(state for login in games if login != AGENT for state in reviews[login].faulty_states)
        return placings, errors.most_common()
