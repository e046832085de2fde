"""What an algorithm declares. The flags, the forms, the step view and the manual's table are made from this."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from tui_explorer.algorithms.learner import Learner, Table, Transition
from tui_explorer.algorithms.recipes import OFF_POLICY, Recipes
from tui_explorer.compiler import inlined


class Setting(NamedTuple):
    name: str
    kind: Any  # a bounded number, or a Literal of words
    help: str
    hint: str  # for a form, in 35 characters
    default: object = None

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()


@inlined
def rest(agent: Learner, move: Transition) -> None:
    pass


class Algorithm(NamedTuple):
    name: str
    learn: Callable[[Learner, Transition], None]
    worth: str  # what it takes the next state to be worth, as a formula
    summary: str  # for the manual
    note: str = ""  # for the step view; it may use {next_state}, {next_action} and {table}
    settings: tuple[Setting, ...] = ()
    memory: Callable[[Table, Mapping[str, Any]], Any] = (
        lambda q, settings: ()
    )  # arrays and numbers of its own
    after_move: Callable[[Learner, Transition], None] = rest  # once the move counts as a visit
    after_episode: Callable[[Learner, Transition], None] = (
        rest  # at an ending or a cut-off, with the last move
    )
    chooses_ahead: bool = False  # it needs Transition.next_action
    averages: bool = False  # it needs Transition.expected_value
    replays: Callable[[Mapping[str, Any]], int] = lambda settings: 0  # updates from memory, for each step
    recipes: Recipes = OFF_POLICY
    place: int = 100  # in lists


class Exploration(NamedTuple):
    name: str
    choose: Callable[[Learner, int, float, float], tuple[int, bool]]  # an action, and whether it explored
    expected_value: Callable[[Learner, int], float]  # the mean of a state's values, as it chooses among them


ALGORITHMS: dict[str, Algorithm] = {}
EXPLORATIONS: dict[str, Exploration] = {}


def register(entry: Algorithm | Exploration) -> None:
    if isinstance(entry, Exploration):
        EXPLORATIONS[entry.name] = entry
        return
    listed = sorted([*ALGORITHMS.values(), entry], key=lambda each: each.place)
    ALGORITHMS.clear()
    ALGORITHMS.update({each.name: each for each in listed})
