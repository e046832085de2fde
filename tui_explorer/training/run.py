"""One agent's training, which can be advanced by any number of steps at a time."""

import math
import time
from typing import NamedTuple

import numpy as np

from tui_explorer.progress import Progress, ignore
from tui_explorer.training import mind as layout
from tui_explorer.training.agent import Agent
from tui_explorer.training.mind import CURVE_ENDS, Mind, Order, Rules
from tui_explorer.training.policy import greedy_policy
from tui_explorer.training.settings import Settings
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Floats, Ints, Model
from tui_explorer.world.options import ALGORITHMS, SCHEDULES

FOREVER = 2**62
UPDATES_PER_SLICE = 1_000_000  # about 10 ms: a run answers a stop within this
HALF_ALPHA_VISITS = 20


class Update(NamedTuple):
    """The numbers in one use of the update rule."""

    state: int
    action: int
    taken: int
    reward: float
    next_state: int
    ended: bool
    explored: bool | None  # None when the move was the player's
    next_action: int
    twin: int
    old: float
    alpha: float
    gamma: float
    future: float
    new: float


class Curve(NamedTuple):
    """Means over the training episodes since the point before."""

    episodes: Ints
    score: Floats
    success: Floats
    steps: Floats


class Run:
    def __init__(self, level: Level, settings: Settings) -> None:
        self.level, self.settings = level, settings
        self.model = model = level.model
        self.seconds = 0.0
        self._rules = _rules(model, settings)
        self._mind = _blank_mind(model, settings)
        self._clock = self._mind.clock[0]
        self._clock["epsilon"], self._clock["alpha"] = settings.epsilon, settings.alpha
        self._clock["state"] = model.practice_starts[self._mind.dice[0] % len(model.practice_starts)]
        self._forced = False
        self.q, self.visits = self._mind.q, self._mind.visits
        planning = settings.planning_steps if settings.algorithm == "dyna-q" else 0
        self.slice = UPDATES_PER_SLICE // ((1 + planning) * max(1, len(model.actions) // 4))

    @property
    def steps(self) -> int:
        return int(self._clock["steps"])

    @property
    def episodes(self) -> int:
        return int(self._clock["episodes"])

    @property
    def epsilon(self) -> float:
        return float(self._clock["epsilon"])

    @property
    def alpha(self) -> float:
        """The rate of the latest update."""
        return float(self._mind.last[0]["alpha"]) if self.steps else self.settings.alpha

    @property
    def state(self) -> int:
        return int(self._clock["state"])

    @property
    def progress(self) -> float:
        return max(self.steps / self._rules.step_budget, self.episodes / self._rules.episode_budget)

    @property
    def done(self) -> bool:
        return self.progress >= 1

    @property
    def successes(self) -> int:
        return int(self._mind.curve["successes"].sum())

    @property
    def training_score(self) -> float | None:
        """The mean score of the finished episodes, exploration included."""
        return float(self._mind.curve["score"].sum()) / self.episodes if self.episodes else None

    def alphas(self) -> Floats:
        """The alpha that each move's next update would use."""
        return np.asarray(self._clock["alpha"] / (1 + self._rules.alpha_fade * self.visits))

    def advance(self, steps: int = FOREVER, until_episode: int = FOREVER) -> None:
        """Take up to `steps` more steps. Where a run is stopped changes nothing that it learns."""
        until_step = min(self.steps + steps, self.settings.steps or FOREVER)
        self._train(until_step, min(until_episode, self.settings.episodes or FOREVER), layout.NO_ACTION)

    def step(self, action: int = layout.NO_ACTION) -> None:
        """Take one step, even past the end of the run: the agent's own, or the given action."""
        self._train(self.steps + 1, FOREVER, action)

    def skip(self, episodes: int) -> None:
        """Run some episodes, or one slice of them, even past the end of the run."""
        self._train(self.steps + self.slice, self.episodes + episodes, layout.NO_ACTION)

    def _train(self, until_step: int, until_episode: int, action: int) -> None:
        from tui_explorer.training import loop  # Numba is slow to import, and the first frame must not wait

        parts = (self.model.outcomes, self._mind, self._rules)
        with np.errstate(over="ignore"):  # the dice overflow on purpose, which plain Python would warn of
            if not getattr(loop.train, "overloads", True):
                loop.train(*parts, Order(self.model.practice_starts, 0, 0, action))  # compiles, off the clock
            started = time.perf_counter()
            loop.train(*parts, Order(self.model.practice_starts, until_step, until_episode, action))
            self.seconds += time.perf_counter() - started
        self._forced = action != layout.NO_ACTION

    def finish(self, progress: Progress = ignore) -> "Run":
        while not self.done:
            self.advance(self.slice)
            progress(self.progress)
        return self

    def restart_at(self, state: int) -> None:
        """Drop the episode under way, and begin another here."""
        self._clock["state"], self._clock["moves"], self._clock["score"] = state, 0, 0.0

    def agent(self) -> Agent:
        """A copy of what has been learned so far."""
        return Agent(self.level, self.q.copy(), self.visits.copy(), self.settings, self.steps, self.episodes)

    def policy(self) -> Ints:
        return greedy_policy(self.q, self.settings.seed)

    def curve(self) -> Curve:
        points = int(np.searchsorted(CURVE_ENDS, self.episodes)) + 1 if self.episodes else 0
        episodes = np.minimum(CURVE_ENDS[:points], self.episodes)
        counts, sums = np.diff(episodes, prepend=0), self._mind.curve[:points]
        return Curve(episodes, sums["score"] / counts, sums["successes"] / counts, sums["steps"] / counts)

    def last_update(self) -> Update | None:
        if not self.steps:
            return None
        last, outcomes = self._mind.last[0], self.model.outcomes
        entry = last["outcome"]
        return Update(
            taken=int(outcomes.taken[entry]),
            reward=float(outcomes.reward[entry]),
            next_state=int(outcomes.next_state[entry]),
            ended=bool(outcomes.ending[entry] != GOES_ON),
            explored=None if self._forced else bool(last["explored"]),
            gamma=self._rules.gamma,
            **{name: last[name].item() for name in ("state", "action", "next_action", "twin")},
            **{name: last[name].item() for name in ("old", "alpha", "future", "new")},
        )


