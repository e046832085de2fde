"""Checking `choose`, by how often it picks each action."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tui_explorer.homework.explaining import Mistake, fewest, row, worked
from tui_explorer.homework.faults import Fault, fault_from
from tui_explorer.homework.functions import Functions
from tui_explorer.text import percent
from tui_explorer.world.model import Floats

DRAWS, STATE = 1000, 2
DOUBT = 5  # standard errors: a right function fails by bad luck about once in 30,000 files
CHANCE, ALL = "Epsilon is the chance of a random move.", "A random move is drawn from all the actions."
MISTAKES = {
    "backwards": Mistake(
        "epsilon-backwards", "it explores when it should not, and the other way round", CHANCE
    ),
    "never": Mistake("never-explores", "it never explores", CHANCE),
    "always": Mistake("always-explores", "every move is random", CHANCE),
    "worst": Mistake("worst-action", "it prefers the worst action", "Higher values are better."),
    "from zero": Mistake(
        "max-from-zero", "its search for the best starts from 0", "All values can be below 0."
    ),
    "not the best": Mistake("random-leaves-out-best", "its random moves leave out the best action", ALL),
    "not the last": Mistake("random-leaves-out-last", "its random moves leave out the last action", ALL),
    "not the first": Mistake("random-leaves-out-first", "its random moves leave out action 0", ALL),
    "first": Mistake(
        "ties-one-way", "ties always go to the first action", "A new table is all ties: draw among them."
    ),
    "last": Mistake(
        "ties-one-way", "ties always go to the last action", "A new table is all ties: draw among them."
    ),
}
UNKNOWN = Mistake("wrong-chances", "it does not choose as epsilon-greedy does", "Work this case by hand.")


class Case(NamedTuple):
    values: Floats
    epsilon: float

    @property
    def given(self) -> list[str]:
        return [f"state {STATE}, epsilon {self.epsilon:g}, q[{STATE}] = {row(self.values)}, {DRAWS:,} times"]


def cases(actions: int) -> list[Case]:
    def with_best(*best: int, shift: float = 0.0) -> Floats:
        values = np.arange(1.0, actions + 1)
        values[list(best)] = 9
        return values + shift

    clear = [
        Case(with_best(1), 0),
        Case(with_best(-1, shift=-20), 0),
        Case(with_best(1), 1),
        Case(with_best(0), 0.4),
    ]
    tied = [Case(np.zeros(actions), 0), Case(with_best(1, -1), 0)]
    return [*clear, Case(with_best(0) / 1000, 0), *tied] if actions == 4 else [*clear[1:3], tied[0]]


def chances(case: Case, mistakes: Collection[str] = ()) -> Floats:
    values = -case.values if "worst" in mistakes else case.values
    places, best = np.arange(len(values)), values == values.max()
    if "from zero" in mistakes and values.max() < 0:
        best = places == 0
    for name, end in (("first", 0), ("last", -1)):
        best = places == places[best][end] if name in mistakes else best
    drawn = np.ones(len(values), bool)
    for name, left_out in (("not the best", best.argmax()), ("not the last", -1), ("not the first", 0)):
        drawn[left_out] &= name not in mistakes
    wrong = {"backwards": 1 - case.epsilon, "never": 0.0, "always": 1.0}
    epsilon = next((wrong[name] for name in mistakes if name in wrong), case.epsilon)
    return np.asarray(epsilon * drawn / max(drawn.sum(), 1) + (1 - epsilon) * best / best.sum())


def _fits(shares: Floats, odds: Floats) -> bool:
    return bool((abs(shares - odds) <= DOUBT * np.sqrt(odds * (1 - odds).clip(0) / DRAWS) + 1e-9).all())


def faults_in_choose(functions: Functions, actions: int) -> list[Fault]:
    if not (choose := functions.choose):
        return []
    place, results, rng = functions.place_of("choose"), list[tuple[Case, Floats]](), np.random.default_rng(0)
    for case in cases(actions):
        table = np.tile(50 - case.values, (7, 1))
        table[STATE] = case.values
        q = table.copy()
        try:
            chosen = [
                functions.action_from(choose(q, STATE, float(case.epsilon), rng), actions)
                for _ in range(DRAWS)
            ]
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return [fault_from(error, functions.source).with_details(*worked(case.given))]
        if not np.array_equal(q, table):
            details = worked(case.given, f"q[{STATE}] = {row(q[STATE])}", "as it was")
            return [
                Fault("choose changes q", "Work on a copy of the row.", place, "choose-changes-q", *details)
            ]
        results.append((case, np.bincount(chosen, minlength=actions) / DRAWS))

    def fault(mistake: Mistake, case: Case, shares: Floats) -> Fault:
        got, wanted = (", ".join(map(percent, each.round(2))) for each in (shares, chances(case)))
        details = worked(case.given, f"each action: {got}", f"about:       {wanted}")
        return Fault(mistake.problem, mistake.cure, place, mistake.kind, *details)

    wrong = [(case, shares) for case, shares in results if not _fits(shares, chances(case))]
    found = fewest(
        MISTAKES, lambda guess: all(_fits(shares, chances(case, guess)) for case, shares in results)
    )
    if found is None:
        return [fault(UNKNOWN, *wrong[0])]
    return [
        fault(MISTAKES[name], *min(wrong, key=lambda each: _fits(chances(each[0], [name]), chances(each[0]))))
        for name in found
    ]
