"""Which mistakes explain what a student's functions do. The most basic come first."""

import warnings
from collections.abc import Callable

from tui_explorer.homework.choose_check import faults_in_choose
from tui_explorer.homework.faults import Fault, Source
from tui_explorer.homework.functions import SARSA_UPDATE, UPDATE, Functions, load
from tui_explorer.homework.update_check import faults_in_update


def faults_in(source: Source, algorithm: str | None = None) -> list[Fault]:
    """With no algorithm, the arguments of `update` tell which it is. A file that does not load raises its fault."""
    functions = load(source)
    if algorithm and functions.is_sarsa != (algorithm == "sarsa"):
        cure = f"Write def update({', '.join(UPDATE if functions.is_sarsa else SARSA_UPDATE)}):"
        return [
            Fault(
                f"update's arguments are not {algorithm}'s", cure, functions.place_of("update"), "arguments"
            )
        ]
    with warnings.catch_warnings(action="ignore"):
        return [*_on_any_table(faults_in_update, functions), *_on_any_table(faults_in_choose, functions)]


def _on_any_table(check: Callable[[Functions, int], list[Fault]], functions: Functions) -> list[Fault]:
    """A grid's four actions first, so that a mistake is not blamed on the size of the table."""
    if faults := check(functions, 4):
        return faults
    for actions in (2, 6):
        for fault in check(functions, actions):
            problem = f"it is right with 4 actions, but not with {actions}"
            return [
                Fault(problem, "There are q.shape[1] of them.", fault.place, "four-actions", *fault.details)
            ]
    return []
