"""Checking `update`: it is run on small cases, and so is every mix of known mistakes."""

import math
import random
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tui_explorer.homework.explaining import Mistake, fewest, row, worked
from tui_explorer.homework.faults import Fault, fault_from
from tui_explorer.homework.functions import Functions
from tui_explorer.text import number
from tui_explorer.world.model import Floats

STATES, CASES = 7, 60
VERY_LOW = 37  # a case whose values are all far below 0
FLOORS = (0, -1, -10, -100, -999, -1000)
OLD, WORTH = (
    "The new value is a mix of the old one and the target.",
    "Ask what the rest of the game is worth from there.",
)
GIVEN = "Use the one that update is given."
MISTAKES = {
    "swapped": Mistake(
        "alpha-gamma-swapped", "alpha and gamma are swapped", "Alpha sizes the step; gamma discounts."
    ),
    "fixed alpha": Mistake("fixed-rate", "alpha is always 0.1", GIVEN),
    "fixed gamma": Mistake("fixed-rate", "gamma is always 0.9", GIVEN),
    "fixed gamma 0.99": Mistake("fixed-rate", "gamma is always 0.99", GIVEN),
    "no reward": Mistake(
        "missing-reward", "the reward is left out", "It is the only news that a move brings."
    ),
    "no future": Mistake("missing-future", "the next state counts for nothing", WORTH),
    "old not kept": Mistake("missing-old-value", "it stores the change, and loses the old value", OLD),
    "old not taken": Mistake(
        "missing-old-value", "the old value is not taken from the target, so values pile up", OLD
    ),
    "no old": Mistake("missing-old-value", "the old value plays no part", OLD),
    "old twice": Mistake(
        "old-value-twice", "the old value is counted twice", "Look for a += that should be =."
    ),
    "no alpha": Mistake("missing-alpha", "alpha is not used, so it jumps all the way to the target", OLD),
    "whole target": Mistake("missing-alpha", "the target is added whole, with no alpha", OLD),
    "mix backwards": Mistake(
        "alpha-backwards", "alpha is the share that it keeps, not the share that it moves", OLD
    ),
    "sign": Mistake("wrong-sign", "it moves away from the target", "Check which is taken from which."),
    "gamma too far": Mistake("brackets", "gamma multiplies the old value too", "Check the brackets."),
    "gamma on reward": Mistake("brackets", "gamma multiplies the reward too", "Check the brackets."),
    "alpha too short": Mistake("brackets", "alpha multiplies only the reward", "Check the brackets."),
    "no gamma": Mistake(
        "missing-gamma", "gamma is not used, so later counts as much as now", "What does it discount?"
    ),
    "this state": Mistake("wrong-state", "it looks at the state that was left, not the one reached", WORTH),
    "argmax": Mistake(
        "argmax-for-max", "it uses the best action's number, not that action's value", "argmax says which."
    ),
    "whole table": Mistake("wrong-state", "it takes the max of the whole table, not of one state", WORTH),
    "column": Mistake(
        "wrong-state", "it takes the max down a column, over all the states", "A state is a row."
    ),
    "same action": Mistake("same-action", "it values the next state by the action that was just made", WORTH),
    "min": Mistake("min-for-max", "it values the next state by its worst action", WORTH),
    "mean": Mistake("mean-for-max", "it values the next state by the mean of its actions", WORTH),
    "max": Mistake(
        "max-in-sarsa", "it uses the best next action, as Q-learning does", "SARSA uses the one it will make."
    ),
    **{
        f"from {floor}": Mistake(
            "max-from-zero", f"its max starts from {floor}", f"All of a state's values can be below {floor}."
        )
        for floor in FLOORS
    },
    "done backwards": Mistake(
        "done-backwards", "it has done the wrong way round", "done is True at an ending."
    ),
    "past ending": Mistake(
        "past-ending", "it looks past an ending", "When done is True, nothing more is to come."
    ),
    "skips ending": Mistake(
        "skips-ending", "it learns nothing from a move that ends the game", "That move pays too."
    ),
    "jumps at ending": Mistake("missing-alpha", "at an ending it jumps all the way, with no alpha", OLD),
}
UNKNOWN = Mistake(
    "wrong-value", "the new value is wrong, in a way that is not a usual one", "Work this case by hand."
)


class Case(NamedTuple):
    q: Floats
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int | None  # for SARSA
    done: bool
    alpha: float
    gamma: float

    @property
    def arguments(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if name != "q" and value is not None}

    @property
    def given(self) -> list[str]:
        told = [
            f"{name} {value if isinstance(value, bool) else f'{value:g}'}"
            for name, value in self.arguments.items()
        ]
        rows = [
            f"q[{state}] = {row(self.q[state])}" for state in dict.fromkeys((self.state, self.next_state))
        ]
        return [", ".join(told[:-3]), ", ".join(told[-3:]), ", ".join(rows)]

    def entry(self, value: float) -> str:
        return f"q[{self.state}, {self.action}] = {number(value, 6) if math.isfinite(value) else value}"


