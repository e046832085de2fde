"""What goes on in the room. The server writes the Roll, and the instructor's board writes the Room."""

import os
from collections import Counter
from contextlib import suppress

from msgspec import Struct

from tui_explorer.coaching.review import review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.lab.rounds import Round
from tui_explorer.lab.standing import Standing

STUCK_MISSES, STUCK_SECONDS = 3, 600


def is_running(process: int) -> bool:
    try:
        return bool(process) and os.getpgid(process) >= 0
    except OSError:
        return False


class Member(Struct, frozen=True):
    login: str
    shown: str  # on boards
    name: str
    standings: dict[str, Standing]  # by lab id
    since: float = 0.0  # when they logged in, while they are playing
    hand: bool = False

    def trouble(self, lab: Lab, now: float) -> str:
        """What they are stuck on, if they are."""
        standing = self.standings.get(lab.id)
        if not (self.since and standing and len(standing.done) == len(lab.tasks)) or all(standing.done):
            return ""
        place, misses = standing.struggle or (standing.done.index(False), 0)
        level, task = lab.tasks[place]
        waited = now - max(self.since, standing.last_tick)
        if misses < STUCK_MISSES and waited < STUCK_SECONDS:
            return ""
        why = f"{misses} misses" if misses >= STUCK_MISSES else f"no tick for {waited // 60:.0f} minutes"
        return f"task {place + 1} ({level.id + ' ' if level else ''}{task.kind}): {why}"


class Roll(Struct, frozen=True):
    members: list[Member] = []
    agent: dict[str, float] = {}  # the default agent's expected score, by `agent_key`
    problems: list[str] = []  # with the lab files
    server: int = 0  # its process id, while it runs

    @property
    def is_live(self) -> bool:
        return is_running(self.server)

    def shown_names(self) -> dict[str, str]:
        return {each.login: each.shown for each in self.members}


def agent_key(level: LabLevel) -> str:
    return f"{level.fingerprint} {level.lock}"


class Room(Struct, frozen=True):
    message: str = ""
    said_at: float = 0.0
    watched: str = ""  # a login
    watcher: int = 0  # the board's process id
    round: Round | None = None

    def is_watching(self, login: str) -> bool:
        return self.watched == login and is_running(self.watcher)


class Mistakes:
    """Where a class errs on one level of one lab. Each game is reviewed once."""

    def __init__(self, classroom: Classroom, lab: Lab, lab_level: LabLevel) -> None:
        self._classroom, self._lab, self._lab_level, self.level = classroom, lab, lab_level, lab_level.level()
        self._reviewed: dict[str, int] = {}
        self.count: Counter[int] = Counter()  # by state

    def catch_up(self, roll: Roll) -> None:
        count = self.count.copy()  # the screen's thread is reading the old one
        for member in [] if self._lab_level.generate else roll.members:
            seen, standing = self._reviewed.get(member.login, 0), member.standings.get(self._lab.id)
            if not standing or standing.games.get(self._lab_level.id, 0) <= seen:
                continue
            with suppress(ExplorerError):  # one damaged scorebook does not hide the class
                book = self._classroom.book(member.login).only(self._lab.stamps)
                games = book.games(self.level, with_helped=False)
                self._reviewed[member.login] = len(games)
                for game in games[seen:]:
                    count.update(review_game(game, self._lab_level.solver()).faulty_states)
        self.count = count
