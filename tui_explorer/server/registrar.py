"""Keeping the term and the roll up to date. One writer serves every screen that shows them."""

import logging
import os
import time
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.room import Member, Roll, agent_key
from tui_explorer.lab.roster import Person, Roster
from tui_explorer.lab.standing import Standing
from tui_explorer.lab.term import Term, source_of
from tui_explorer.play.cpu import CpuShare
from tui_explorer.server.seat import HOSTED_STATES
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve

log = logging.getLogger(__name__)

AT_RISK = "Until then students' work may not be saved, so ask them to stay logged in."


def _check_fits(lab: Lab) -> None:
    for lab_level in lab.levels:
        lab_level.level().check_fits(HOSTED_STATES)


class Registrar:
    """`tell` hears what the instructor should. With no `source`, the labs come from where they last did."""

    def __init__(
        self, classroom: Classroom, source: str | None, tell: Callable[[str], None] = log.info
    ) -> None:
        self._classroom, self._tell = classroom, tell
        stored = classroom.term() if classroom.has_term else Term(source="course")
        self.term, self._problems = (
            replace(stored, source=source_of(source)) if source else stored,
            list[str](),
        )
        self._files = self.term.stamp()
        if self.term.source:
            self.term, problems = self.term.reread(_check_fits, is_live=False)
            if problems and (source or not self.term.served):
                raise problems[0]
            self._report(stored, problems)
        else:
            tell("This is the stored copy of the lab. Give --lab to serve its file, and follow its edits.")
        self._saved: dict[type, object] = {}
        self._known: dict[str, tuple[object, object, dict[str, Standing]]] = {}
        self._agent: dict[str, float] = {}
        self._failure = ""

    def follow_edits(self) -> None:
        if self.term.source and (stamp := self.term.stamp()) != self._files:
            before, self._files = self.term, stamp
            self.term, problems = self.term.reread(_check_fits, is_live=True)
            self._report(before, problems)

    def _report(self, before: Term, problems: list[ExplorerError]) -> None:
        known = {lab.id: lab for lab in before.labs}
        for lab in self.term.offered:
            if lab.id in known and lab != known[lab.id]:
                self._tell(f"{lab.name} has changed. Ticks that were earned are kept.")
        for lab in before.offered:
            if lab.id not in self.term.served and lab.tasks:
                self._tell(
                    f"{lab.name} is no longer served. Its marks are kept: see `results --lab {lab.id}`."
                )
        news = [f"{error} The last good version, if any, is still served." for error in problems]
        for problem in news:
            if problem not in self._problems:
                self._tell(problem)
        self._problems = news

    def train_agents(self, cpu: CpuShare) -> None:
        """It never returns, as labs may be added."""
        while True:
            for level in [level for lab in self.term.open_labs() for level in lab.levels]:
                if agent_key(level) not in self._agent:
                    run = Run(level.level(), resolve(level.level(), level.lock))
                    policy = run.finish(lambda share: cpu.rest_behind_all()).policy()
                    self._agent = self._agent | {agent_key(level): level.solver().evaluate(policy).score}
            time.sleep(1)

    def publish(self, online: Mapping[str, float], running: bool = True) -> None:
        """`online` has the time of each login."""
        try:
            self._save(self.term)
            roster, hand = self._classroom.load(Roster), self._classroom.hand
            members = [
                Member(
                    person.login,
                    roster.on_boards(person),
                    person.name or person.login,
                    self._standings(person),
                    online.get(person.login, 0.0),
                    person.login in online and hand(person.login).exists(),
                )
                for person in self._classroom.people()
            ]
            self._save(Roll(members, self._agent, self._problems, os.getpid() if running else 0))
            self._failure = ""
        except ExplorerError as error:  # the next round tries again
            if str(error) != self._failure:
                self._tell(f"{error} {AT_RISK}")
            self._failure = str(error)

    def _save(self, value: Term | Roll) -> None:
        if value != self._saved.get(type(value)):
            self._classroom.save(value)
            self._saved[type(value)] = value

    def _standings(self, person: Person) -> dict[str, Standing]:
        """The file changes with every move that is put by, and the work in it far less often."""
        book, labs = self._classroom.book(person.login), self.term.offered
        was_saved, was, standings = self._known.get(person.login, (None, None, {}))
        saved = (book.path.exists() and book.path.stat().st_mtime_ns, person, labs)
        if saved != was_saved:
            if (now := (book.extent(), person, labs)) != was:
                standings = {lab.id: self._classroom.standing(lab, person) for lab in labs}
            self._known[person.login] = (saved, now, standings)
        return standings
