"""Call it: say how a run will end, and then watch it."""

from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from tui_explorer.errors import ExplorerError, located
from tui_explorer.missions.mission import (
    LONGEST_BRIEF,
    MOST_STATES,
    GridAttempt,
    Measure,
    Mission,
    Outcome,
    Spec,
    needs_certainty,
)
from tui_explorer.missions.trials import check_length, ending_of, film, greedy_game, run_trial
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Progress
from tui_explorer.text import counted, number, plain
from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import best_actions
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level_file import level_from
from tui_explorer.world.model import Reward
from tui_explorer.world.options import Options

NEVER = "nowhere, ever"


class Round(Struct, frozen=True):
    text: str
    level: dict[str, Any] = {}  # keys that differ from the mission's level
    training: Options = Options()
    choices: list[Reward] = []  # numbers to pick from


class CallSpec(Spec, frozen=True, kw_only=True):
    ask: Literal["ending", "route", "value", "move"]
    rounds: list[Round]


class Reveal(NamedTuple):
    frames: list[Agent]
    game: Game  # the greedy one
    answer: str
    is_right: bool


def route_in_words(game: Game) -> str:
    return f"{counted(len(game.moves), 'move')} for {number(game.score)}"


def _level(mission: Mission[CallSpec], chosen: Round) -> GridLevel:
    level = level_from(msgspec.to_builtins(mission.grid.spec) | chosen.level, mission.id)
    assert isinstance(level, GridLevel)
    return level


def _settings(mission: Mission[CallSpec], chosen: Round, level: GridLevel, seed: int) -> Settings:
    return resolve(level, chosen.training.over(mission.spec.training).changed({"seed": seed}))


class Call(GridAttempt[CallSpec]):
    """No answer is written in the file: each is read from the run."""

    MEASURE = Measure("wrong calls")
    FACTS = ("right", "wrong", "rounds")

    def __init__(self, mission: Mission[CallSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.reveals: list[Reveal] = []
        self._open(0)

    @classmethod
    def check(cls, mission: Mission[CallSpec]) -> None:
        spec = mission.spec
        if not 1 <= len(spec.rounds) <= 9:
            raise ExplorerError(f"there are {len(spec.rounds)}", "Give 1 to 9 [[rounds]].", "rounds")
        if spec.ask == "route":
            needs_certainty(mission)
        for count, each in enumerate(spec.rounds, 1):
            with located(f"rounds, item {count}"):
                level = _level(mission, each)
                level.check_fits(MOST_STATES)
                check_length(_settings(mission, each, level, 0), level)
                if spec.ask == "value" and not 2 <= len(each.choices) <= 5:
                    raise ExplorerError("there is no real choice", "Give 2 to 5 numbers.", "choices")

    def _open(self, place: int) -> None:
        self.place, chosen = place, self.spec.rounds[place]
        self.level, self.text = _level(self.mission, chosen), plain(chosen.text, LONGEST_BRIEF)
        self.route = Game(self.level, self.seed)  # the one that the player draws
        endings = sorted(
            {self.level.tiles[symbol].name for symbol in self.level.symbols if self.level.tiles[symbol].ends}
        )
        if self.level.ghost_cells(self.route.start):
            endings.append("ghost")
        by_kind = {
            "value": [number(each) for each in chosen.choices],
            "ending": [*endings, NEVER],
            "move": list(self.level.model.actions),
            "route": [],
        }
        self.choices = by_kind[self.spec.ask]

    @property
    def reveal(self) -> Reveal | None:
        return self.reveals[self.place] if self.place < len(self.reveals) else None

    def draw(self, action: int) -> None:
        if not (self.route.over or self.reveal):
            self.route.move(action)

    def rub_out(self) -> None:
        if not self.reveal:
            self.route = Game(self.level, self.seed, self.route.actions[:-1])

    def call(self, choice: int, progress: Progress) -> None:
        """`choice` is a place in `choices`. A route is right if it scores what the agent's does, and ends there."""
        settings = _settings(self.mission, self.spec.rounds[self.place], self.level, self.seed)
        agent = run_trial(Solver(self.level, progress), settings).agent
        game = greedy_game(agent, self.seed)
        if self.spec.ask == "value":
            value, choices = float(agent.values[game.start]), self.spec.rounds[self.place].choices
            answer, is_right = (
                number(value),
                abs(choices[choice] - value) <= min(abs(each - value) for each in choices),
            )
        elif self.spec.ask == "move":
            answer = self.choices[game.moves[0].action]
            is_right = bool(best_actions(agent.q[game.start])[choice])
        elif self.spec.ask == "ending":
            answer = ending_of(game) or NEVER
            is_right = answer == self.choices[choice]
        else:
            answer = route_in_words(game)
            is_right = (game.state, game.score) == (self.route.state, self.route.score)
        self.reveals.append(Reveal(list(film(self.level, settings, agent.steps)), game, answer, is_right))

    def go_on(self) -> None:
        if self.place + 1 < len(self.spec.rounds):
            self._open(self.place + 1)
            return
        right, rounds = sum(each.is_right for each in self.reveals), len(self.reveals)
        facts: dict[str, float | str] = {"right": right, "wrong": rounds - right, "rounds": rounds}
        self.outcome = Outcome(rounds - right, f"You called {right} of {rounds} right.", facts)
