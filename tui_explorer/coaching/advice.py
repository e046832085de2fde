"""What to change after a run that fell short. Where it is cheap, a change is tried before it is advised."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tui_explorer.coaching.diagnosis import Diagnosis, Target, diagnose, find_target, perfect_score
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.text import listed, number, percent, setting
from tui_explorer.training.defaults import MOST_STEPS, suited_defaults
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.options import LENGTHS, RATES, Changes, Options, own_settings

# The updates that trials may spend: three times the run's own, within these bounds.
LEAST_TRIAL, MOST_TRIAL = 15_000_000, 60_000_000


class Advice(NamedTuple):
    cause: str
    sentence: str
    changes: Changes | None  # to the options that the run was given; None where nothing would help


def advise(run: Run, solver: Solver, asked: Options, lock: Options | None = None) -> Advice | None:
    """None if the run reached par. `asked` is what it was given, and the advice leaves `lock` alone."""
    if run.level.warning:
        return Advice("level", run.level.warning, None)
    score = solver.measure(run.policy())
    if score >= 1 if run.model.two_player else solver.reaches_par(score):
        return _nothing_to_gain(run, solver)
    if run.author and run.author.faults:
        return Advice("learner", f"{run.author.faults[0].sentence} `learner check` shows a case.", None)
    target = find_target(solver, run.settings.gamma)
    found = diagnose(run, solver, target)
    best = Advice(found.cause, found.why, None)
    if found.cause == "clock":
        return best
    trials = Trials(run, solver, asked, lock or Options())
    for changes, is_safe_untried in trials.candidates(found, target):
        tried = trials.score(changes, is_safe_untried)
        if tried is None and is_safe_untried:
            return Advice(found.cause, f"{found.why} Try {_described(changes)}.", changes)
        if tried is not None and tried > score:
            result = (
                f"finds {percent(tried)} of the wins" if run.model.two_player else f"scores {number(tried)}"
            )
            score, best = (
                tried,
                Advice(found.cause, f"{found.why} With {_described(changes)} it {result}.", changes),
            )
            if tried >= target.score:
                break
    return best


def _nothing_to_gain(run: Run, solver: Solver) -> Advice | None:
    """Where the goal pays nothing and moves are free, standing still is par."""
    if (
        run.model.has_goal
        and not run.model.outcomes.reward.any()
        and solver.evaluate(run.policy()).success < 1
    ):
        why = (
            "No move pays or costs anything, so it has no reason to reach the goal. Give the level a reward."
        )
        return Advice("level", why, None)
    return None


class Trials:
    def __init__(self, run: Run, solver: Solver, asked: Options, lock: Options) -> None:
        self._run, self._solver, self._asked, self._lock = run, solver, asked, lock
        self._updates_left = min(max(3 * _updates(run, run.steps), LEAST_TRIAL), MOST_TRIAL)

    def candidates(self, found: Diagnosis, target: Target) -> Iterator[tuple[Changes, bool]]:
        """The smallest changes first, each with whether it may be advised untried."""
        afresh = self._afresh(target) | found.needed
        longer = min(max(4 * self._run.steps, 4 * (self._settings(afresh).steps or 0)), 4 * MOST_STEPS)
        is_long = self._run.steps >= 4 * (resolve(self._run.level, Options()).steps or MOST_STEPS)
        last_resorts: list[Changes] = [afresh | {"algorithm": "q-learning"}, afresh | {"steps": longer}]
        seen = {self._run.settings}
        for changes, is_safe_untried in (
            (found.needed, True),
            *((cure, False) for cure in found.cures),
            (afresh, True),
            *((each, True) for each in (last_resorts if is_long else reversed(last_resorts))),
        ):
            changes = self._asked.completed(
                {key: changes[key] for key in changes if key not in self._lock.fixed}
            )
            if (settings := self._settings(changes)) not in seen:
                if is_safe_untried:
                    seen.add(settings)
                yield changes, is_safe_untried

    def score(self, changes: Changes, is_safe_untried: bool) -> float | None:
        """None if finding out would take too long. A guess may use only half of what is left."""
        trial = Run(self._run.level, self._settings(changes))
        allowed = self._updates_left // (1 if is_safe_untried else 2)
        if _updates(trial, trial.settings.steps or 0) > allowed:
            return None
        while not trial.done and _updates(trial, trial.steps) < allowed:
            trial.advance(trial.slice)
            self._solver.progress(trial.progress)
        self._updates_left -= _updates(trial, trial.steps)
        return self._solver.measure(trial.policy()) if trial.done else None

    def _settings(self, changes: Changes) -> Settings:
        return resolve(self._run.level, self._lock.over(self._asked.changed(changes)))

    def _afresh(self, target: Target) -> Changes:
        """Back to the defaults, but for the algorithm, the seed, and a gamma or a length that does better."""
        level, given = self._run.level, self._asked.given()
        names = [*RATES, "initial_q", *own_settings(), *LENGTHS]
        with suppress(ExplorerError):
            if (
                "gamma" in given
                and perfect_score(self._solver, resolve(level, Options()).gamma) >= target.score
            ):
                names.append("gamma")
        changes: Changes = {name: None for name in names if name in given}
        if self._lock.over(level.spec.training).has_rates:  # no default can take over, so spell them out
            now = self._settings(changes)
            suited = suited_defaults(
                level.model, Options.of(**now).changed({"initial_q": None, **dict.fromkeys(LENGTHS)})
            ).given()
            changes |= {name: suited[name] for name in (*RATES, "initial_q", "steps")}
        if self._run.steps >= (self._settings(changes).steps or 0):
            return {name: value for name, value in changes.items() if name not in LENGTHS}
        return changes


def _updates(run: Run, steps: int) -> int:
    return steps * run.updates_per_step


def _described(changes: Changes) -> str:
    """Such as "gamma 0.99 and the default alpha"."""
    parts = [f"{name} {setting(value)}" for name, value in changes.items() if value is not None]
    topics = {name: "length" if name in LENGTHS else name.removesuffix("_end") for name in changes}
    topics = {name: topic.removesuffix("_schedule") for name, topic in topics.items()}
    is_set = {topics[name] for name, value in changes.items() if value is not None}
    if defaults := [topic for topic in dict.fromkeys(topics.values()) if topic not in is_set]:
        parts.append(f"the default {listed(defaults)}")
    return listed(parts).replace("_", " ")
