"""Hand-in files. They hold moves and settings, and the grader works every result out again."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab import Lab
from tui_explorer.lab.standing import time_of, work_in
from tui_explorer.lab.tasks import Answer, Reply, Training
from tui_explorer.missions.evidence import Evidence, Result
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.text import slug
from tui_explorer.training.run import LEARNER_VERSION

FORMAT = 2


class Played(Evidence, frozen=True):
    level: str  # the fingerprint
    seed: int
    second: bool
    actions: list[int]
    score: float


class Body(Struct, omit_defaults=True):
    """What format 1 lacked has a default that is left out, so that its checksums still hold."""

    name: str
    lab: str
    levels: list[str]
    games: list[Played]
    trainings: list[Training]
    answers: list[Answer]
    replies: list[Reply] = []
    results: list[Result] = []
    learner: int = 0  # its version, where 0 stands for the first

    @property
    def checksum(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()

    @property
    def items(self) -> list[Evidence]:
        return [*self.games, *self.trainings, *self.answers, *self.replies, *self.results]


class HandIn(Struct):
    format: int
    work: Body
    checksum: str


class Envelope(Struct):
    """What any release's hand-in has, however it lays out the work."""

    format: int


def body_of(lab: Lab, name: str, whole_book: Scorebook) -> Body:
    book = whole_book.only(lab.stamps)
    games = [
        Played(entry.fingerprint, entry.seed, bool(entry.second), actions, entry.score, at=time_of(entry))
        for entry, actions in zip(book.entries(), book.actions(), strict=False)
        if not entry.helped
    ]
    _, trainings, answers, replies, results = work_in(book, lab)
    levels = [lab_level.fingerprint for lab_level in lab.levels]
    return Body(
        name, lab.name, levels, games, [*trainings], [*answers], [*replies], [*results], LEARNER_VERSION
    )


def write_hand_in(path: Path, lab: Lab, name: str, book: Scorebook) -> None:
    body = body_of(lab, name, book)
    files.write_text(path, msgspec.json.encode(HandIn(FORMAT, body, body.checksum)).decode() + "\n")


def lab_of_hand_in(path: Path) -> str | None:
    """The id of the lab that the file is for, if it is a hand-in."""
    with suppress(ExplorerError):
        return slug(read_hand_in(path).lab) or "lab"
    return None


def check_replaceable(path: Path, lab: Lab, name: str, book: Scorebook) -> None:
    """Refuse to write over anything but an earlier hand-in of this lab's work on this machine."""
    if not path.exists():
        return
    if lab_of_hand_in(path) == lab.id:
        here, there = (
            {msgspec.json.encode(msgspec.structs.replace(item, at=0.0)) for item in body.items}
            for body in (body_of(lab, name, book), read_hand_in(path))
        )
        if there <= here:
            return
    raise ExplorerError(
        "it holds other work, which would be lost", "Move it, or give --hand-in FILE.", str(path)
    )


def read_hand_in(path: Path) -> Body:
    return parse_hand_in(files.read_text(path))


def parse_hand_in(text: str) -> Body:
    try:
        if forms.decode(text, Envelope).format > FORMAT:
            raise ExplorerError("a newer release wrote it", "Upgrade tui-explorer.")
        hand_in = forms.decode(text, HandIn)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ExplorerError(f"damaged ({error})", "Ask for the file again.") from None
    if hand_in.checksum != hand_in.work.checksum:
        raise ExplorerError("altered (its checksum is wrong)", "Ask for the file as the game wrote it.")
    return hand_in.work
