"""Player and agent, move for move, with the same dice."""

from collections.abc import Callable, Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from tui_explorer.coaching.measured import Checkpoint, MeasuredRun, episodes_to_reach
from tui_explorer.coaching.review import Review
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.planning.solver import Solver
from tui_explorer.play.session import next_seed
from tui_explorer.progress import Progress
from tui_explorer.text import counted, number
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import FOREVER
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.options import Seed

STRENGTHS = {"10 episodes": 10, "100 episodes": 100, "1,000 episodes": 1000, "fully trained": 0, "perfect": 0}
GUEST = "the loaded agent"
CLOSE = 1e-9

BestOf = Annotated[int, Meta(ge=1, le=99)]


class Opponent(NamedTuple):
    name: str
    choose: Callable[[Game], int]
    agent: Agent
    checkpoints: tuple[Checkpoint, ...]  # of the run that it was taken from
    unfinished: MeasuredRun | None = None  # that run, until it has been taken to its end

    @classmethod
    def of(cls, name: str, agent: Agent, checkpoints: tuple[Checkpoint, ...] = ()) -> "Opponent":
        return cls(name, lambda game: int(agent.policy[game.state]), agent, checkpoints)


def train_opponent(solver: Solver, settings: Settings, strength: str, progress: Progress) -> Opponent:
    """It trains no longer than its strength needs. `with_whole_curve` does the rest."""
    run = MeasuredRun(solver, settings)
    if strength == "perfect":
        return perfect_opponent(solver)._replace(unfinished=run)
    episodes = STRENGTHS[strength] or FOREVER
    while not run.done and run.episodes < episodes:
        run.advance(run.slice, episodes)
        progress(max(run.progress, run.episodes / episodes))
    name = f"after {counted(episodes, 'episode')}" if run.episodes == episodes else "fully trained"
    return Opponent.of(name, run.agent(), tuple(run.checkpoints))._replace(
        unfinished=None if run.done else run
    )


def with_whole_curve(opponent: Opponent, progress: Progress) -> Opponent:
    """The run goes on to its end, to tell when it overtook the player. The opponent plays as before."""
    if (run := opponent.unfinished) is None:
        return opponent
    run.finish(progress)
    return opponent._replace(checkpoints=tuple(run.checkpoints), unfinished=None)


def perfect_opponent(solver: Solver) -> Opponent:
    player = PerfectPlayer(solver)
    return Opponent("perfect", player.choose, player.unhurried, ())


class SavedRace(Struct, kw_only=True):
    seed: Seed
    best_of: BestOf
    opponent: str
    settings: Settings
    second: bool = False  # in a two-player game: the agent opens
    games: list[list[int]] = []
    helped: bool = False  # in the last of those


def find_opponent(solver: Solver, plan: SavedRace, guest: Agent | None, progress: Progress) -> Opponent:
    if plan.opponent == GUEST and guest:
        return Opponent.of(GUEST, guest)
    return train_opponent(solver, plan.settings, plan.opponent, progress)


class Round(NamedTuple):
    mine: Game
    theirs: Game

    @property
    def lead(self) -> int:
        """1 if the player is ahead, -1 if the agent is, and 0 for a draw."""
        return (self.mine.score > self.theirs.score + CLOSE) - (self.theirs.score > self.mine.score + CLOSE)


class Race:
    def __init__(
        self, level: Level, seed: int, best_of: int, opponent: Opponent, copycat: Opponent | None = None
    ) -> None:
        self.level, self.seed, self.best_of, self.opponent = level, seed, best_of, opponent
        self.rounds: list[Round] = []
        self.copycat = copycat  # a third runner, who has no part in the tally
        self.copycat_games: list[Game] = []
        self.next_round()

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def finished_rounds(self) -> list[Round]:
        return [each for each in self.rounds if each.mine.over and each.theirs.over]

    @property
    def tally(self) -> tuple[int, int]:
        leads = [each.lead for each in self.finished_rounds]
        return leads.count(1), leads.count(-1)

    @property
    def over(self) -> bool:
        wins, losses = self.tally
        left = self.best_of - len(self.finished_rounds)
        return left == 0 or abs(wins - losses) > left

    def next_round(self) -> None:
        seed = next_seed(self.seed, len(self.rounds))
        self.rounds.append(Round(Game(self.level, seed), Game(self.level, seed)))
        if self.copycat:
            self.copycat_games.append(Game(self.level, seed))

    def move(self, action: int) -> None:
        mine = self.round.mine
        if not mine.over and self.level.model.allowed[mine.state, action]:
            mine.move(action)
            self.agent_moves()

    def _running(self) -> list[tuple[Opponent, Game]]:
        runners = [(self.opponent, self.round.theirs)]
        runners += [(self.copycat, self.copycat_games[-1])] if self.copycat else []
        return [(runner, game) for runner, game in runners if not game.over]

    @property
    def agents_are_done(self) -> bool:
        return not self._running()

    def agent_moves(self, count: int = 1) -> None:
        for runner, game in self._running():
            for _ in range(count):
                if game.over:
                    break
                game.move(runner.choose(game))

    def replay(self, games: list[list[int]]) -> None:
        for index, actions in enumerate(games):
            if index:
                self.next_round()
            for action in actions:
                self.move(action)
            if self.round.mine.over:
                self.agent_moves(self.level.model.max_moves)

    def bad_luck(self, reviews: Mapping[Game, Review]) -> str:
        """Says so if the race, or else its latest game, was lost though the player's moves were as good."""
        wins, losses = self.tally
        rounds, is_lost = (self.rounds, losses > wins) if self.over else ([self.round], self.round.lead < 0)
        if not is_lost or not all(game in reviews for each in rounds for game in each):
            return ""
        mine, theirs = (sum(reviews[game].mistakes for game in games) for games in zip(*rounds, strict=True))
        if mine > theirs + CLOSE:
            return ""
        return f"You lost to the dice: your mistakes cost {number(mine)}, and the agent's {number(theirs)}."

    def overtaking(self, skill: float) -> str:
        """When the agent's expected score passed the player's skill for good."""
        points = list(self.opponent.checkpoints)
        if len(points) < 2 or self.opponent.unfinished:
            return ""
        if (episodes := episodes_to_reach(points, skill + CLOSE)) is not None:
            return f"The learner overtook you after {counted(episodes, 'episode')}."
        if (episodes := episodes_to_reach(points, skill - CLOSE)) is not None:
            return f"The learner drew level with you after {counted(episodes, 'episode')}."
        return f"The learner had not overtaken you after {counted(points[-1].episodes, 'episode')}."
