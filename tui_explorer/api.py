"""What the command line does, as functions. LEVEL is a Level, an id or a path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tui_explorer import forms
from tui_explorer.coaching import appraisal
from tui_explorer.coaching.advice import Advice, advise
from tui_explorer.coaching.review import Review, review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.experiments.reports import sweep_summary
from tui_explorer.experiments.runners import all_cores, on_threads
from tui_explorer.experiments.sweep import DEFAULT_SEEDS, Sweep
from tui_explorer.planning import exercises
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Progress, ignore
from tui_explorer.storage import agents
from tui_explorer.storage.catalogue import load_level
from tui_explorer.storage.policies import read_policy
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Curve, Run
from tui_explorer.training.settings import resolve
from tui_explorer.training.table_fit import DOUBTFUL, other_order
from tui_explorer.world import level_file
from tui_explorer.world.game import Game, read_moves
from tui_explorer.world.level import Level
from tui_explorer.world.options import Changes, Options

LevelLike = Level | str | Path
MOST_KEPT = 2_000_000  # entries, over the rounds of policy iteration


@dataclass(frozen=True)
class Solved:
    par: float
    gamma: float
    agent: Agent
    # Of policy iteration: each round's values and next policy, unless too large to keep, and the moves changed.
    rounds: Sequence[tuple[Agent | None, int]] = ()


class Question(Struct):
    sweeps: Annotated[int, Meta(ge=0, le=10**6)] | None
    method: Literal["value-iteration", "policy-iteration"]


@dataclass(frozen=True)
class Scored:
    agent: Agent
    par: float
    expected_score: float
    success_rate: float


@dataclass(frozen=True)
class Evaluated(Scored):
    gamma: float  # at which the values are compared with the optimal ones
    gamma_source: str  # given, training, values or default
    largest_error: float | None  # None if there are no optimal values at this gamma
    mean_error: float | None
    impossible_values: int
    notes: list[str]


@dataclass(frozen=True)
class Trained(Scored):
    seconds: float
    training_score: float | None
    curve: Curve
    command: str
    _advise: Callable[[], Advice | None] = field(repr=False, compare=False)

    @cached_property
    def _advice(self) -> Advice | None:
        return self._advise()  # it may train again, so it waits until it is asked for

    @property
    def diagnosis(self) -> str | None:
        return self._advice.sentence if self._advice else None

    @property
    def advice(self) -> Changes | None:
        """The options to change, where None means back to the default."""
        return self._advice.changes if self._advice else None


def as_level(level: LevelLike) -> Level:
    return level if isinstance(level, Level) else load_level(level)


def _named(options: dict[str, Any]) -> dict[str, Any]:
    """Python keeps the word lambda for itself, so here it may be lambda_."""
    return {name.removesuffix("_"): value for name, value in options.items()}


def what_if(
    level: LevelLike, slip: float | str | None = None, step_reward: float | str | None = None
) -> Level:
    """The level with these rules in place of its own."""
    return level_file.what_if(as_level(level), slip, step_reward)


def solve(
    level: LevelLike,
    gamma: float | str | None = None,
    progress: Progress = ignore,
    *,
    sweeps: int | str | None = None,
    policy: str | Path | None = None,
    method: str | None = None,
    actions: str | None = None,
) -> Solved:
    """Par, and the optimal table for `gamma`, which defaults to the learner's. The rest are as `solve`'s flags."""
    solver = Solver(level := as_level(level), progress)
    discount = resolve(level, Options.of(gamma=gamma)).gamma
    asked = forms.convert({"sweeps": sweeps, "method": method or "value-iteration"}, Question)
    odds = read_policy(policy, level, actions) if policy else None
    if asked.method == "policy-iteration":
        if asked.sweeps is not None:
            raise ExplorerError("policy iteration has rounds, and shows them all", "Leave out --sweeps.")
        rounds = list[tuple[Agent | None, int]]()
        first = exercises.random_odds(level.model) if odds is None else odds
        for agent, changed in exercises.policy_iteration(solver, discount, first):
            rounds.append((agent if len(rounds) * agent.q.size < MOST_KEPT else None, changed))
        return Solved(solver.par, discount, agent, rounds)
    if asked.sweeps is not None:
        agent = exercises.after_sweeps(solver, discount, asked.sweeps, odds)
    else:
        agent = (
            solver.optimal_agent(discount) if odds is None else exercises.evaluated(solver, discount, odds)
        )
    if odds is not None and (odds.max(axis=1)[level.model.playable] == 1).all():
        agent = replace(agent, chosen=odds.argmax(axis=1), follows_policy=True)
    return Solved(solver.par, discount, agent)


def train(level: LevelLike, progress: Progress = ignore, **options: Any) -> Trained:
    """Train one agent. The options are those of a level's [training] table."""
    solver = Solver(level := as_level(level), progress)
    asked = Options.of(**_named(options))
    settings = resolve(level, asked)
    solver.check_converges(settings.gamma)
    run = Run(level, settings).finish(progress)
    agent = run.agent()
    result = solver.evaluate(agent.policy)
    return Trained(
        agent,
        solver.par,
        result.score,
        result.success,
        run.seconds,
        run.training_score,
        run.curve(),
        settings.command(level.id) + level.flags,
        partial(advise, run, solver, asked),
    )


