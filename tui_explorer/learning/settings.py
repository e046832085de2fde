"""A run's complete settings, and the defaults that fill them in."""

import shlex
from collections.abc import Mapping
from functools import lru_cache

import msgspec
import numpy as np
from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.text import setting
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Model
from tui_explorer.world.options import Algorithm, AlphaSchedule, EpsilonSchedule, Options

MOST_DEFAULT_STEPS = 500_000_000


class Settings(Struct, frozen=True, kw_only=True):
    algorithm: Algorithm
    alpha: float
    alpha_schedule: AlphaSchedule
    alpha_end: float
    gamma: float
    epsilon: float
    epsilon_schedule: EpsilonSchedule
    epsilon_end: float
    initial_q: float
    planning_steps: int
    steps: int | None = None
    episodes: int | None = None
    seed: int

    def __post_init__(self) -> None:
        if not (self.steps or self.episodes):
            raise ValueError("a run needs a length")

    def options(self) -> Options:
        """The options that have a say in this run."""
        fields = msgspec.structs.asdict(self)
        for rate in ("alpha", "epsilon"):
            if fields[f"{rate}_schedule"] in ("constant", "visits"):
                del fields[f"{rate}_end"]
            if fields[f"{rate}_schedule"] == "constant":
                del fields[f"{rate}_schedule"]
        if self.algorithm != "dyna-q":
            del fields["planning_steps"]
        return Options(**fields)

    def obeys(self, demands: Options) -> bool:
        return all(getattr(self, name) == value for name, value in demands.given().items())

    def command(self, level: str) -> str:
        """The command line that gives the same table again."""
        return command_line("train", level, self.options().given())


def command_line(command: str, level: str, options: Mapping[str, object]) -> str:
    flags = [f"--{name.replace('_', '-')} {setting(value)}" for name, value in options.items()]
    return " ".join(["tui-explorer", command, shlex.quote(level), *flags])


def default_gamma(model: Model) -> float:
    """1 where dawdling costs. Elsewhere just under 1, so that sooner is better than later."""
    if model.best_repeatable_reward < 0 and not model.may_trap:
        return 1.0
    return 1 - float(f"{0.5 / model.max_moves:.1g}")


@lru_cache(maxsize=1)  # it reads every outcome, and a sweep asks once for each setting
def default_steps(model: Model) -> int:
    """A budget from the level's size and kind. It never depends on the solver's answers."""
    world, moves = model.outcomes, int(model.allowed.sum())
    steps = moves * (100 + 3 * model.depth)  # values travel one move with each try
    prizes, on_the_way = (
        np.unique(world.reward[world.ending != GOES_ON]),
        world.reward[world.ending == GOES_ON],
    )
    if not model.two_player and (len(prizes) != 1 or on_the_way.max(initial=-1) >= 0):
        # Untried moves no longer look best, so the far places are found only by a random walk.
        steps += min(20 * moves * model.depth**2, 40_000_000)
    if not model.deterministic:  # luck has to be averaged out
        steps = max(3 * steps, min(400_000 * moves, 100_000_000))
    return int(float(f"{min(max(steps, 5000), MOST_DEFAULT_STEPS):.2g}"))


def resolve(level: Level, options: Options, under: Options | None = None) -> Settings:
    """`options`, then the level's [training] table, then `under`, then defaults that suit the level."""
    model = level.model
    defaults = Options(
        algorithm="q-learning",
        alpha=1.0,
        alpha_schedule="constant" if model.deterministic else "visits",
        alpha_end=0.01,
        gamma=default_gamma(model),
        epsilon=1.0,
        epsilon_schedule="linear",
        epsilon_end=0.1,
        initial_q=0.0,
        planning_steps=10,
        steps=default_steps(model),
        seed=0,
    )
    defaults = under.over(defaults) if under else defaults
    settings = msgspec.convert(options.over(level.spec.training.over(defaults)).given(), Settings)
    if settings.algorithm == "dyna-q" and settings.steps == default_steps(model) != options.steps:
        steps = min(
            settings.steps, MOST_DEFAULT_STEPS // 2 // (1 + settings.planning_steps)
        )  # replays take time too
        settings = msgspec.structs.replace(settings, steps=steps)
    for rate in ("alpha", "epsilon"):
        if getattr(settings, f"{rate}_schedule") == "exponential" and not getattr(settings, f"{rate}_end"):
            raise ExplorerError("an exponential fall never reaches 0", "Give a value above 0.", f"{rate}_end")
    return settings
