"""Tune: one dial, a preview that follows it, and a verdict over many seeds."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from tui_explorer.errors import ExplorerError, located
from tui_explorer.missions.mission import Attempt, Measure, Mission, Outcome, Spec, check_range
from tui_explorer.missions.trials import (
    ENOUGH,
    SEEDS,
    Aim,
    Trial,
    Verdict,
    check_length,
    film,
    judge,
    start_values,
    typical_trial,
)
from tui_explorer.progress import Progress
from tui_explorer.text import number, setting
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import Settings
from tui_explorer.world.model import Reward
from tui_explorer.world.options import Options

MOST_VALUES = 41


class TuneSpec(Spec, frozen=True, kw_only=True):
    dial: str  # a setting
    values: list[Reward]  # its notches
    want: Literal["few-episodes", "high-score", "low-dial", "high-dial"] = "few-episodes"
    aim: Aim = Aim()
    start: Reward | None = None  # by default, the first notch
    guesses: Annotated[int, Meta(ge=1, le=9)] | UnsetType = UNSET  # so many runs, and no preview
    show: Literal["estimate"] | UnsetType = UNSET


class Tune(Attempt[TuneSpec]):
    FACTS = (
        "dial",
        "episodes",
        "score",
        "training_score",
        "passed",
        "first_dial",
        "first_score",
        "first_passed",
        "par",
    )

    def __init__(self, mission: Mission[TuneSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.place = self._first = 0 if self.spec.start is None else self.spec.values.index(self.spec.start)
        self.previews: dict[int, Trial] = {}  # by place
        self.verdict: Verdict | None = None
        self.estimates: dict[int, list[float]] = {}  # by place
        self.guessed: dict[int, bool] = {}  # by place: whether it worked
        self.frames: list[Agent] = []  # of the latest guess
        self.true_value, self.report = 0.0, ""

    @classmethod
    def measure_of(cls, spec: TuneSpec) -> Measure:
        names = {"few-episodes": "episodes", "high-score": "score"}
        return Measure(
            names.get(spec.want, spec.dial.replace("_", " ")),
            spec.want.startswith("high"),
            spec.want not in names,
        )

    @classmethod
    def check(cls, mission: Mission[TuneSpec]) -> None:
        spec = mission.spec
        if not 2 <= len(spec.values) <= MOST_VALUES or spec.values != sorted(set(spec.values)):
            raise ExplorerError(
                "these are not a dial's notches", f"Give 2 to {MOST_VALUES} rising numbers.", "values"
            )
        if spec.start is not None and spec.start not in spec.values:
            raise ExplorerError("it is not among the values", "Choose one of them.", "start")
        if spec.guesses is not UNSET and not mission.measure.is_the_answer:
            raise ExplorerError(
                "they are for finding a dial's limit", "Use low-dial or high-dial.", "guesses"
            )
        for value in spec.values:
            with located("dial"):
                settings = mission.settings(Options.of(**{spec.dial: value}))
            check_length(settings, mission.level)

    @classmethod
    def audit(cls, mission: Mission[TuneSpec], progress: Progress) -> None:
        attempt, outcomes = cls(mission, 0), []
        for place in range(len(mission.spec.values)):
            attempt.place = place
            attempt._conclude(progress)
            outcomes.append(attempt.outcome)
        measures = [each.measure for each in outcomes if each and each.measure is not None]
        check_range(
            mission,
            outcomes[attempt._first],
            (max if mission.measure.more_is_better else min)(measures, default=None),
        )

    @property
    def value(self) -> float:
        return self.spec.values[self.place]

    @property
    def earned(self) -> float | None:
        return super().earned if self.outcome or not self.guessed.get(self.place) else self.value

    def settings(self, place: int) -> Settings:
        return self.mission.settings(Options.of(**{self.spec.dial: self.spec.values[place]}))

    def turn(self, notches: int) -> None:
        self.place = min(max(self.place + notches, 0), len(self.spec.values) - 1)

    def prepare(self, progress: Progress) -> None:
        if self.spec.guesses is UNSET:
            self.preview(self.place, progress)

    def preview(self, place: int, progress: Progress) -> None:
        """The middle robot of those that will be judged. Any one of them might mislead."""
        if place not in self.previews:
            solver, settings = self.solver(progress), self.settings(place)
            verdict = judge(solver, settings, self.spec.aim, timed=self._is_timed)
            trial = typical_trial(solver, settings, verdict, measured=self._is_timed)
            if self.spec.show == "estimate":
                self.true_value = float(solver.solve(settings.gamma).values[self.level.model.starts[0]])
                self.estimates[place] = start_values(
                    self.level, settings.but(seed=verdict.typical), trial.agent.steps
                )
            self.previews[place] = trial

    @property
    def _is_timed(self) -> bool:
        return self.spec.want == "few-episodes"

    def judge(self, progress: Progress) -> None:
        if self.spec.guesses is UNSET:
            return self._conclude(progress)
        self.preview(self.place, progress)
        agent, solver = self.previews[self.place].agent, self.solver(progress)
        assert agent.settings
        verdict = judge(solver, self.settings(self.place), self.spec.aim)
        works = self.guessed[self.place] = verdict.is_enough
        self.frames = list(film(self.level, agent.settings, agent.steps))
        self.report = (
            f"With {setting(self.value)}, {verdict.passed} of {SEEDS} robots passed, and {ENOUGH} must."
        )
        if len(self.guessed) >= self.spec.guesses or (works and self.mission.stars(self.value) == 3):
            best = max if self.mission.measure.more_is_better else min
            self.place = best(filter(self.guessed.__getitem__, self.guessed), default=self.place)
            self._conclude(progress)

    def _conclude(self, progress: Progress) -> None:
        solver, spec = self.solver(progress), self.spec
        verdict = self.verdict = judge(solver, self.settings(self.place), spec.aim, timed=self._is_timed)
        first = judge(solver, self.settings(self._first), spec.aim)
        story = f"With {spec.dial.replace('_', ' ')} {setting(self.value)}, {verdict.story}"
        if spec.want == "high-score":  # there is nothing to pass
            story = story.replace(verdict.story, f"the {SEEDS} robots average {number(verdict.score, 2)}.")
        measure: float | None = {"few-episodes": verdict.episodes, "high-score": verdict.score}.get(
            spec.want, self.value
        )
        if spec.want != "high-score" and not verdict.is_enough:
            measure, story = None, f"{story} At least {ENOUGH} must pass."
        elif self._is_timed:
            story += f" They needed {verdict.episodes} episodes on average."
        facts: dict[str, float | str] = {name: getattr(verdict, name) for name in self.FACTS[1:5]}
        facts |= {
            "dial": setting(self.value),
            "first_dial": setting(spec.values[self._first]),
            "par": solver.par,
        }
        self.outcome = Outcome(
            measure, story, facts | {"first_score": first.score, "first_passed": first.passed}
        )
