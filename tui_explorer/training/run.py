"""One agent's training, which can be advanced by any number of steps at a time."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tui_explorer.algorithms import EXPLORATIONS
from tui_explorer.algorithms.learner import NO_ACTION, TIED, Learner
from tui_explorer.progress import Progress, ignore
from tui_explorer.training.agent import Agent
from tui_explorer.training.loop import Loop, compiled_loop, plain_loop
from tui_explorer.training.policy import greedy_policy
from tui_explorer.training.records import CLOCK, CURVE_ENDS, POINT, UPDATE, Course, Schedule, Stretch
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Move
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Floats, Ints, Model
from tui_explorer.world.options import SCHEDULES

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
    table: int  # counted from 1, where the algorithm has several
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
        self._course, self._learner = _course(model, settings), _blank_learner(model, settings)
        self._clock = self._learner.clock[0]
        self._clock["epsilon"], self._clock["alpha"] = settings.epsilon, settings.alpha
        self._clock["state"] = model.practice_starts[self._learner.dice[0] % len(model.practice_starts)]
        self._forced = False
        self.q, self.visits, self.memory = self._learner.q, self._learner.visits, self._learner.memory
        updates = 1 + settings.method.replays(settings)
        self.slice = UPDATES_PER_SLICE // (updates * max(1, len(model.actions) // 4))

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
        return float(self._learner.last[0]["alpha"]) if self.steps else self.settings.alpha

    @property
    def state(self) -> int:
        return int(self._clock["state"])

    @property
    def progress(self) -> float:
        return max(self.steps / self._course.step_budget, self.episodes / self._course.episode_budget)

    @property
    def done(self) -> bool:
        return self.progress >= 1

    @property
    def successes(self) -> int:
        return int(self._course.curve["successes"].sum())

    @property
    def training_score(self) -> float | None:
        """The mean score of the finished episodes, exploration included."""
        return float(self._course.curve["score"].sum()) / self.episodes if self.episodes else None

    def set_values(self, where: Any, values: ArrayLike) -> None:
        """`q[where] = values`. The table itself is read-only, because the loop keeps a note of its best moves."""
        self._learner.writable_q[where] = values
        self._learner.best[:] = TIED

    def alphas(self) -> Floats:
        """The alpha that each move's next update would use."""
        return np.asarray(self._clock["alpha"] / (1 + self._learner.alpha_fade * self.visits))

    def advance(self, steps: int = FOREVER, until_episode: int = FOREVER) -> None:
        """Take up to `steps` more steps. Where a run is stopped changes nothing that it learns."""
        until_step = min(self.steps + steps, self.settings.steps or FOREVER)
        self._train(until_step, min(until_episode, self.settings.episodes or FOREVER), NO_ACTION)

    def step(self, action: int = NO_ACTION) -> None:
        """Take one step, even past the end of the run: the agent's own, or the given action."""
        self._train(self.steps + 1, FOREVER, action, plain_loop)  # so that a key never waits for the compiler

    def learn_from(self, move: Move) -> None:
        """Take a step that a game has already made, with the outcome that it had there."""
        if move.state != self.state:
            self.restart_at(move.state)
        self._train(self.steps + 1, FOREVER, move.action, plain_loop, move.outcome)

    def skip(self, episodes: int) -> None:
        """Run some episodes, or one slice of them, even past the end of the run."""
        self._train(self.steps + self.slice, self.episodes + episodes, NO_ACTION)

    def _train(
        self,
        until_step: int,
        until_episode: int,
        action: int,
        loop_of: Callable[..., Loop] = compiled_loop,
        outcome: int | None = None,
    ) -> None:
        exploration = EXPLORATIONS[self.settings.get("exploration", "epsilon-greedy")]
        loop = loop_of(self.settings.method, exploration)
        world, course = self.model.outcomes, self._course
        if outcome is not None:  # a world in which nothing else can happen
            world = world._replace(first=np.broadcast_to(np.uint32(outcome), world.first.shape))
            course = course._replace(width=0)
        parts = (world, self._learner, course)
        with np.errstate(over="ignore"):  # the dice overflow on purpose, which plain Python would warn of
            if not getattr(loop, "overloads", True):
                loop(*parts, Stretch(0, 0, action))  # compiles, off the clock
            started = time.perf_counter()
            loop(*parts, Stretch(until_step, until_episode, action))
            self.seconds += time.perf_counter() - started
        self._forced = action != NO_ACTION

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
        counts, sums = np.diff(episodes, prepend=0), self._course.curve[:points]
        return Curve(episodes, sums["score"] / counts, sums["successes"] / counts, sums["steps"] / counts)

    def last_update(self) -> Update | None:
        if not self.steps:
            return None
        last, outcomes = self._learner.last[0], self.model.outcomes
        entry = last["outcome"]
        return Update(
            taken=int(outcomes.taken[entry]),
            reward=float(outcomes.reward[entry]),
            next_state=int(outcomes.next_state[entry]),
            ended=bool(outcomes.ending[entry] != GOES_ON),
            explored=None if self._forced else bool(last["explored"]),
            gamma=self._learner.gamma,
            **{name: last[name].item() for name in ("state", "action", "next_action", "table")},
            **{name: last[name].item() for name in ("old", "alpha", "future", "new")},
        )


def _course(model: Model, settings: Settings) -> Course:
    alpha, epsilon = (
        Schedule(settings[rate], settings[f"{rate}_end"], SCHEDULES.index(settings[f"{rate}_schedule"]))
        for rate in ("alpha", "epsilon")
    )
    return Course(
        alpha,
        epsilon,
        step_budget=float(settings.steps or math.inf),
        episode_budget=float(settings.episodes or math.inf),
        starts=model.practice_starts,
        max_moves=model.max_moves,
        width=0 if model.two_player else model.width,
        two_player=model.two_player,
        curve=np.zeros(len(CURVE_ENDS), POINT),
        curve_ends=CURVE_ENDS,
    )


def _blank_learner(model: Model, settings: Settings) -> Learner:
    q = model.blank_table(settings.initial_q)
    read_only = q.view()
    read_only.flags.writeable = False
    return Learner(
        q=read_only,
        actions=len(model.actions),
        gamma=settings.gamma * model.turn_sign,
        memory=settings.method.memory(q, settings),
        visits=np.zeros(q.shape, np.int64),
        alpha_fade=1 / HALF_ALPHA_VISITS if settings.alpha_schedule == "visits" else 0.0,
        clock=np.zeros(1, CLOCK),
        last=np.zeros(1, UPDATE),
        dice=np.random.SeedSequence(settings.seed).generate_state(2, np.uint64).view(np.uint64),
        best=np.full(model.states, TIED, np.uint16),
        writable_q=q,
    )
