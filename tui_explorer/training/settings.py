"""A run's complete settings."""

import shlex
from collections.abc import Mapping
from typing import Self

from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS
from tui_explorer.algorithms.registry import USUAL_EXPLORATION, Algorithm, Exploration
from tui_explorer.errors import ExplorerError
from tui_explorer.text import setting
from tui_explorer.training.defaults import defaults_for
from tui_explorer.world.level import Level
from tui_explorer.world.options import LENGTHS, RATES, Options, Values, all_settings, own_settings


class Settings(Values):
    """Every setting, with None for the length that is not used."""

    algorithm: str
    alpha: float
    gamma: float
    epsilon: float
    steps: int | None
    episodes: int | None
    seed: int

    @classmethod
    def of(cls, /, **stored: object) -> Self:
        """Checked, and otherwise just as they were stored, because a hand-in's checksum covers them."""
        options = Options.of(**stored)
        needed = {"algorithm", *RATES, "gamma", "initial_q", "seed"}
        if (
            not needed <= options.keys()
            or not cls(options).own_names <= options.keys()
            or options.keys().isdisjoint(LENGTHS)
            or options.items() - stored.items()
        ):
            raise ExplorerError("the settings are incomplete")
        return cls(stored)

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def explorer(self) -> Exploration:
        return EXPLORATIONS[self.get("exploration") or USUAL_EXPLORATION]

    @property
    def own_names(self) -> set[str]:
        """Of the settings that its algorithm and its exploration declare."""
        return {each.name for each in (*self.method.settings, self.explorer.setting) if each}

    def but(self, **changes: object) -> "Settings":
        return Settings(self, **changes)

    def options(self) -> Options:
        """The options that have a say in this run."""
        idle = own_settings().keys() - self.own_names
        idle |= {"epsilon", "epsilon_schedule", "epsilon_end"} if self.explorer.setting else set()
        idle |= {"exploration"} if self.explorer.name == USUAL_EXPLORATION else set()
        for rate in ("alpha", "epsilon"):
            idle |= {"constant": {f"{rate}_schedule", f"{rate}_end"}, "visits": {f"{rate}_end"}}.get(
                self[f"{rate}_schedule"], set()
            )
        return Options(
            {name: value for name, value in self.items() if name not in idle and value is not None}
        )

    def obeys(self, demands: Options) -> bool:
        return demands.items() <= self.items()

    def command(self, level: str) -> str:
        """The command line that gives the same table again."""
        return command_line("train", level, self.options())


def command_line(command: str, level: str, options: Mapping[str, object]) -> str:
    names = str(options.get("algorithm") or "").split(",")
    for own in [ALGORITHMS[name] for name in names if name and ALGORITHMS[name].author]:
        others = ",".join(name for name in names if name != own.name)
        options = {**own.author.flags, **options, "algorithm": others}
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {shlex.quote(setting(value))}")
        for name, value in options.items()
        if value != ""
    ]
    return " ".join(["tui-explorer", command, shlex.quote(level), *flags])


def resolve(level: Level, options: Options, under: Options | None = None) -> Settings:
    """`options`, then the level's [training] table, then `under`, then defaults that suit the level."""
    declared = Options({name: each.default for name, each in all_settings().items()})
    chosen = options.over(level.spec.training.over((under or Options()).over(declared)))
    merged = chosen.over(defaults_for(level.model, chosen))
    for rate in ("alpha", "epsilon"):
        if merged[f"{rate}_schedule"] == "exponential" and not merged[f"{rate}_end"]:
            raise ExplorerError("an exponential fall never reaches 0", "Give a value above 0.", f"{rate}_end")
    return Settings({name: merged.get(name) for name in all_settings()})
