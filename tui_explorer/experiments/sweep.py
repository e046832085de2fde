"""Many settings, each over many seeds. Any executor gives the same numbers."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from tui_explorer import forms
from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS
from tui_explorer.coaching.measured import MeasuredRun
from tui_explorer.compiler import compile_everything
from tui_explorer.errors import ExplorerError, located
from tui_explorer.planning.solver import Solver, lowest_par
from tui_explorer.progress import Progress, ignore
from tui_explorer.text import listed
from tui_explorer.training.records import CURVE_ENDS
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings, command_line, resolve
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.model import Floats, Ints
from tui_explorer.world.options import Options, own_settings

Seeds = Annotated[int, msgspec.Meta(ge=1, le=10**9)]

SCORES = ("expected_score", "training_score", "success_rate", "steps", "episodes", "updates")
DEFAULTS = Options(episodes=500)
DEFAULT_SEEDS = 30
MOST_BYTES = 2 * 10**9
BYTES_PER_RUN, BYTES_PER_SETTING, BYTES_PER_MOVE = 400, 60_000, 64  # a run's include its line of CSV
FEW_RUNS = 10  # with more, it is not worth starting as plain Python
UPDATES_PER_BATCH = 3_000_000
Z_95 = 1.96


class Runner(NamedTuple):
    executor: Executor
    width: int  # how many batches it works on at once
    heartbeat: Progress = ignore  # called inside the runs, so it must be picklable for other processes
    is_alive: Callable[[], bool] = lambda: True  # a lost cluster may leave its batches pending for ever


@dataclass(frozen=True, eq=False)
class Tally:
    """Some runs of one setting."""

    batches: tuple[tuple[range, Floats], ...]  # seeds, and a row of SCORES for each
    sums: Floats  # of the training scores, their squares and the successes, as far as the shortest run got

    def __add__(self, other: "Tally") -> "Tally":
        points = min(self.sums.shape[1], other.sums.shape[1])
        return Tally(self.batches + other.batches, self.sums[:, :points] + other.sums[:, :points])

    @property
    def count(self) -> int:
        return sum(len(seeds) for seeds, _ in self.batches)

    def column(self, name: str) -> Floats:
        return np.concatenate([rows[:, SCORES.index(name)] for _, rows in self.batches])

    def estimate(self, name: str) -> tuple[float, float]:
        """The mean over the seeds, and half the width of its 95% confidence interval."""
        values = self.column(name)
        spread = float(values.std(ddof=1)) if len(values) > 1 else math.nan
        return float(values.mean()), _margin(len(values)) * spread

    def curve(self, is_smoothed: bool = False) -> tuple[Ints, Floats, Floats]:
        """Episodes, the mean training score there, and half the width of its interval."""
        count, (total, squares) = self.count, self.sums[3:] if is_smoothed else self.sums[:2]
        variance = np.maximum(squares - total**2 / count, 0) / max(count - 1, 1)
        episodes = np.minimum(CURVE_ENDS[: len(total)], int(self.column("episodes").min()))
        return episodes, total / count, _margin(count) * np.sqrt(variance)


def _margin(count: int) -> float:
    """Student's t for 95%, over the square root of the count. Past the table, a series is within 1%."""
    freedom = max(count - 1, 1)
    series = Z_95 + 2.372 / freedom + 2.823 / freedom**2
    return {1: 12.706, 2: 4.303, 3: 3.182}.get(freedom, series) / math.sqrt(count)


@lru_cache(maxsize=1)
def _solver_of(source: str) -> Solver:
    return Solver(parse_level(source))


