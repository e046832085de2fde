"""One agent's training, which can be advanced by any number of steps at a time."""

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from tui_explorer.algorithms.learner import NO_ACTION, TIED, Learner, Transition
from tui_explorer.algorithms.registry import Spot
from tui_explorer.errors import ExplorerError
from tui_explorer.progress import Progress, ignore
from tui_explorer.training.agent import Agent
from tui_explorer.training.loop import Loop, Shape, loop_kernel, plain_loop
from tui_explorer.training.policy import greedy_policy
from tui_explorer.training.records import CLOCK, CURVE_ENDS, POINT, UPDATE, Course, Schedule, Stretch
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Move
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Floats, Ints, Model, Outcomes
from tui_explorer.world.options import SCHEDULES

LEARNER_VERSION = 1  # hand-ins name it: it must rise if any settings and seed ever give another table
FOREVER = 2**62
UPDATES_PER_SLICE = 1_000_000  # about 10 ms: a run answers a stop within this
UPDATES_PER_PLAIN_SLICE, PLAIN_UPDATE_SECONDS = 1000, 11e-6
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
    changed: tuple[int, int] | None  # a state and action: this move's, unless the algorithm waits
    returned: float | None  # the target of such an algorithm

    @property
    def target(self) -> float:
        return self.reward + self.gamma * self.future if self.returned is None else self.returned


class Curve(NamedTuple):
    """Means over the training episodes since the point before."""

    episodes: Ints
    score: Floats
    success: Floats
    steps: Floats


