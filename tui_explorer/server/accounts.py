"""Names and their password hashes: one file for each name, so that two processes never clash."""

import secrets
import time
import unicodedata
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from tui_explorer import files
from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.lab.classroom import Classroom

MOST_ACCOUNTS = 2000
UNREADABLE = "unreadable"
TEMPORARY = "temporary "
READABLE = "abcdefghjkmnpqrstuvwxyz23456789"  # no characters that look alike on a projector

# Argon2id with 19 MiB, so that a whole class can log in at once.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def readable_secret() -> str:
    return "-".join("".join(secrets.choice(READABLE) for _ in range(4)) for _ in range(2))


def one_time_record(password: str) -> str:
    return TEMPORARY + HASHER.hash(password)


class Accounts:
    def __init__(self, classroom: Classroom) -> None:
        self._classroom, self._folder = classroom, classroom.accounts

    def record(self, name: str) -> str | None:
        """It changes with the password, and is None if there is no such name."""
        try:
            return (self._folder / name).read_text(errors="replace")
        except FileNotFoundError:
            return None
        except OSError:  # no password matches this, and no other name is affected
            return UNREADABLE

    def create(self, name: str, hashed: str) -> None:
        if self.record(name) is not None:
            raise ExplorerError("someone has just taken that name", "Log in with another.")
        if len(self._classroom.names()) >= MOST_ACCOUNTS:
            raise ExplorerError("the server has no room for more names", "Ask your instructor.")
        self._move_home_aside(name)  # a removed student's process may have saved one last time
        self.store(name, hashed)

    def store(self, name: str, record: str) -> None:
        self._classroom.write(self._folder / name, record)

    def reset(self, typed: str) -> str:
        """A password for one login. Merely clearing the old one would let any classmate take the name."""
        password, name = readable_secret(), self.known(typed)
        self.store(name, one_time_record(password))
        return password

    def remove(self, typed: str) -> None:
        """Frees the name. Its work is moved aside, so the next holder of the name starts afresh."""
        name = self.known(typed)
        with files.reporting("remove", self._folder / name):
            (self._folder / name).unlink()
        self._move_home_aside(name)

    def move(self, old: str, new: str) -> None:
        """The password and the work go with the name."""
        home = self._classroom.home
        with files.reporting("rename", self._folder / old):
            self._move_home_aside(new)
            with suppress(FileNotFoundError):
                home(old).data.rename(home(new).data)
            (self._folder / old).rename(self._folder / new)

    def _move_home_aside(self, name: str) -> None:
        home = self._classroom.home(name).data
        if not home.exists():
            return
        with files.reporting("move", home):
            home.rename(
                files.make_folder(self._classroom.folder / "removed", 0o700) / f"{name}-{time.time_ns()}"
            )

    def known(self, typed: str) -> str:
        if typed.lower() not in (names := self._classroom.names()):
            cure = suggest(typed.lower(), names) if names else "Nobody has logged in; check --data."
            raise ExplorerError(f"there is no student '{typed}'", cure)
        return typed.lower()


def normalised(password: str) -> str:
    """As SSH's password method delivers it, so that one password serves with every client."""
    return unicodedata.normalize("NFKC", password)


def is_password(record: str, password: str) -> bool:
    for spelling in {password, normalised(password)}:  # release 1.0 hashed it as typed
        with suppress(VerificationError, InvalidHashError):
            return HASHER.verify(record.removeprefix(TEMPORARY), spelling)
    return False
