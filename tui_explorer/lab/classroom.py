"""A server's folder: the students' homes, and the files through which the server and every screen talk."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Struct

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.personal import for_student
from tui_explorer.lab.roster import Person, Roster
from tui_explorer.lab.standing import Standing, no_standing, standing, work_in
from tui_explorer.lab.term import FORMAT, Term
from tui_explorer.storage.home import Home
from tui_explorer.storage.scorebook import Scorebook

Stored = TypeVar("Stored", bound=Struct)
OWNER_ONLY = 0o600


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

    def hand(self, name: str) -> Path:
        """It exists while the student's hand is up."""
        return self.home(name).data / "hand"

    def screen(self, name: str) -> Path:
        return self.home(name).data / "screen.json"

    def names(self) -> list[str]:
        return sorted(path.name for path in self.accounts.glob("[!.]*"))

    def save(self, value: Struct) -> None:
        self.write(self._path(type(value)), msgspec.json.encode(value).decode())

    def write(self, path: Path, text: str) -> None:
        files.write_text(files.make_folder(path.parent, 0o700) / path.name, text, OWNER_ONLY)
        with files.reporting("write", path):
            for made in (path, path.parent):  # under sudo they would be root's
                os.chown(made, self.folder.stat().st_uid, -1)

    def stamp(self, kind: type) -> tuple[int, int] | None:
        """It changes each time that the file is saved, and is None if there is none."""
        try:
            return (status := self._path(kind).stat()).st_ino, status.st_mtime_ns
        except OSError:
            return None

    def load(self, kind: type[Stored]) -> Stored:
        """A blank one, if there is no such file."""
        stamp = self.stamp(kind)
        return kind() if stamp is None else cast(Stored, _loaded(self._path(kind), cast(Any, kind), stamp))

    @property
    def has_term(self) -> bool:
        return bool(self.stamp(Term) or self.stamp(Lab))

    def term(self) -> Term:
        if not self.has_term:
            cure = "Run `tui-explorer serve` first, or name its folder with --data."
            raise ExplorerError("no server has left its files here", cure, str(self.folder))
        term = self.load(Term) if self.stamp(Term) else Term.from_format_1(self.load(Lab))
        if term.format > FORMAT:
            raise ExplorerError(
                "a newer release wrote this folder", "Upgrade tui-explorer.", str(self.folder)
            )
        return term

    def _path(self, kind: type) -> Path:
        return self.folder / f"{kind.__name__.lower()}.json"

    def book(self, name: str) -> Scorebook:
        return Scorebook(self.home(name).scorebook)

    def standing(self, lab: Lab, person: Person) -> Standing:
        try:
            work = work_in(self.book(person.login), lab)
            own = for_student(lab, person.key) if any(work) else lab
            return standing(own, person.login, work, person.due(lab))
        except ExplorerError as error:
            return no_standing(lab, person.login, error)

    def people(self) -> list[Person]:
        """Everyone who has an account."""
        listed = {each.login: each for each in self.load(Roster).people}
        return [listed.get(login) or Person(login) for login in self.names()]


@lru_cache(maxsize=8)
def _loaded(path: Path, kind: type[Struct], stamp: object) -> Struct:
    try:
        return forms.decode(files.read_text(path, limit=10 * files.MAX_TEXT_BYTES), kind)
    except msgspec.DecodeError as error:
        raise ExplorerError(f"it is damaged ({error})", "Restore it from a copy.", str(path)) from None
