"""Blind: be the agent, with no map, and only this state's row of the table."""

import random

from tui_explorer.errors import ExplorerError
from tui_explorer.missions.goal import SLACK
from tui_explorer.missions.mission import GridAttempt, Measure, Mission, Outcome, Spec, needs_certainty
from tui_explorer.progress import Progress
from tui_explorer.text import counted, number
from tui_explorer.training.run import Run
from tui_explorer.world.game import Game, Move

NAMES = "Amber Birch Coral Dune Ember Fern Glade Hazel Ivory Jade Kelp Lotus Maple Nettle Opal Pine"


class Blind(GridAttempt[Spec]):
    """Each attempt names the rooms and shuffles their doors anew, so that no map can be kept in the head."""

    MEASURE = Measure("episodes")
    FACTS = ("episodes", "moves", "par", "starred")

    def __init__(self, mission: Mission[Spec], seed: int) -> None:
        super().__init__(mission, seed)
        dice, states = random.Random(f"blind {seed}"), self.level.model.states
        self.names = dice.sample(NAMES.split(), states)
        self._doors = [dice.sample(range(4), 4) for _ in range(states)]
        self.run, self.game = Run(self.level, mission.settings()), Game(self.level, seed)
        self.scores: list[float] = []
        self.last: Move | None = None
        self._starred, self._par = 0, 0.0

    @classmethod
    def check(cls, mission: Mission[Spec]) -> None:
        needs_certainty(mission)
        if mission.level.model.states > len(NAMES.split()):
            raise ExplorerError(f"it has over {len(NAMES.split())} states", "Use a smaller map.", "level")

    def prepare(self, progress: Progress) -> None:
        self._par = self.solver(progress).par

    def row(self) -> list[tuple[float, int]]:
        """For each key, the value of its door here and how often that has been tried."""
        state = self.game.state
        return [
            (float(self.run.q[state, door]), int(self.run.visits[state, door])) for door in self._doors[state]
        ]

    def move(self, key: int) -> None:
        if self.outcome:
            return
        values = [value for value, _ in self.row()]
        self._starred += values[key] == max(values)
        self.last = self.game.move(self._doors[self.game.state][key])
        self.run.step(self.last.action)
        if not self.game.over:
            return
        self.scores.append(self.game.score)
        is_best = self.game.succeeded and self.game.score >= self._par - SLACK
        if is_best or len(self.scores) >= self.spec.stars[0]:
            self._finish(is_best)
        else:
            self.game = Game(self.level, self.seed)

    def _finish(self, is_best: bool) -> None:
        episodes, moves = len(self.scores), self.run.steps
        story = f"You walked the best route in episode {episodes}, after {counted(moves, 'move')} in all."
        if not is_best:
            best = number(max(self.scores))
            story = f"In {counted(episodes, 'episode')} your best was {best}, and {number(self._par)} is possible."
        facts: dict[str, float | str] = {
            "episodes": episodes,
            "moves": moves,
            "par": self._par,
            "starred": self._starred,
        }
        self.outcome = Outcome(episodes if is_best else None, story, facts)
