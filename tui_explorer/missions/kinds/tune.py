"""Tune: one dial, a preview that follows it, and a verdict over many seeds."""

from typing import Literal

from tui_explorer.errors import ExplorerError, located
from tui_explorer.missions.mission import Attempt, Measure, Mission, Outcome, Spec, check_range
from tui_explorer.missions.trials import ENOUGH, Aim, Trial, Verdict, check_length, judge, run_trial
from tui_explorer.progress import Progress
from tui_explorer.text import setting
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
        for value in spec.values:
            with located("dial"):
                settings = mission.settings(Options.of(**{spec.dial: value}))
            check_length(settings, mission.level)

    @classmethod
    def audit(cls, mission: Mission[TuneSpec], progress: Progress) -> None:
        attempt, outcomes = cls(mission, 0), []
        for place in range(len(mission.spec.values)):
            attempt.place = place
            attempt.judge(progress)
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

    def settings(self, place: int) -> Settings:
        return self.mission.settings(Options.of(**{self.spec.dial: self.spec.values[place]}))

    def turn(self, notches: int) -> None:
        self.place = min(max(self.place + notches, 0), len(self.spec.values) - 1)

    def prepare(self, progress: Progress) -> None:
        self.preview(self.place, progress)

    def preview(self, place: int, progress: Progress) -> None:
        """One robot of those that will be judged."""
        if place not in self.previews:
            self.previews[place] = run_trial(
                self.solver(progress), self.settings(place), measured=self._is_timed
            )

    @property
    def _is_timed(self) -> bool:
        return self.spec.want == "few-episodes"

    def judge(self, progress: Progress) -> None:
        solver, spec = self.solver(progress), self.spec
        verdict = self.verdict = judge(solver, self.settings(self.place), spec.aim, timed=self._is_timed)
        first = judge(solver, self.settings(self._first), spec.aim)
        story = f"With {spec.dial.replace('_', ' ')} {setting(self.value)}, {verdict.story}"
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
