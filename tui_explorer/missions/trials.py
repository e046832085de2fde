"""Training for a mission: once to be watched, and over many seeds to be judged, so that luck earns nothing."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import UNSET, Struct, UnsetType

from tui_explorer.coaching.measured import Checkpoint, MeasuredRun, episodes_to_reach
from tui_explorer.errors import ExplorerError
from tui_explorer.missions.goal import SLACK
from tui_explorer.planning.solver import Solver, lowest_par
from tui_explorer.text import number
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Curve, Run
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import Chance, Reward

SEEDS, ENOUGH = 20, 18
MOST_STEPS = 2_000_000  # in one run: a preview must keep up with a dial
FRAMES, MOMENTS = 12, 100


class Aim(Struct, frozen=True):
    """What a run must reach. With none of these, its greedy policy must reach par."""

    score: Reward | None = None
    training_score: Reward | None = None
    # The share of its training games that reach the goal. Unset, it leaves a mission's fingerprint as it was.
    training_success: Chance | UnsetType = UNSET


class Trial(NamedTuple):
    agent: Agent
    score: float  # of its greedy policy, on the true level
    training_score: float
    curve: Curve
    checkpoints: tuple[Checkpoint, ...] = ()

    @property
    def training_success(self) -> float:
        games = np.diff(self.curve.episodes, prepend=0)
        return float(games @ self.curve.success) / max(self.agent.episodes, 1)


class Verdict(NamedTuple):
    """Of one setting, over all the seeds."""

    passes: tuple[bool, ...]
    score: float
    training_score: float
    episodes: int  # until it reached its aim for good; a run that never did counts in full
    training_success: float
    typical: int  # the seed of the middle robot

    @property
    def passed(self) -> int:
        return sum(self.passes)

    @property
    def is_enough(self) -> bool:
        return self.passed >= ENOUGH

    @property
    def story(self) -> str:
        return f"{self.passed} of {SEEDS} robots passed, and they average {number(self.score, 2)}."


_verdicts: WeakKeyDictionary[Level, dict[object, Verdict]] = WeakKeyDictionary()


def check_length(settings: Settings, level: Level) -> None:
    if (settings.steps or (settings.episodes or 0) * level.model.max_moves) > MOST_STEPS:
        cure = "Give fewer steps or episodes, or lower max_moves."
        raise ExplorerError(f"a run could take over {MOST_STEPS:,} steps", cure, "training")


def run_trial(
    solver: Solver, settings: Settings, level: Level | None = None, measured: bool = False
) -> Trial:
    """It learns on `level`, if that is given, and is scored on the solver's."""
    run = MeasuredRun(solver, settings) if measured else Run(level or solver.level, settings)
    agent, points = run.finish(solver.progress).agent(), getattr(run, "checkpoints", ())
    return Trial(
        agent, solver.evaluate(agent.policy).score, run.training_score or 0.0, run.curve(), tuple(points)
    )


def judge(
    solver: Solver, settings: Settings, aim: Aim, level: Level | None = None, timed: bool = False
) -> Verdict:
    """The seeds are fixed, so a verdict on the solver's own level is kept for whoever asks next."""
    kept = {} if level else _verdicts.setdefault(solver.level, {})
    if (question := (settings, aim, timed)) not in kept:
        kept[question] = _judge(solver, settings, aim, level, timed)
    return kept[question]


def _judge(solver: Solver, settings: Settings, aim: Aim, level: Level | None, timed: bool) -> Verdict:
    trials = [run_trial(solver, settings.but(seed=seed), level, timed) for seed in range(SEEDS)]
    least = lowest_par(solver.model, solver.par) if aim.score is None else aim.score - SLACK
    if aim.training_success is not UNSET:
        passes = [trial.training_success >= aim.training_success for trial in trials]
    elif aim.training_score is None:
        passes = [trial.score >= least for trial in trials]
    else:
        passes = [trial.training_score >= aim.training_score for trial in trials]
    episodes = [episodes_to_reach(list(each.checkpoints), least) or each.agent.episodes for each in trials]
    ranked = sorted(
        range(SEEDS), key=lambda seed: (passes[seed], trials[seed].score, -episodes[seed] * timed)
    )
    return Verdict(
        tuple(passes),
        fmean(trial.score for trial in trials),
        fmean(trial.training_score for trial in trials),
        round(fmean(episodes)),
        fmean(trial.training_success for trial in trials),
        ranked[(SEEDS - 1) // 2],
    )


def typical_trial(
    solver: Solver, settings: Settings, verdict: Verdict, level: Level | None = None, measured: bool = False
) -> Trial:
    return run_trial(solver, settings.but(seed=verdict.typical), level, measured)


def start_values(level: Level, settings: Settings, steps: int) -> list[float]:
    """What it took the start to be worth, at even moments of a run that took this many steps."""
    run, values = Run(level, settings), []
    for moment in range(1, MOMENTS + 1):
        run.advance(moment * steps // MOMENTS - run.steps)
        values.append(float(run.q[level.model.starts[0]].max()))
    return values


def film(level: Level, settings: Settings, steps: int) -> Sequence[Agent]:
    """The table at moments of a run that took this many steps, closer together at first, when most changes."""
    run, frames, first = Run(level, settings), [], min(10, steps)
    for frame in range(1, FRAMES + 1):
        run.advance(round(first * (steps / first) ** (frame / FRAMES)) - run.steps)
        frames.append(run.agent())
    return frames


def greedy_game(agent: Agent, seed: int = 0) -> Game:
    return Game(agent.level, seed).play_out(lambda game: int(agent.policy[game.state]))


def ending_of(game: Game) -> str:
    """The name of the tile where a game ended, or "" if it ran out of moves."""
    level = game.level
    if not isinstance(level, GridLevel):
        return level.state_label(game.state) if game.ending else ""
    if level.was_caught(game.moves[-1]):
        return "ghost"
    return level.tile(level.cell(game.state)).name if game.ending else ""
