"""A run whose greedy policy the solver scores as it goes. Nothing flows back to the learner."""

from typing import NamedTuple

from tui_explorer.planning.solver import Solver
from tui_explorer.training.run import FOREVER, Run
from tui_explorer.training.settings import Settings
from tui_explorer.world.model import Ints

# Every episode at first, then about 6% apart. 10, 100 and 1,000 are among them.
CHECKPOINTS = sorted({round(10 ** (step / 40)) for step in range(500)})
LARGE = 20_000  # states


class Checkpoint(NamedTuple):
    episodes: int
    score: float  # see Solver.measure
    success: float = 0.0

    @classmethod
    def of(cls, solver: Solver, policy: Ints, episodes: int) -> "Checkpoint":
        if solver.model.two_player:
            return cls(episodes, share := solver.measure(policy), share)
        return cls(episodes, *solver.evaluate(policy)[:2])


class MeasuredRun(Run):
    def __init__(self, solver: Solver, settings: Settings) -> None:
        super().__init__(solver.level, settings)
        self.solver = solver
        self.checkpoints: list[Checkpoint] = []
        self._due = iter(CHECKPOINTS)
        self._next = next(self._due)
        self._measured_at = 0

    def advance(self, steps: int = FOREVER, until_episode: int = FOREVER) -> None:
        """Stops early at a checkpoint, so the checkpoints too are the same at any pace."""
        super().advance(steps, min(until_episode, self._next))
        is_due = self.episodes == self._next
        if is_due:
            self._next = next(self._due)
            # On a large level, measuring must not take longer than learning.
            is_due = self.model.states < LARGE or self.steps - self._measured_at > 20 * self.model.states
        if is_due or self.done:
            self._measured_at = self.steps
            self.checkpoints.append(Checkpoint.of(self.solver, self.policy(), self.episodes))


def episodes_to_reach(checkpoints: list[Checkpoint], score: float) -> int | None:
    """The first checkpoint from which the agent stays at or above `score`."""
    reached = None
    for point in reversed(checkpoints):
        if point.score < score:
            break
        reached = point.episodes
    return reached
