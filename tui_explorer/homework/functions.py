"""Running a student's file, to find the functions in it."""

import inspect
import operator
import random
import sys
from collections.abc import Callable
from difflib import get_close_matches
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from tui_explorer.homework.faults import Fault, Source, fault_from
from tui_explorer.text import plain

UPDATE = ("q", "state", "action", "reward", "next_state", "done", "alpha", "gamma")
SARSA_UPDATE = (*UPDATE[:5], "next_action", *UPDATE[5:])
CHOOSE = ("q", "state", "epsilon", "rng")


class Functions(NamedTuple):
    update: Callable[..., Any]
    choose: Callable[..., Any] | None
    arguments: tuple[str, ...]  # of update
    source: Source

    @property
    def is_sarsa(self) -> bool:
        return self.arguments == SARSA_UPDATE

    def place_of(self, name: str) -> str:
        return _place(self.source, getattr(self, name))

    def action_from(self, chosen: Any, actions: int) -> int:
        """What `choose` returned, if it is an action's number."""
        try:
            if 0 <= (action := operator.index(chosen)) < actions and not isinstance(chosen, bool):
                return action
        except TypeError:
            pass
        raise self.no_action(chosen, actions)

    def no_action(self, chosen: object, actions: int) -> Fault:
        if chosen is None:
            cure = "Every way through it must end in a return."
            return Fault("choose returned nothing", cure, self.place_of("choose"), "returns-nothing")
        cure = f"Return a whole number below q.shape[1], here {actions}: the action, and not its value."
        problem = f"choose returned {plain(str(chosen), 40)}, which is not an action"
        return Fault(problem, cure, self.place_of("choose"), "not-an-action")


def load(source: Source, seed: int = 0) -> Functions:
    """Each call runs the file afresh, so that no run sees another's variables."""
    module = sys.modules["student_learner"] = ModuleType("student_learner")
    module.__file__ = str(source.path)
    if (folder := str(source.path.parent)) not in sys.path:
        sys.path.append(folder)  # last, as a student's folder often holds a file such as random.py
    random.seed(seed)  # for code that passes `rng` by
    np.random.seed(seed % 2**32)
    try:
        exec(compile(source.text, source.path, "exec"), vars(module))
    except (Exception, SystemExit) as error:  # noqa: BLE001
        raise fault_from(error, source) from None
    update, choose = getattr(module, "update", None), getattr(module, "choose", None)
    if not callable(update):
        functions = [name for name, value in vars(module).items() if inspect.isfunction(value)]
        near = get_close_matches("update", functions, n=1)
        cure = f"Write def update({', '.join(UPDATE)}): with no indent."
        problem = "there is no function called update" + (f", only '{near[0]}'" if near else "")
        raise Fault(problem, cure, source.place(), "no-update")
    names = list(inspect.signature(update).parameters)
    arguments = (
        SARSA_UPDATE if "next_action" in names or (not _takes(update, UPDATE) and len(names) == 9) else UPDATE
    )
    _check_arguments(source, "update", update, arguments)
    if choose is not None:
        _check_arguments(source, "choose", choose, CHOOSE)
    return Functions(update, choose, arguments, source)


def _takes(function: Any, arguments: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    return True


def _check_arguments(source: Source, name: str, function: Any, wanted: tuple[str, ...]) -> None:
    if not _takes(function, wanted):
        problem = f"{name} does not take the {len(wanted)} arguments that it is given"
    elif misplaced := [
        own
        for own, given in zip(inspect.signature(function).parameters, wanted, strict=False)
        if own != given and own in wanted
    ]:
        problem = f"{name} has {misplaced[0]} in the wrong place, and its arguments come by position"
    else:
        return
    raise Fault(problem, f"Write def {name}({', '.join(wanted)}):", _place(source, function), "arguments")


def _place(source: Source, function: Any) -> str:
    code = getattr(function, "__code__", None)
    return source.place(code.co_firstlineno if code and code.co_filename == str(source.path) else None)
