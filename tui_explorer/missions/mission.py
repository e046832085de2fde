"""What every kind of mission has: a file, a level, three goals, and attempts at them."""

import hashlib
import re
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.missions.goal import Goal
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Progress
from tui_explorer.text import number, plain
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import Reward
from tui_explorer.world.options import Options

FACT = re.compile(r"\{([^{}]*)\}")
MANNERS = ("show", "guesses")  # keys for how a task is put, and not for what it is
MOST_STATES = 5000
LONGEST_BRIEF, LONGEST_CARD = 150, 330  # two lines, and five, at 80 columns


class Spec(Struct, frozen=True, kw_only=True):
    """The keys that all mission files share."""

    kind: str
    title: str
    chapter: str = "Your own"
    brief: str
    hints: list[str] = []
    card: str = ""  # why it came out so, with facts of the attempt in {braces}
    book: str = ""  # the section of Sutton & Barto
    stars: list[Reward]  # the measure that earns one, two and three
    level: str | dict[str, Any]
    training: Options = Options()


class Measure(NamedTuple):
    name: str
    more_is_better: bool = False
    is_the_answer: bool = False  # so the stars' bounds would give it away


class Outcome(NamedTuple):
    measure: float | None  # None if the attempt failed outright
    story: str  # what happened, in the player's own numbers
    facts: dict[str, float | str]


Kind = TypeVar("Kind", bound=Spec)


class Mission(Generic[Kind]):
    def __init__(self, mission_id: str, spec: Kind, level: Level, attempt: type["Attempt[Kind]"]) -> None:
        self.id, self.spec, self.level, self._attempt = mission_id, spec, level, attempt
        self.kind, self.title, self.chapter = spec.kind, plain(spec.title, 40), plain(spec.chapter, 24)
        self.measure, self.solver = attempt.measure_of(spec), Solver(level)
        self._check_words()
        self._check_stars()
        with located("training"):
            self.settings()
        if issubclass(attempt, GridAttempt):
            _ = self.grid
        attempt.check(self)

    @property
    def grid(self) -> GridLevel:
        if not isinstance(self.level, GridLevel):
            raise ExplorerError(
                f"a {self.kind} mission is played on a grid", "Use a level with a map.", "level"
            )
        return self.level

    def attempt(self, seed: int) -> "Attempt[Kind]":
        return self._attempt(self, seed)

    def audit(self, progress: Progress) -> None:
        self._attempt.audit(self, progress)

    def settings(self, changes: Options | None = None, seed: int = 0) -> Settings:
        return resolve(self.level, (changes or Options()).over(self.spec.training).changed({"seed": seed}))

    @cached_property
    def goals(self) -> list[Goal]:
        return [
            Goal(at_least=at) if self.measure.more_is_better else Goal(at_most=at) for at in self.spec.stars
        ]

    def stars(self, measure: float | None) -> int:
        return 0 if measure is None else sum(goal.accepts(measure) for goal in self.goals)

    def card(self, outcome: Outcome) -> str:
        def fact(name: re.Match[str]) -> str:
            value = outcome.facts[name[1]]
            return value if isinstance(value, str) else number(value, 2)

        return plain(FACT.sub(fact, self.spec.card), 2 * LONGEST_CARD)

    @cached_property
    def fingerprint(self) -> str:
        """Results outlive a change of words or of stars, but not a change of the task."""
        task = msgspec.structs.replace(
            self.spec,
            title="",
            chapter="",
            brief="",
            hints=[],
            card="",
            book="",
            stars=[],
            level=self.level.fingerprint,
            **{key: msgspec.UNSET for key in MANNERS if hasattr(self.spec, key)},
        )
        return hashlib.sha256(msgspec.json.encode(task)).hexdigest()[:32]

    def _check_words(self) -> None:
        spec = self.spec
        texts = [("brief", spec.brief, LONGEST_BRIEF), ("card", spec.card, LONGEST_CARD)]
        for key, text, most in [*texts, *(("hints", hint, LONGEST_BRIEF) for hint in spec.hints)]:
            if (length := len(" ".join(text.split()))) > most:
                raise ExplorerError(f"it has {length} characters, and {most} fit", "Shorten it.", key)
        for name in FACT.findall(spec.card):
            if name not in self._attempt.FACTS:
                problem = f"a {spec.kind} mission has no fact {{{name}}}"
                raise ExplorerError(problem, suggest(name, self._attempt.FACTS), "card")

    def _check_stars(self) -> None:
        stars, rising = self.spec.stars, self.measure.more_is_better
        if len(stars) != 3 or stars != sorted(stars, reverse=not rising):
            order = "rising" if rising else "falling"
            cure = f"Give the {self.measure.name} for one, two and three stars, in {order} order."
            raise ExplorerError("these are not three steps from easy to hard", cure, "stars")


class Attempt(Generic[Kind]):
    """One try at a mission. Methods that take a Progress are slow, and belong on a background thread."""

    MEASURE: ClassVar[Measure]
    FACTS: ClassVar[tuple[str, ...]]

    def __init__(self, mission: Mission[Kind], seed: int) -> None:
        self.mission, self.spec, self.level, self.seed = mission, mission.spec, mission.level, seed
        self.outcome: Outcome | None = None

    @classmethod
    def measure_of(cls, spec: Kind) -> Measure:
        return cls.MEASURE

    @classmethod
    def check(cls, mission: Mission[Kind]) -> None:
        """Refuse a file that could not be played."""

    @classmethod
    def audit(cls, mission: Mission[Kind], progress: Progress) -> None:
        """A slower check, for its author: that it can be won, and not by doing nothing."""

    @property
    def earned(self) -> float | None:
        """The measure that it is already sure of."""
        return self.outcome.measure if self.outcome else None

    def prepare(self, progress: Progress) -> None:
        """Whatever must be worked out before the first key."""

    def solver(self, progress: Progress) -> Solver:
        return self.mission.solver.reporting_to(progress)


class GridAttempt(Attempt[Kind]):
    level: GridLevel


def check_range(mission: Mission[Kind], idle: Outcome | None, best: float | None) -> None:
    if idle and mission.stars(idle.measure):
        raise ExplorerError(
            "doing nothing earns a star", "Make the start worse, or the bounds stricter.", "stars"
        )
    if mission.stars(best) < 3:
        problem = "nothing on offer works" if best is None else f"the best possible is {number(best)}"
        raise ExplorerError(
            f"three stars cannot be earned: {problem}", "Change the choices or the bounds.", "stars"
        )


def needs_certainty(mission: Mission[Kind]) -> None:
    model = mission.level.model
    if not model.deterministic or len(model.starts) > 1:
        cure = "Use one start, and no slip or ghosts."
        raise ExplorerError(f"a {mission.kind} mission needs certain moves", cure, "level")
