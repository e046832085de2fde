"""What a lab can ask for, and the work that counts towards it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tui_explorer.coaching.quiz import Question
from tui_explorer.errors import ExplorerError
from tui_explorer.missions.goal import SLACK, Goal
from tui_explorer.text import counted, number, plain
from tui_explorer.training.settings import Settings
from tui_explorer.world.options import Options


class Training(Struct, frozen=True):
    """A finished run. Its settings give the same table again."""

    level: str  # the fingerprint
    settings: Settings
    score: float


class Answer(Struct, frozen=True):
    level: str
    question: Question
    typed: str


class Task(Goal, frozen=True, kw_only=True):
    """Its bounds are on the skill, or on the agent's expected score."""

    kind: Literal["skill", "train", "quiz"]
    text: str = ""
    using: Options = Options()  # settings that the run must have
    up_to: Options = Options()  # and those that it must not exceed
    questions: Annotated[int, Meta(ge=1, le=1000)] | None = None

    def check(self, par: float) -> None:
        needed = {"skill": ["at_least"], "train": ["at_least", "at_most"], "quiz": ["questions"]}[self.kind]
        allowed = {"kind", "text", *needed, *(["using", "up_to"] if self.kind == "train" else [])}
        given = {key for key in self.__struct_fields__ if getattr(self, key) not in (None, Options())}
        if extra := sorted(given - allowed):
            raise ExplorerError(f"a {self.kind} task has no '{extra[0]}'", "Remove it, or change the kind.")
        if given.isdisjoint(needed):
            raise ExplorerError("this task has no target", f"Give {' or '.join(needed)}.")
        if self.at_least is not None and self.at_least > par + SLACK:
            problem = f"par is {number(par, 6)}, so nobody can expect {self.at_least:g}"
            raise ExplorerError(problem, "Ask for par or less.", "at_least")
        if self.at_least is not None and self.at_most is not None and self.at_most < self.at_least:
            raise ExplorerError("it is below at_least", "Swap the two.", "at_most")
        if words := [name for name, value in self.up_to.given().items() if isinstance(value, str)]:
            raise ExplorerError(f"{words[0]} is not a number", "Put it in `using`.", "up_to")

    def accepts_run(self, run: Training) -> bool:
        limits = [(getattr(run.settings, name), most) for name, most in self.up_to.given().items()]
        within = all(value is not None and value <= most for value, most in limits)
        return within and run.settings.obeys(self.using) and self.accepts(run.score)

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
