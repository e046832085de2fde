"""A server's folder: the students' homes, and the class board that every screen reads."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from tui_explorer import files, forms
from tui_explorer.coaching.review import review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab_file import Lab, LabLevel
from tui_explorer.lab.standing import Standing, no_standing, standing, work_in
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import Scorebook

Stored = TypeVar("Stored", bound=Struct)
OWNER_ONLY = 0o600


class Board(Struct, frozen=True):
    standings: list[Standing] = []
    agent: dict[str, float] = {}  # the default agent's expected score, by level id
    server: int = 0  # its process id, while it runs

    @property
    def is_live(self) -> bool:
        try:
            return bool(self.server) and os.getpgid(self.server) >= 0
        except OSError:
            return False


@dataclass(frozen=True)
class Classroom:
    folder: Path

    @classmethod
    def at(cls, folder: Path | None) -> "Classroom":
        return cls((folder or Home.default().data / "server").absolute())

    @property
    def accounts(self) -> Path:
        return self.folder / "accounts"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    def home(self, name: str) -> Home:
        return Home.at(self.folder / "students" / name)

    def names(self) -> list[str]:
        return sorted(path.name for path in self.accounts.glob("[!.]*"))

    def save(self, value: Lab | Board) -> None:
        files.write_text(self._path(type(value)), msgspec.json.encode(value).decode(), OWNER_ONLY)

    def has(self, kind: type) -> bool:
        return self._path(kind).exists()

    def load(self, kind: type[Stored]) -> Stored:
        path, cure = self._path(kind), "Run `tui-explorer serve` first, or name its folder with --data."
        try:
            return forms.decode(files.read_text(path), kind)
        except (ExplorerError, msgspec.DecodeError):
            raise ExplorerError("no server has left its files here", cure, str(self.folder)) from None

    def _path(self, kind: type) -> Path:
        return self.folder / f"{kind.__name__.lower()}.json"

    def standing(self, lab: Lab, name: str, rate: bool = False) -> Standing:
        book = Scorebook(self.home(name).scorebook)
        try:
            if rate:
                book.rated_entries()
            return standing(lab, name, work_in(book))
        except ExplorerError as error:
            return no_standing(lab, name, error)


class Mistakes:
    """Where a class errs on one level. Each game is reviewed once."""

    def __init__(self, classroom: Classroom, lab_level: LabLevel) -> None:
        self._classroom, self._lab_level, self.level = classroom, lab_level, lab_level.level()
        self._solver = lab_level.solver()
        self._reviewed: dict[str, int] = {}
        self.count: Counter[int] = Counter()  # by state

    def catch_up(self, board: Board) -> None:
        count = self.count.copy()  # the screen's thread is reading the old one
        for each in board.standings:
            seen = self._reviewed.get(each.name, 0)
            if each.games.get(self._lab_level.id, 0) <= seen:
                continue
            with suppress(ExplorerError):  # one damaged scorebook does not hide the class
                book = Scorebook(self._classroom.home(each.name).scorebook)
                games = book.games(self.level, with_helped=False)
                self._reviewed[each.name] = len(games)
                for game in games[seen:]:
                    # A state counts once a game, so one robot bumping a wall does not outweigh the class.
                    verdicts = review_game(game, self._solver).verdicts
                    count.update({verdict.move.state for verdict in verdicts if verdict.is_faulty})
        self.count = count
