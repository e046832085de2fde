"""A run's complete settings, and the defaults that fill them in."""

import shlex
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.text import setting
from tui_explorer.training.defaults import defaults_for
from tui_explorer.world.level import Level
from tui_explorer.world.options import Algorithm, AlphaSchedule, EpsilonSchedule, Options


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


def resolve(level: Level, options: Options, under: Options | None = None) -> Settings:
    """`options`, then the level's [training] table, then `under`, then defaults that suit the level."""
    chosen = options.over(level.spec.training.over((under or Options()).over(Options())))
    settings = msgspec.convert(chosen.over(defaults_for(level.model, chosen)).given(), Settings)
    for rate in ("alpha", "epsilon"):
        if getattr(settings, f"{rate}_schedule") == "exponential" and not getattr(settings, f"{rate}_end"):
            raise ExplorerError("an exponential fall never reaches 0", "Give a value above 0.", f"{rate}_end")
    return settings
