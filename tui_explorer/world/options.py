"""What a level file, a form or a command may say about training. What is left out takes its default."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from tui_explorer import forms
from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS
from tui_explorer.algorithms.registry import USUAL_EXPLORATION, Setting
from tui_explorer.errors import ExplorerError
from tui_explorer.text import listed
from tui_explorer.world.model import Chance, Reward

SCHEDULES = ("constant", "linear", "exponential", "visits")
RATES = ("alpha", "alpha_schedule", "alpha_end", "epsilon", "epsilon_schedule", "epsilon_end")
LENGTHS = ("steps", "episodes")
MAX_SEED = 2**53 - 1

Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Length = Annotated[int, Meta(ge=1, le=10**12)]
Changes = dict[str, str | float | None]  # None means back to the default


def own_settings() -> dict[str, Setting]:
    """Those that algorithms and explorations declare."""
    declared = [each.setting for each in EXPLORATIONS.values() if each.setting]
    declared += [setting for algorithm in ALGORITHMS.values() for setting in algorithm.settings]
    return {setting.name: setting for setting in declared}


def all_settings() -> dict[str, Setting]:
    return _all_settings(tuple(ALGORITHMS), tuple(EXPLORATIONS))


@cache
def _all_settings(algorithms: tuple[str, ...], explorations: tuple[str, ...]) -> dict[str, Setting]:
    def choice(name: str, words: tuple[str, ...], hint: str, default: str | None = None) -> Setting:
        return Setting(name, Literal[words], f"{listed(list(words), 'or')}.", hint, default)

    unless, step = "constant unless a schedule is given.", Annotated[float, Meta(gt=0, le=1)]
    optimism = "Starting value of every entry.  [default: the largest prize; 0 with alpha or epsilon given]"
    settings = [
        choice("algorithm", algorithms, "the update rule", "q-learning"),
        Setting("alpha", step, f"Learning rate; {unless}", "learning rate: how far to move"),
        choice("alpha_schedule", SCHEDULES, "visits: falls as a move is tried"),
        Setting("alpha_end", Chance, "Where a falling alpha ends.", "where linear or exponential ends"),
        Setting("gamma", Chance, "Discount, from 0 to 1.", "discount: what later is worth"),
        Setting("epsilon", Chance, f"Chance of a random move; {unless}", "chance of a random move"),
        choice("epsilon_schedule", SCHEDULES[:3], "constant keeps it as typed"),
        Setting("epsilon_end", Chance, "Where a falling epsilon ends.", "reached 80% of the way through"),
        Setting("initial_q", Reward, optimism, "high values make it curious"),
        choice("exploration", explorations, "how it chooses its moves", USUAL_EXPLORATION),
        *own_settings().values(),
        Setting("steps", Length, "Length of the run in steps.", "or else this does"),
        Setting("episodes", Length, "Length of the run in episodes.", "if given, this sets the length"),
        Setting("seed", Seed, "Decides every random choice.", "same seed, same table", 0),
    ]
    return {setting.name: setting for setting in settings}


class Values(dict[str, Any]):
    """Settings by name, which can also be read as attributes. They are never changed once made."""

    def __getattr__(self, name: str) -> Any:
        if name in self or name in all_settings():
            return self.get(name)
        raise AttributeError(name)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Options(Values):
    @classmethod
    def of(cls, /, **given: object) -> Self:
        """Checked options, from numbers or from typed text."""
        checked = forms.convert_keys(given, {name: each.kind for name, each in all_settings().items()})
        if all(name in checked for name in LENGTHS):
            raise ExplorerError("both steps and episodes are given", "Give only one of them.")
        return cls(checked)

    def given(self) -> dict[str, Any]:
        return dict(self)

    @property
    def has_rates(self) -> bool:
        return any(name in RATES for name in self)

    @property
    def fixed(self) -> set[str]:
        """The settings that these options decide. One length decides the other."""
        return {*self, *(LENGTHS if self.steps or self.episodes else ())}

    def changed(self, changes: Mapping[str, object]) -> "Options":
        return Options.of(**{**self, **changes})

    def completed(self, changes: Changes) -> Changes:
        """With the other length cleared, if they set one."""
        if any(changes.get(name) for name in LENGTHS):
            return {name: None for name in LENGTHS if name in self} | changes
        return changes

    def over(self, defaults: "Options") -> "Options":
        """These options, with `defaults` in the gaps."""
        mine = self.given()
        for rate in (
            "alpha",
            "epsilon",
        ):  # a given rate is constant unless a schedule or an end comes with it
            if f"{rate}_end" in mine or rate in mine:
                mine.setdefault(f"{rate}_schedule", "linear" if f"{rate}_end" in mine else "constant")
        return defaults.changed(defaults.completed(mine))
