"""Work that counts towards a goal, kept in the scorebook as JSON."""

import time
from typing import TypeVar

import msgspec
from msgspec import Struct

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.storage.scorebook import Scorebook


class Evidence(Struct, frozen=True, kw_only=True, omit_defaults=True):
    at: float = 0.0  # in seconds since 1970; work that release 1.1 or earlier stored has none


Kind = TypeVar("Kind", bound=Evidence)


class Result(Evidence, frozen=True):
    """One finished attempt at a mission."""

    mission: str  # the fingerprint
    seed: int
    measure: float | None


def dated(work: Kind) -> Kind:
    return msgspec.structs.replace(work, at=time.time())


def add_work(book: Scorebook, work: Evidence) -> None:
    book.add_work(type(work).__name__, msgspec.json.encode(work).decode())


def stored_work(book: Scorebook, kind: type[Kind]) -> list[Kind]:
    try:
        return [forms.decode(body, kind) for body in book.work(kind.__name__)]
    except msgspec.DecodeError:
        raise ExplorerError("the scorebook is damaged", "Restore it from a copy.", str(book.path)) from None
