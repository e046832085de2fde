"""Stepping a run. If the code is the student's own, each update is held against the right one."""

import time
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_explorer.algorithms.learner import NO_ACTION
from tui_explorer.errors import ExplorerError
from tui_explorer.training.run import Run

if TYPE_CHECKING:
    from tui_explorer.homework.learner_file import LearnerFile

LONGEST_SKIP = 0.4  # seconds


class Wrong(NamedTuple):
    state: int
    action: int
    stored: float
    right: float


class Tutor:
    def __init__(self, run: Run, learner: "LearnerFile | None") -> None:
        self.run, self._learner = run, learner if run.author else None
        self.wrong: Wrong | None = None  # in the latest update
        self.first_wrong = 0  # an update's number
        self.error: ExplorerError | None = None
        self.printed = ""  # the last line, if the latest update printed

    def step(self, action: int = NO_ACTION) -> None:
        if not self._learner:
            return self.run.step(action)
        right, said = self.run.q.copy(), self._learner.said
        try:
            self.run.step(action)
        except ExplorerError as error:
            self.error = error
            return
        self.printed = "".join(self._learner.printed[-1:]) if self._learner.said > said else ""
        update, self.wrong = self.run.last_update(), None
        assert update
        right[update.state, update.action] += update.alpha * (update.target - update.old)
        for entry in map(tuple, np.argwhere(~np.isclose(self.run.q, right, 1e-6, 1e-9))[:1].tolist()):
            self.wrong = Wrong(*entry, float(self.run.q[entry]), float(right[entry]))  # type: ignore[call-arg]
            self.first_wrong = self.first_wrong or self.run.steps

    def skip(self, episodes: int) -> None:
        """It stops at the first update that differs."""
        if not self._learner:
            return self.run.skip(episodes)
        until, deadline, was_right = (
            self.run.episodes + episodes,
            time.monotonic() + LONGEST_SKIP,
            not self.first_wrong,
        )
        while self.run.episodes < until and not (self.error or (was_right and self.first_wrong)):
            self.step()
            if time.monotonic() > deadline:
                return