def cases(actions: int, is_sarsa: bool) -> list[Case]:
    """The first have numbers that are easy by hand. Later ones are the odd cases of a real run."""
    dice, made = random.Random(0), []
    for count in range(CASES):
        is_easy = count < 20
        sign, scale = (1, -1, 1, 0)[count % 4], 1 if is_easy else dice.choice([0.013, 1, 370])
        values = [
            [(sign or dice.choice([1, -1])) * each for each in dice.sample(range(2, 20, 2), actions)]
            for _ in range(STATES)
        ]
        q, (state, next_state) = scale * np.array(values, float), dice.sample(range(STATES), 2)
        action, next_action, done = dice.randrange(actions), dice.randrange(actions), count % 3 == 2
        rates = (0.25, 0.5) if is_easy else (dice.choice([0.1, 0.7, 1.0]), dice.choice([0.0, 0.9, 0.99, 1.0]))
        reward = float(dice.choice([-1, 3, 10] if is_easy else [-100, -0.04, 0, 1]))
        if not is_easy and count % 5 == 0:
            next_state = state  # a bump into a wall
        elif not is_easy and count % 7 == 0:
            q[:] = 0
        elif count == VERY_LOW:
            q, rates = 370 * (np.array(values, float) - 2), (0.5, 0.9)
        made.append(
            Case(q, state, action, reward, next_state, next_action if is_sarsa else None, done, *rates)
        )
    return made


def learned(case: Case, mistakes: Collection[str] = ()) -> float:
    """The new value, from an update with these mistakes."""
    q, state, action, reward, next_state, next_action, done, alpha, gamma = case
    old, there = float(q[state, action]), q[state if "this state" in mistakes else next_state].tolist()

    def unless(right: float, wrong: dict[str, float]) -> float:
        return next((wrong[each] for each in mistakes if each in wrong), right)

    future = unless(
        max(there) if next_action is None else there[next_action],
        {
            "argmax": there.index(max(there)),
            "whole table": q.max(),
            "column": q[:, action].max(),
            "no future": 0,
        }
        | {
            "same action": there[action],
            "min": min(there),
            "mean": sum(there) / len(there),
            "max": max(there),
        },
    )
    future = unless(future, {f"from {floor}": max(future, floor) for floor in FLOORS})
    future *= not unless(done, {"past ending": False, "done backwards": not done})
    alpha, gamma = (
        unless(alpha, {"fixed alpha": 0.1}),
        unless(gamma, {"fixed gamma": 0.9, "fixed gamma 0.99": 0.99}),
    )
    alpha, gamma = (gamma, alpha) if "swapped" in mistakes else (alpha, gamma)
    alpha, gamma = unless(alpha, {"no alpha": 1, "mix backwards": 1 - alpha}), unless(gamma, {"no gamma": 1})
    reward = unless(reward, {"no reward": 0, "gamma on reward": gamma * reward})
    target = reward + gamma * future
    new = unless(
        old + alpha * (target - old),
        {
            "old not kept": alpha * (target - old),
            "old not taken": old + alpha * target,
            "no old": alpha * target,
            "old twice": 2 * old + alpha * (target - old),
            "whole target": (1 - alpha) * old + target,
            "sign": old - alpha * (target - old),
            "gamma too far": old + alpha * (target - gamma * old),
            "alpha too short": alpha * reward + gamma * future,
        },
    )
    return unless(new, {"skips ending": old, "jumps at ending": target}) if done else new


def faults_in_update(functions: Functions, actions: int) -> list[Fault]:
    place, results, has_returned = functions.place_of("update"), list[tuple[Case, float]](), False

    def fault(mistake: Mistake, case: Case, came_out: str) -> Fault:
        details = worked(case.given, came_out, case.entry(learned(case)))
        return Fault(mistake.problem, mistake.cure, place, mistake.kind, *details)

    for case in cases(actions, functions.is_sarsa):
        q = case.q.copy()
        try:
            has_returned |= functions.update(q, *case.arguments.values()) is not None
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return [fault_from(error, functions.source).with_details(*worked(case.given))]
        value, q[case.state, case.action] = float(q[case.state, case.action]), case.q[case.state, case.action]
        for state, action in np.argwhere(q != case.q).tolist():
            mistake = Mistake(
                "wrong-entry", "it changes another entry", "Only the move that was made learns."
            )
            return [
                fault(
                    mistake,
                    case,
                    f"q[{state}, {action}] went from {case.q[state, action]:g} to {q[state, action]:g}",
                )
            ]
        if not math.isfinite(value):
            mistake = Mistake(
                "not-a-number", f"it stores {value}", "Look for a division by zero, or an infinity."
            )
            return [fault(mistake, case, case.entry(value))]
        results.append((case, value))

    if all(value == case.q[case.state, case.action] for case, value in results):
        cure = "Store the new value in q itself. A variable or a copy is lost when update ends."
        problem = (
            "update returns its result, and q stays as it was" if has_returned else "update does not change q"
        )
        return [
            fault(
                Mistake("no-change", problem, cure),
                results[0][0],
                f"{results[0][0].entry(results[0][1])}, as before",
            )
        ]
    wrong = [(case, value) for case, value in results if not _is_close(value, learned(case))]
    found = fewest(
        MISTAKES, lambda guess: all(_is_close(value, learned(case, guess)) for case, value in wrong + results)
    )
    if found is None:
        return [fault(UNKNOWN, wrong[0][0], wrong[0][0].entry(wrong[0][1]))]
    faults = []
    for name in found:  # with a case where it matters, and if possible the others do not
        shows = [
            each
            for each in wrong
            if not _is_close(each[1], learned(each[0], [n for n in found if n != name]))
        ]
        case, value = min(shows or wrong, key=lambda each: not _is_close(each[1], learned(each[0], [name])))
        faults.append(fault(MISTAKES[name], case, case.entry(value)))
    return faults


def _is_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)
