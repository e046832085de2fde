"""Work that counts towards a goal, kept in the scorebook as JSON."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.storage.scorebook import Scorebook

Kind = TypeVar("Kind", bound=Struct)


class Result(Struct, frozen=True):
    """One finished attempt at a mission."""

    mission: str  # the fingerprint
    seed: int
    measure: float | None


def add_work(book: Scorebook, work: Struct) -> None:
    book.add_work(type(work).__name__, msgspec.json.encode(work).decode())


def stored_work(book: Scorebook, kind: type[Kind]) -> list[Kind]:
    try:
        return [forms.decode(body, kind) for body in book.work(kind.__name__)]
    except msgspec.DecodeError:
        raise ExplorerError("the scorebook is damaged", "Restore it from a copy.", str(book.path)) from None
