"""Repair: find the one wrong setting of a failing run from its symptoms."""

import random
from typing import Literal

from msgspec import UNSET, UnsetType

from tui_explorer.errors import ExplorerError, located
from tui_explorer.missions.mission import Attempt, Measure, Mission, Outcome, Spec, check_range
from tui_explorer.missions.trials import SEEDS, Aim, Trial, Verdict, check_length, judge, typical_trial
from tui_explorer.progress import Progress
from tui_explorer.text import counted, listed, percent, setting
from tui_explorer.world.options import Options

MOST_FIXES = 6
GISTS = {  # a name that has just been taught, or never heard, would give the answer away
    "sarsa": "count its random moves",
    "double-q": "judge by a second table",
    "dyna-q": "replay old moves",
}


class RepairSpec(Spec, frozen=True, kw_only=True):
    fixes: list[Options]  # the changes on offer; running them shows which work
    aim: Aim = Aim()
    show: Literal["values"] | UnsetType = UNSET  # those of the state with the most moves


class Repair(Attempt[RepairSpec]):
    MEASURE = Measure("tries")
    FACTS = (
        "fix",
        "tries",
        "score",
        "training_score",
        "first_score",
        "first_training_score",
        "first_passed",
        "training_success",
        "first_training_success",
    )

    def __init__(self, mission: Mission[RepairSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.fixes = random.Random(f"repair {seed}").sample(self.spec.fixes, len(self.spec.fixes))
        self.tried: dict[int, Verdict] = {}  # by place
        self.trial: Trial | None = None  # the latest run
        self.broken: Verdict | None = None

    @classmethod
    def check(cls, mission: Mission[RepairSpec]) -> None:
        if not 2 <= len(mission.spec.fixes) <= MOST_FIXES or not all(mission.spec.fixes):
            raise ExplorerError(
                "there is no real choice", f"Give 2 to {MOST_FIXES}, such as {{ gamma = 0.9 }}.", "fixes"
            )
        for fix in (Options(), *mission.spec.fixes):
            with located("fixes"):
                settings = mission.settings(fix)
            check_length(settings, mission.level)

    @classmethod
    def audit(cls, mission: Mission[RepairSpec], progress: Progress) -> None:
        attempt = cls(mission, 0)
        idle, *cures = (attempt._run(fix, progress).is_enough for fix in (Options(), *attempt.fixes))
        check_range(mission, Outcome(0 if idle else None, "", {}), 1 if any(cures) else None)

    def wording(self, fix: Options) -> str:
        """It tells which way a setting goes, and not from where: that is for the symptoms to show."""
        before = self.mission.settings()
        return listed(
            [
                GISTS.get(value, f"use {value}")
                if isinstance(value, str)
                else f"{'raise' if value > (before[name] or 0) else 'lower'} {name}"
                for name, value in fix.items()
            ]
        ).replace("_", " ")

    def prepare(self, progress: Progress) -> None:
        self.broken = self._run(Options(), progress)

    def _run(self, fix: Options, progress: Progress) -> Verdict:
        solver, settings = self.solver(progress), self.mission.settings(fix)
        verdict = judge(solver, settings, self.spec.aim)
        self.trial = typical_trial(solver, settings, verdict)
        return verdict

    def try_fix(self, place: int, progress: Progress) -> None:
        if self.outcome or place in self.tried or not self.broken:
            return
        fix, before = self.fixes[place], self.mission.settings()
        verdict = self.tried[place] = self._run(fix, progress)
        change = listed(
            [f"{name} from {setting(before[name])} to {setting(value)}" for name, value in fix.items()]
        )
        tries, first = len(self.tried), self.broken
        facts: dict[str, float | str] = {
            "fix": change,
            "tries": tries,
            "score": verdict.score,
            "training_score": verdict.training_score,
        }
        facts |= {
            "first_score": first.score,
            "first_training_score": first.training_score,
            "first_passed": first.passed,
            "training_success": percent(round(verdict.training_success, 2)),
            "first_training_success": percent(round(first.training_success, 2)),
        }
        if verdict.is_enough:
            story = f"On try {tries} you changed {change}. "
            story += f"Now {verdict.passed} of {SEEDS} robots do well, and before {first.passed} did."
            self.outcome = Outcome(tries, story.replace("_", " "), facts)
        elif tries >= min(self.spec.stars[0], len(self.fixes)):
            self.outcome = Outcome(None, f"After {counted(tries, 'change')} it is still broken.", facts)