def run_batch(
    source: str,
    settings: Settings,
    seeds: range,
    heartbeat: Progress,
    until_par: bool = False,
    smooths: bool = False,
) -> Tally:
    """The job that executors are given."""
    solver, rows, sums = _solver_of(source), [], np.zeros((5 if smooths else 3, len(CURVE_ENDS)))
    for seed in seeds:
        seeded = settings.but(seed=seed)
        run = (
            _run_until_par(solver, seeded, heartbeat)
            if until_par
            else Run(solver.level, seeded).finish(heartbeat)
        )
        training, curve = run.training_score, run.curve()
        score, success, _ = solver.evaluate(run.policy())
        rows.append(
            (score, math.nan if training is None else training, success, run.steps, run.episodes, run.updates)
        )
        sums = sums[:, : len(curve.score)]
        lines = [curve.score, curve.score**2, curve.success]
        lines += [smooth := running_mean(curve.score), smooth**2] if smooths else []
        sums += np.array(lines)[:, : sums.shape[1]]
    return Tally(((seeds, np.array(rows)),), sums.copy())


def running_mean(points: Floats) -> Floats:
    """Of those within a fortieth of the curve."""
    places, totals = np.arange(len(points)), np.concatenate([[0], np.cumsum(points)])
    first, last = (places - len(points) // 40).clip(0), (places + len(points) // 40 + 1).clip(max=len(points))
    return np.asarray((totals[last] - totals[first]) / (last - first))


def _run_until_par(solver: Solver, settings: Settings, heartbeat: Progress) -> Run:
    run, par = (
        MeasuredRun(solver, settings),
        1.0 if solver.model.two_player else lowest_par(solver.model, solver.par),
    )
    while not (run.done or (run.checkpoints and run.checkpoints[-1].score >= par)):
        run.advance(run.slice)
        heartbeat(run.progress)
    return run


def listable() -> tuple[str, ...]:
    """The settings that may be lists, with the one that varies fastest last."""
    return ("algorithm", "exploration", *own_settings(), "initial_q", "gamma", "epsilon", "alpha")


def read_list(name: str, given: object) -> list[object]:
    """From "0.1, 0.5", a list, or one value."""
    items = given.split(",") if isinstance(given, str) else given if isinstance(given, Sequence) else [given]
    values = []
    for count, item in enumerate(items, 1):
        try:
            values.append(getattr(Options.of(**{name: item}), name))
        except ExplorerError as error:
            raise ExplorerError(error.problem, error.cure, f"{name}, item {count}") from None
    if not values:
        raise ExplorerError("the list is empty", "Give a value, or leave it out.", name)
    return list(dict.fromkeys(values))


class Sweep:
    def __init__(
        self,
        level: Level,
        given: Mapping[str, object],
        seeds: object = DEFAULT_SEEDS,
        until_par: bool = False,
    ) -> None:
        self.until_par = until_par
        self.smooths = False  # set it before the run, for a figure: each run's curve is smoothed on its own
        self.level, self.seeds = level, forms.convert(seeds, Seeds, "seeds")
        self.lists = {
            name: read_list(name, given[name]) for name in listable() if given.get(name) is not None
        }
        self._fixed = Options.of(
            **{name: value for name, value in given.items() if name not in listable()}
        ).given()
        self.check_memory(width=1)
        combinations = (
            dict(zip(self.lists, each, strict=True)) for each in itertools.product(*self.lists.values())
        )
        self.settings = [resolve(level, Options.of(**self._fixed, **each), DEFAULTS) for each in combinations]
        for name, setting in own_settings().items():
            if name in self.varied and all(name not in each.own_names for each in self.settings):
                users = [each.name for each in ALGORITHMS.values() if setting in each.settings]
                kind = "algorithms" if users else "explorations"
                users += [each.name for each in EXPLORATIONS.values() if setting == each.setting]
                raise ExplorerError(f"it is only for {listed(users)}", f"Add that to the {kind}.", name)
        with located("the last seed"):
            Options.of(seed=self.settings[0].seed + self.seeds - 1)
        self.tallies: list[Tally | None] = [None] * len(self.settings)
        self.finished = 0  # runs

    @property
    def runs(self) -> int:
        return math.prod(map(len, self.lists.values())) * self.seeds

    @property
    def varied(self) -> list[str]:
        return [name for name, values in self.lists.items() if len(values) > 1]

    @cached_property
    def unusual(self) -> list[str]:
        """The settings that a reader would take for granted, but that differ in some run."""
        usual = {"alpha_schedule": "constant", "epsilon_schedule": "constant", "initial_q": 0}
        return [name for name in usual if any(getattr(each, name) != usual[name] for each in self.settings)]

    @property
    def command(self) -> str:
        return self.command_for(self.level.id) + self.level.flags

    def command_for(self, level: str) -> str:
        lists = {name: ",".join(map(str, values)) for name, values in self.lists.items()}
        length = {name: value for name in ("steps", "episodes") if (value := getattr(self.settings[0], name))}
        return command_line(
            "sweep",
            level,
            {**lists, **self._fixed, **length, "seeds": self.seeds, "until_par": self.until_par or ""},
        )

    def check_memory(self, width: int, most_bytes: int = MOST_BYTES) -> None:
        tables = min(width, self.runs) * self.level.model.allowed.size * BYTES_PER_MOVE
        needed = self.runs * BYTES_PER_RUN + self.runs // self.seeds * BYTES_PER_SETTING + tables
        if needed > most_bytes:
            size, limit = (f"{count / 1e6:,.0f} MB" for count in (needed, most_bytes))
            problem = f"{self.runs:,} runs need {size} of memory, and the limit is {limit}"
            raise ExplorerError(problem, "Use fewer seeds, values or jobs.")

    def warm_up(self) -> None:
        """Load the compiled code and the level once, before any process is forked."""
        compile_everything()
        run_batch(self.level.source, self.settings[0].but(steps=1, episodes=None), range(1), ignore)

    def _batches(self) -> Iterator[tuple[int, range]]:
        """A few seeds of every setting in turn, so that a stopped sweep has something of each."""
        first = self.settings[0]
        steps = first.steps or (first.episodes or 1) * min(
            self.level.model.max_moves, 4 * self.level.model.depth + 1
        )
        replays = max(
            each.method.author.step_cost if each.method.author else each.method.replays(each)
            for each in self.settings
        )
        size = min(max(UPDATES_PER_BATCH // (steps * (1 + replays)), 1), 100)
        every = range(first.seed, first.seed + self.seeds)
        for start in range(0, self.seeds, size):
            for place in range(len(self.settings)):
                yield place, every[start : start + size]

    def run(self, runner: Runner, progress: Progress = ignore) -> None:
        """However it ends, `tallies` holds what has finished. `progress` may raise to stop it."""
        solver = Solver(self.level)
        for gamma in {each.gamma for each in self.settings}:
            solver.check_converges(gamma)
        if self.runs > FEW_RUNS:
            compile_everything()
        batches, underway = self._batches(), dict[Future[Tally], int]()
        try:
            while runner.is_alive():
                for place, seeds in itertools.islice(batches, 8 * runner.width - len(underway)):
                    job = partial(
                        run_batch,
                        self.level.source,
                        self.settings[place],
                        seeds,
                        runner.heartbeat,
                        self.until_par,
                        self.smooths,
                    )
                    underway[runner.executor.submit(job)] = place
                if not underway:
                    return
                # Adding in the order of submission keeps the sums the same to the last bit.
                oldest = next(iter(underway))
                if wait([oldest], 0.1).done:
                    self._add(underway.pop(oldest), oldest.result())
                progress(self.finished / self.runs)
            raise CancelledError
        finally:
            for future, place in underway.items():
                if not future.cancel() and future.done() and future.exception() is None:
                    self._add(place, future.result())

    def _add(self, place: int, tally: Tally) -> None:
        before = self.tallies[place]
        self.tallies[place] = before + tally if before else tally
        self.finished += tally.count
