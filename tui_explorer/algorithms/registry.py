"""What an algorithm declares. The flags, the forms, the step view and the manual's table are made from this."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from tui_explorer.algorithms.learner import Learner, Table, Transition
from tui_explorer.algorithms.recipes import OFF_POLICY, Recipes
from tui_explorer.compiler import inlined

MOST_SPOTS = 200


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


class Spot(NamedTuple):
    """A move that an algorithm has in mind."""

    state: int
    action: int
    amount: float | None  # None while the move waits for one
    strength: float  # from 0 to 1


class Picture(NamedTuple):
    """An algorithm's idea, for the map."""

    title: str
    spots: Callable[[Any], list[Spot]]  # from its memory, the most telling first


class Algorithm(NamedTuple):
    name: str
    learn: Callable[[Learner, Transition], None]
    worth: str  # what it takes the next state to be worth, as a formula; if it `waits`, the whole target
    summary: str  # for the manual
    note: str = ""  # for the step view; it may use {next_state}, {next_action} and {table}
    rule: str = ""  # for the step view, unless it is the usual one; it may use {target}
    settings: tuple[Setting, ...] = ()
    # Arrays and numbers of its own. To size them, the settings also hold max_moves and the number of outcomes.
    memory: Callable[[Table, Mapping[str, Any]], Any] = lambda q, settings: ()
    after_move: Callable[[Learner, Transition], None] = rest  # once the move counts as a visit
    after_episode: Callable[[Learner, Transition], None] = rest  # at an ending or a cut-off
    drop_episode: Callable[[Any], None] = lambda memory: None  # when the player restarts it
    chooses_ahead: bool = False  # it needs Transition.next_action
    averages: bool = False  # it needs Transition.expected_value
    waits: bool = False  # a move is not learned as it is made, but later, by `nudge_towards`
    replays: Callable[[Mapping[str, Any]], int] = lambda settings: (
        0
    )  # about how many more updates a step costs
    count_updates: Callable[[Any], int] | None = None  # from its memory, if `replays` is not exact
    picture: Picture | None = None
    recipes: Recipes = OFF_POLICY
    place: int = 100  # in lists
    author: Any = None  # for a student's own file: see training/run.py's Author

    @property
    def target(self) -> str:
        return self.worth if self.waits else f"r + γ×{self.worth}"


class Exploration(NamedTuple):
    name: str
    choose: Callable[[Learner, int, float, float], tuple[int, bool]]  # an action, and whether it explored
    expected_value: Callable[[Learner, int], float]  # the mean of a state's values, as it chooses among them
    symbol: str = "ε"
    setting: Setting | None = None  # in place of epsilon. It is Learner.daring
    daring: float = 0.0  # that setting's default, in the level's usual gaps between values
    rule: str = ""  # for the step view
    weigh: Callable[[Learner, int, int], float] | None = None  # a move's number, by that rule


USUAL_EXPLORATION = "epsilon-greedy"
ALGORITHMS: dict[str, Algorithm] = {}
EXPLORATIONS: dict[str, Exploration] = {}


def register(entry: Algorithm | Exploration) -> None:
    if isinstance(entry, Exploration):
        EXPLORATIONS[entry.name] = entry
        return
    listed = sorted([*ALGORITHMS.values(), entry], key=lambda each: each.place)
    ALGORITHMS.clear()
    ALGORITHMS.update({each.name: each for each in listed})
