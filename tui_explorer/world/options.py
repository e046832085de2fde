"""What a level file, a form or a command may say about training. None leaves it to the default."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.world.model import Chance, Reward

Algorithm = Literal["q-learning", "sarsa", "expected-sarsa", "double-q", "dyna-q"]
EpsilonSchedule = Literal["constant", "linear", "exponential"]
AlphaSchedule = Literal["constant", "linear", "exponential", "visits"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
EPSILON_SCHEDULES: tuple[EpsilonSchedule, ...] = get_args(EpsilonSchedule)
SCHEDULES: tuple[AlphaSchedule, ...] = get_args(AlphaSchedule)

RATES = ("alpha", "alpha_schedule", "alpha_end", "epsilon", "epsilon_schedule", "epsilon_end")
LENGTHS = ("steps", "episodes")
Changes = dict[str, str | float | None]  # None means back to the default

MAX_SEED = 2**53 - 1
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]


class Options(Struct, frozen=True, omit_defaults=True):
    algorithm: Algorithm | None = None
    alpha: Annotated[float, Meta(gt=0, le=1)] | None = None
    alpha_schedule: AlphaSchedule | None = None
    alpha_end: Chance | None = None
    gamma: Chance | None = None
    epsilon: Chance | None = None
    epsilon_schedule: EpsilonSchedule | None = None
    epsilon_end: Chance | None = None
    initial_q: Reward | None = None
    planning_steps: Annotated[int, Meta(ge=0, le=1000)] | None = None
    steps: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    episodes: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    seed: Seed | None = None

    def __post_init__(self) -> None:
        if self.steps and self.episodes:
            raise ExplorerError("both steps and episodes are given", "Give only one of them.")

    @classmethod
    def of(cls, **given: object) -> "Options":
        """Checked options, from numbers or from typed text."""
        return forms.convert(given, cls)

    def given(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    @property
    def has_rates(self) -> bool:
        return any(name in RATES for name in self.given())

    @property
    def fixed(self) -> set[str]:
        """The settings that these options decide. One length decides the other."""
        return {*self.given(), *(LENGTHS if self.steps or self.episodes else ())}

    def changed(self, changes: Changes) -> "Options":
        return Options.of(**self.given() | changes)

    def completed(self, changes: Changes) -> Changes:
        """With the other length cleared, if they set one."""
        if any(changes.get(name) for name in LENGTHS):
            return {name: None for name in LENGTHS if getattr(self, name)} | changes
        return changes

    def over(self, defaults: "Options") -> "Options":
        """These options, with `defaults` in the gaps."""
        mine, inherited = self.given(), defaults.given()
        # A given alpha or epsilon is constant unless a schedule comes with it.
        for rate in ("alpha", "epsilon"):
            if f"{rate}_schedule" in mine:
                continue
            if f"{rate}_end" in mine:
                mine[f"{rate}_schedule"] = "linear"
            elif rate in mine:
                mine[f"{rate}_schedule"] = "constant"
        if self.steps or self.episodes:
            inherited |= {"steps": None, "episodes": None}
        return msgspec.convert(inherited | mine, Options)