class Author(Protocol):
    """A student's file, which brings a loop of its own: see homework/learner_file.py."""

    flags: dict[str, object]  # that name it on the command line
    step_cost: int  # in our own updates
    faults: Sequence[ExplorerError]  # slow at first, as it runs the checker

    def loop(self, settings: Settings, shape: Shape) -> Any:
        """A Loop that returns its own seconds, and has a `slice` and a `by_hand`."""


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
        self.updates_per_step = (1 + settings.method.replays(settings)) * max(1, len(model.actions) // 4)
        self._parts = settings.method, settings.explorer
        is_simple = not (
            settings.method.picture or settings.explorer.setting
        )  # others gain little from tuning
        self._kernel = loop_kernel(*self._parts, Shape.of(model) if is_simple else Shape())
        self.author: Author | None = settings.method.author
        self._own_loop = self.author and self.author.loop(settings, Shape.of(model))
        self.updates_per_step *= self.author.step_cost if self.author else 1

    @property
    def slice(self) -> int:
        """The steps that take about 10 ms."""
        if self._own_loop:
            return int(self._own_loop.slice)
        updates = UPDATES_PER_SLICE if self._kernel.is_ready else UPDATES_PER_PLAIN_SLICE
        return max(updates // self.updates_per_step, 1)

    @property
    def steps(self) -> int:
        return int(self._clock["steps"])

    @property
    def episodes(self) -> int:
        return int(self._clock["episodes"])

    @property
    def epsilon(self) -> float:
        return 0.0 if self.settings.explorer.setting else float(self._clock["epsilon"])

    @property
    def alpha(self) -> float:
        """The rate of the latest update."""
        return float(self._learner.last[0]["alpha"]) or self.settings.alpha

    @property
    def exploring(self) -> float:
        """Epsilon, or what its exploration has in place of that."""
        return self._learner.daring if self.settings.explorer.setting else self.epsilon

    @property
    def updates(self) -> int:
        """How many times it has changed an entry, or worked it out afresh."""
        if count := self.settings.method.count_updates:
            return count(self.memory)
        return self.steps * (1 + self.settings.method.replays(self.settings))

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
        self._go_on(until_step, min(until_episode, self.settings.episodes or FOREVER))

    def step(self, action: int = NO_ACTION) -> None:
        """Take one step, even past the end of the run: the agent's own, or the given action."""
        self._step_in(self.model.outcomes, action)

    def learn_from(self, move: Move) -> None:
        """Take a step that a game has already made, with the outcome that it had there."""
        if move.state != self.state:
            self.restart_at(move.state)
        world = self.model.outcomes
        only = np.broadcast_to(np.uint32(move.outcome), world.first.shape)  # nothing else can happen
        self._step_in(world._replace(first=only), move.action)

    def take(self, state: int, action: int, outcome: int, next_action: int, is_last: bool) -> None:
        """Learn from a move in someone else's list, where even the next action is given."""
        agent, method, world = self._learner, self.settings.method, self.model.outcomes
        after, ends = int(world.next_state[outcome]), bool(world.ending[outcome] != GOES_ON)
        expected = (
            self.settings.explorer.expected_value(agent, after) if method.averages and not ends else 0.0
        )
        move = Transition(
            state, action, float(world.reward[outcome]), after, ends, next_action, expected, True
        )
        agent.last[["state", "action", "outcome", "next_action"]] = state, action, outcome, next_action
        with np.errstate(over="ignore"):
            method.learn(agent, move)
            agent.visits[state, action] += 1
            method.after_move(agent, move)
            if ends or is_last:
                method.after_episode(agent, move)
        self._clock["steps"] += 1

    def skip(self, episodes: int) -> None:
        """Run some episodes, or a moment's worth, even past the end of the run."""
        self._go_on(self.steps + self.slice * (1 if self._kernel.is_ready else 10), self.episodes + episodes)

    def compile(self, ahead: bool = False) -> None:
        """With `ahead` it returns at once, and the run can go on as plain Python meanwhile."""
        if self._own_loop:
            return
        compile_for = self._kernel.compile_ahead if ahead else self._kernel.compiled
        compile_for(self.model.outcomes, self._learner, self._course, Stretch(0, 0, NO_ACTION))

    def _step_in(self, world: Outcomes, action: int) -> None:
        """As plain Python, so that a key never waits for the compiler."""
        loop = self._own_loop.by_hand if self._own_loop else plain_loop(*self._parts, Shape())
        self._train(loop, world, Stretch(self.steps + 1, FOREVER, action))

    def _go_on(self, until_step: int, until_episode: int) -> None:
        world, kernel = self.model.outcomes, self._kernel
        while self._own_loop and self.steps < until_step and self.episodes < until_episode:
            self._train(
                self._own_loop,
                world,
                Stretch(min(self.steps + self.slice, until_step), until_episode, NO_ACTION),
            )
        while not kernel.is_ready and self.steps < until_step and self.episodes < until_episode:
            steps = min(self.slice, until_step - self.steps)
            if kernel.stays_plain(self._plain_seconds(steps, until_episode), self._plain_seconds()):
                self._train(kernel.plain, world, Stretch(self.steps + steps, until_episode, NO_ACTION))
            else:
                self.compile()
        if kernel.is_ready and not self._own_loop:
            self._train(kernel.compiled(), world, Stretch(until_step, until_episode, NO_ACTION))

    def _plain_seconds(self, steps: int = FOREVER, until_episode: int = FOREVER) -> float:
        """A guess at the time for these steps, or else for the rest of the run."""
        episodes = min(until_episode, self.settings.episodes or FOREVER) - self.episodes
        length = (self.steps + 2 * self.model.depth + 1) / (self.episodes + 1)
        steps = min(steps, (self.settings.steps or FOREVER) - self.steps)
        return max(min(steps, episodes * length), 1) * self.updates_per_step * PLAIN_UPDATE_SECONDS

    def _train(self, loop: Loop, world: Outcomes, stretch: Stretch) -> None:
        with np.errstate(over="ignore"):  # the dice overflow on purpose, which plain Python would warn of
            started = time.perf_counter()
            own_seconds = loop(world, self._learner, self._course, stretch)
            self.seconds += own_seconds or time.perf_counter() - started
        self._forced = stretch.forced_action != NO_ACTION

    def finish(self, progress: Progress = ignore) -> "Run":
        while not self.done:
            self.advance(self.slice)
            progress(self.progress)
        return self

    def restart_at(self, state: int) -> None:
        """Drop the episode under way, and begin another here."""
        self._clock["state"], self._clock["moves"], self._clock["score"] = state, 0, 0.0
        self.settings.method.drop_episode(self.memory)

    def spots(self) -> list[Spot]:
        picture = self.settings.method.picture
        return picture.spots(self.memory) if picture else []

    def weights(self) -> dict[int, float]:
        """What its exploration makes of each action that it could take next."""
        weigh, allowed = self.settings.explorer.weigh, np.flatnonzero(self.model.allowed[self.state]).tolist()
        return {action: weigh(self._learner, self.state, action) for action in allowed} if weigh else {}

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
        entry, waits = last["outcome"], self.settings.method.waits
        changed = last[["changed_state", "changed_action"] if waits else ["state", "action"]].tolist()
        return Update(
            changed=changed if changed[0] >= 0 else None,
            returned=float(last["target"]) if waits else None,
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
        two_player=model.two_player,
        curve=np.zeros(len(CURVE_ENDS), POINT),
        curve_ends=CURVE_ENDS,
    )


def _blank_learner(model: Model, settings: Settings) -> Learner:
    q = model.blank_table(settings.initial_q)
    read_only = q.view()
    read_only.flags.writeable = False
    sizes, daring = (
        {"max_moves": model.max_moves, "outcomes": len(model.outcomes.reward)},
        settings.explorer.setting,
    )
    return Learner(
        q=read_only,
        actions=len(model.actions),
        gamma=settings.gamma * model.turn_sign,
        memory=settings.method.memory(q, settings | sizes),
        visits=np.zeros(q.shape, np.int64),
        alpha_fade=1 / HALF_ALPHA_VISITS if settings.alpha_schedule == "visits" else 0.0,
        clock=np.zeros(1, CLOCK),
        last=np.zeros(1, UPDATE),
        dice=np.random.SeedSequence(settings.seed).generate_state(2, np.uint64).view(np.uint64),
        best=np.full(model.states, TIED, np.uint16),
        daring=float(settings[daring.name]) if daring else 0.0,
        writable_q=q,
    )
