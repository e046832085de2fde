"""Bait: place rewards to steer a learner, who is then scored on the true ones."""

from typing import Annotated

import msgspec
from msgspec import Meta

from tui_explorer.errors import ExplorerError
from tui_explorer.missions.mission import GridAttempt, Measure, Mission, Outcome, Spec
from tui_explorer.missions.trials import Aim, Trial, Verdict, check_length, judge, typical_trial
from tui_explorer.progress import Progress
from tui_explorer.text import counted
from tui_explorer.world.grid import Cell, GridLevel
from tui_explorer.world.model import Reward
from tui_explorer.world.tiles import TileSpec

SYMBOLS = "+-*"


class BaitSpec(Spec, frozen=True, kw_only=True):
    tokens: list[Reward]  # what each kind pays, in place of the step reward, whenever it is landed on
    runs: Annotated[int, Meta(ge=1, le=99)] = 5
    aim: Aim = Aim()


class Bait(GridAttempt[BaitSpec]):
    MEASURE = Measure("tokens")
    FACTS = ("tokens", "runs", "score", "training_score", "passed", "first_score", "first_passed")

    def __init__(self, mission: Mission[BaitSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.placed: dict[Cell, int] = {}  # the kind of token, by its place in the spec
        self._as_run = dict(self.placed)
        self.baited = self.level
        self.trial: Trial | None = None  # the latest run
        self.verdicts: list[Verdict] = []  # the first is without bait

    @classmethod
    def check(cls, mission: Mission[BaitSpec]) -> None:
        if not 1 <= len(mission.spec.tokens) <= len(SYMBOLS):
            raise ExplorerError("that is not a few kinds", f"Give 1 to {len(SYMBOLS)} rewards.", "tokens")
        if not mission.grid.tiles.keys().isdisjoint(SYMBOLS):
            raise ExplorerError(
                f"the tokens are drawn as {SYMBOLS}", "Use other letters for its tiles.", "level"
            )
        check_length(mission.settings(), mission.level)

    def toggle(self, cell: Cell) -> None:
        """Each kind of token in turn, and then none."""
        if self.level.rows[cell[0]][cell[1]] != ".":
            raise ExplorerError("A token needs bare floor")
        if cell not in self.placed and len(self.placed) >= self.spec.stars[0]:
            raise ExplorerError("You have no tokens left", "Take one back.")
        if (kind := self.placed.pop(cell, -1) + 1) < len(self.spec.tokens):
            self.placed[cell] = kind
        rows = [list(row) for row in self.level.rows]
        for (row, column), kind in self.placed.items():
            rows[row][column] = SYMBOLS[kind]
        tokens = {SYMBOLS[kind]: TileSpec("token", reward) for kind, reward in enumerate(self.spec.tokens)}
        spec = msgspec.structs.replace(
            self.level.spec, map="\n".join(map("".join, rows)), tiles=self.level.spec.tiles | tokens
        )
        self.baited = GridLevel(self.level.id, spec)

    def prepare(self, progress: Progress) -> None:
        self._run(progress)

    def _run(self, progress: Progress) -> Verdict:
        solver, settings = self.solver(progress), self.mission.settings()
        verdict = judge(solver, settings, self.spec.aim, self.baited)
        self.trial = typical_trial(solver, settings, verdict, self.baited)
        self.verdicts.append(verdict)
        self._as_run = dict(self.placed)
        return verdict

    @property
    def is_as_run(self) -> bool:
        """Whether the tokens lie as they did for the latest run."""
        return self.placed == self._as_run

    def run(self, progress: Progress) -> None:
        verdict, first, tokens = self._run(progress), self.verdicts[0], len(self.placed)
        runs = len(self.verdicts) - 1
        facts: dict[str, float | str] = {name: getattr(verdict, name) for name in self.FACTS[2:5]}
        facts |= {"tokens": tokens, "runs": runs, "first_score": first.score, "first_passed": first.passed}
        story = f"With {counted(tokens, 'token')}, {verdict.story}"
        if verdict.is_enough or runs >= self.spec.runs:
            self.outcome = Outcome(tokens if verdict.is_enough else None, story, facts)
