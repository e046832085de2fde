"""What a lab can ask for, and the work that counts towards it."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from tui_explorer.coaching.quiz import Question, read_number
from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.missions.evidence import Evidence
from tui_explorer.missions.goal import SLACK, Goal
from tui_explorer.text import counted, number, plain
from tui_explorer.training.settings import Settings
from tui_explorer.world.model import Reward
from tui_explorer.world.options import Options

Amount = Annotated[float, Meta(ge=0, le=1e6)]
ON_A_LEVEL = ("skill", "train", "quiz")
KEYS = {  # for each kind: the keys of which it needs one, and the others that it may have
    "skill": (("at_least", "within"), ()),
    "train": (("at_least", "at_most", "within"), ("using", "up_to")),
    "quiz": (("questions",), ()),
    "mission": (("mission",), ("stars",)),
    "number": (("answer",), ("within", "tries")),
    "choice": (("answer",), ("choices", "tries")),
}
TRIES = {"number": 3, "choice": 1}
USUAL_TOLERANCE = 0.0051  # two decimals are enough
MOST_CHOICES = 8


class Training(Evidence, frozen=True):
    """A finished run. Its settings give the same table again."""

    level: str  # the fingerprint
    settings: Settings
    score: float


class Answer(Evidence, frozen=True):
    level: str
    question: Question
    typed: str


class Reply(Evidence, frozen=True):
    """To one of the instructor's own questions."""

    task: str  # its id
    typed: str


class Task(Goal, frozen=True, kw_only=True, omit_defaults=True):
    """Its bounds are on the skill, the agent's expected score, or the mission's measure."""

    kind: Literal["skill", "train", "quiz", "mission", "number", "choice"]
    id: str = ""  # by which it keeps its marks when the lab is edited
    text: str = ""
    points: Amount = 1
    within: Amount | None = None  # of par, or of the answer
    using: Options = Options()  # settings that the run must have
    up_to: Options = Options()  # and those that it must not exceed
    questions: Annotated[int, Meta(ge=1, le=1000)] | None = None
    mission: str = ""
    stars: Annotated[int, Meta(ge=1, le=3)] | None = None
    answer: str | Reward | None = None
    choices: list[str] = []
    tries: Annotated[int, Meta(ge=1, le=100)] | None = None

    def check(self, par: float | None) -> None:
        """`par` is None for a task that belongs to no level."""
        needed, optional = KEYS[self.kind]
        given = {key for key in self.__struct_fields__ if getattr(self, key) not in (None, "", [], {})}
        if extra := sorted(given - {"kind", "id", "text", "points", *needed, *optional}):
            raise ExplorerError(f"a {self.kind} task has no '{extra[0]}'", "Remove it, or change the kind.")
        if given.isdisjoint(needed):
            raise ExplorerError("this task has no target", f"Give {' or '.join(needed)}.")
        if {"at_least", "within"} <= given:
            raise ExplorerError("both at_least and within are given", "Keep one of them.")
        if par is None and self.kind in ON_A_LEVEL:
            raise ExplorerError(f"a {self.kind} task needs a level", "Write it as [[level.task]].")
        if par is not None and self.at_least is not None and self.at_least > par + SLACK:
            problem = f"par is {number(par, 6)}, so nobody can expect {self.at_least:g}"
            raise ExplorerError(problem, "Ask for par or less.", "at_least")
        if self.at_least is not None and self.at_most is not None and self.at_most < self.at_least:
            raise ExplorerError("it is below at_least", "Swap the two.", "at_most")
        if words := [name for name, value in self.up_to.given().items() if isinstance(value, str)]:
            raise ExplorerError(f"{words[0]} is not a number", "Put it in `using`.", "up_to")
        if self.is_question:
            self._check_question()

    def _check_question(self) -> None:
        if not self.text:
            raise ExplorerError("the question has no text", 'Add text = "...".')
        choices = [_folded(each) for each in self.choices]
        if self.kind == "number":
            _ = self._right_number
        elif not 2 <= len(set(choices)) == len(choices) <= MOST_CHOICES:
            raise ExplorerError("these will not do", f"Give 2 to {MOST_CHOICES} that differ.", "choices")
        elif _folded(self.answer) not in choices:
            raise ExplorerError(
                "it is not among the choices", suggest(str(self.answer), self.choices), "answer"
            )

    def at_par(self, par: float) -> "Task":
        """With `within` turned into a bound, for a level of this par."""
        is_relative = self.within is not None and self.kind in ON_A_LEVEL
        return replace(self, at_least=par - (self.within or 0)) if is_relative else self

    @property
    def is_question(self) -> bool:
        return self.kind in TRIES

    @property
    def most_tries(self) -> int:
        return self.tries or TRIES[self.kind]

    @property
    def _right_number(self) -> float:
        return read_number(self.answer) if isinstance(self.answer, str) else self.answer or 0.0

    def read_reply(self, typed: str, by_letter: dict[str, str]) -> str:
        """A choice is kept as its words, which outlast a change of order. What is no answer costs no try."""
        if self.kind == "number":
            read_number(typed)
            return typed
        if typed.lower() not in by_letter:
            raise ExplorerError("That is not one of the choices", f"Type one of: {', '.join(by_letter)}.")
        return by_letter[typed.lower()]

    def accepts_reply(self, typed: str) -> bool:
        if self.kind == "choice":
            return _folded(typed) == _folded(self.answer)
        tolerance = USUAL_TOLERANCE if self.within is None else self.within + SLACK
        return abs(read_number(typed) - self._right_number) <= tolerance

    def accepts_run(self, run: Training) -> bool:
        settings, limits = run.settings, self.up_to.given()
        for rate in ("alpha", "epsilon"):  # what is asked of a rate holds from the first step to the last
            schedule, start, end = settings[f"{rate}_schedule"], settings[rate], settings[f"{rate}_end"]
            end = {"constant": start, "visits": 0}.get(schedule, end)
            if rate in limits and end > limits[rate]:
                return False
            is_fixed = rate in self.using and self.using.keys().isdisjoint(
                (f"{rate}_schedule", f"{rate}_end")
            )
            if is_fixed and (end != start if run.at else end > start):  # undated work was marked by its start
                return False
        within = all(
            settings.get(name) is not None and settings[name] <= most for name, most in limits.items()
        )
        return within and settings.obeys(self.using) and self.accepts(run.score)

    @property
    def wording(self) -> str:
        if self.text:
            return plain(self.text, limit=300)
        if self.kind == "quiz":
            return f"Answer {counted(self.questions or 0, 'quiz question')} (z)."
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        target = " and ".join(f"{words} {value:g}" for words, value in bounds if value is not None)
        if self.kind == "skill":
            return f"Play a game with a skill of {target}."
        terms = [f"{name} {value}" for name, value in self.using.given().items()]
        terms += [f"{name} up to {value}" for name, value in self.up_to.given().items()]
        return f"Train an agent that expects {target}{', with ' if terms else ''}{', '.join(terms)}."


def _folded(choice: object) -> str:
    return plain(f"{choice:g}" if isinstance(choice, float) else str(choice)).casefold()