def sweep(
    level: LevelLike,
    seeds: int = DEFAULT_SEEDS,
    jobs: int | None = None,
    progress: Progress = ignore,
    until_par: bool = False,
    **options: Any,
) -> list[dict[str, object]]:
    """Train every combination of the listed options, and summarise each as `sweep --json` does."""
    planned, threads = Sweep(as_level(level), _named(options), seeds, until_par), max(jobs or all_cores(), 1)
    planned.check_memory(threads)
    with on_threads(threads) as runner:
        planned.run(runner, progress)
    return sweep_summary(planned)


def load_agent(path: str | Path, level: LevelLike, actions: str | Sequence[str] | None = None) -> Agent:
    """A saved agent, or another program's Q-table. `actions` is the order of a table's unnamed columns."""
    return agents.load_agent(path, as_level(level), actions)


def evaluate(agent: Agent, progress: Progress = ignore, gamma: float | str | None = None) -> Evaluated:
    """The exact expected score of an agent's greedy policy, and how far its values are from optimal."""
    level, solver = agent.level, Solver(agent.level, progress)
    discount, source = resolve(level, Options.of(gamma=gamma)).gamma, "default" if gamma is None else "given"
    if gamma is None and agent.gamma is not None:
        discount, source = agent.gamma, "training" if agent.settings else "values"
    result, notes = solver.evaluate(agent.policy), [appraisal.impossible_remark(agent, discount)]
    if agent.visits is None and other_order(level.model, agent.q, DOUBTFUL):
        notes.append(
            "The values fit the rules better in another order of columns. Check it, and see --actions."
        )
    largest = mean = None
    try:
        errors = appraisal.value_errors(agent, solver.optimal_agent(discount))
        largest, mean = float(errors.max()), float(errors.mean())
    except ExplorerError as error:  # the policy still has a score
        notes.append(f"There are no optimal values to compare with: {error.problem}.")
    return Evaluated(
        agent,
        solver.par,
        result.score,
        result.success,
        gamma=discount,
        gamma_source=source,
        largest_error=largest,
        mean_error=mean,
        impossible_values=int(appraisal.impossible_values(agent, discount).sum()),
        notes=list(filter(None, notes)),
    )


def review(
    level: LevelLike, moves: str | Sequence[str], seed: int | str = 0, progress: Progress = ignore
) -> Review:
    """Replay moves such as "URRD" with a seed's dice. Moves after the end of the game are left out."""
    level = as_level(level)
    game = Game(level, Options.of(seed=seed).seed or 0, read_moves(level, moves))
    return review_game(game, Solver(level, progress))