def _rules(model: Model, settings: Settings) -> Rules:
    return Rules(
        algorithm=ALGORITHMS.index(settings.algorithm),
        gamma=settings.gamma * model.turn_sign,
        alpha=settings.alpha,
        alpha_end=settings.alpha_end,
        alpha_schedule=SCHEDULES.index(settings.alpha_schedule),
        alpha_fade=1 / HALF_ALPHA_VISITS if settings.alpha_schedule == "visits" else 0.0,
        epsilon=settings.epsilon,
        epsilon_end=settings.epsilon_end,
        epsilon_schedule=SCHEDULES.index(settings.epsilon_schedule),
        planning_steps=settings.planning_steps,
        max_moves=model.max_moves,
        width=0 if model.two_player else model.width,
        two_player=model.two_player,
        step_budget=float(settings.steps or math.inf),
        episode_budget=float(settings.episodes or math.inf),
    )


def _blank_mind(model: Model, settings: Settings) -> Mind:
    q = model.blank_table(settings.initial_q)
    remembered = model.states if settings.algorithm == "dyna-q" else 0
    return Mind(
        q=q,
        visits=np.zeros(q.shape, np.int64),
        best=np.full(model.states, layout.TIED, np.uint16),
        twins=np.stack([q, q]) if settings.algorithm == "double-q" else np.empty((0, 0, 0)),
        memory=np.full((remembered, q.shape[1]), -1),
        known_states=np.zeros(remembered, np.int64),
        dice=np.random.SeedSequence(settings.seed).generate_state(2, np.uint64).view(np.uint64),
        clock=np.zeros(1, layout.CLOCK),
        last=np.zeros(1, layout.UPDATE),
        curve=np.zeros(len(CURVE_ENDS), layout.POINT),
        curve_ends=CURVE_ENDS,
    )
