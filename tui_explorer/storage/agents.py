"""Agent files: a NumPy .npz archive of plain arrays, with the level that the agent learned."""

import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tokenize import TokenError

import msgspec
import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.storage import table_files
from tui_explorer.storage.tables import as_agent, read_order
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import Settings
from tui_explorer.world.level import Level

FORMAT = 1
ROOM_FOR_LABEL = 100_000
DAMAGE = (
    OSError,
    msgspec.DecodeError,
    ValueError,
    KeyError,
    EOFError,
    SyntaxError,
    TokenError,
    RuntimeError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


class Label(msgspec.Struct):
    format: int
    level: str
    fingerprint: str
    settings: Settings | None  # None for a student's own learner, which a file must never name
    steps: int
    episodes: int


def check_destination(path: Path | None) -> None:
    def is_agent(existing: Path) -> bool:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(existing) as archive:
            return "label.npy" in archive.namelist()
        return existing.suffix == ".npz" and not zipfile.is_zipfile(existing)  # a damaged one

    files.check_writable(path, replaces=is_agent)


def save_agent(agent: Agent, path: str | Path) -> None:
    check_destination(Path(path))
    if agent.settings is None or agent.visits is None:
        raise ExplorerError("this table was not trained here", "Export it as CSV instead.")
    settings = None if agent.settings.method.author else agent.settings
    label = Label(FORMAT, agent.level.name, agent.level.fingerprint, settings, agent.steps, agent.episodes)
    with files.replacing(Path(path)) as file:
        np.savez(
            file, label=np.frombuffer(msgspec.json.encode(label), np.uint8), q=agent.q, visits=agent.visits
        )


def load_agent(path: str | Path, level: Level, actions: str | Sequence[str] | None = None) -> Agent:
    """A saved agent, or a Q-table from elsewhere. `actions` is the order of a table's unnamed columns."""
    order = None if actions is None else read_order(level, actions)
    if table_files.is_table_file(Path(path)):
        table = table_files.read_table(Path(path), level)
        with located(path):
            return as_agent(table, level, order)
    with files.reporting("read", Path(path)), Path(path).open("rb") as file, located(path):
        try:
            with zipfile.ZipFile(file) as archive:
                if "label.npy" in archive.namelist():
                    return _unpack(archive, level)
                table = table_files.from_npz(archive)
        except DAMAGE:
            cure = (
                "Give a file from `train --save`, or a table of numbers as .npy, .npz, .csv, .txt or .json."
                " A pickle is never read."
            )
            raise ExplorerError("this is not an agent file, or it is damaged", cure) from None
        return as_agent(table, level, order)


def _unpack(archive: zipfile.ZipFile, level: Level) -> Agent:
    read = partial(table_files.read_array, archive)
    label = forms.decode(read("label", ROOM_FOR_LABEL).tobytes(), Label)
    if label.format > FORMAT:
        raise ExplorerError("a newer release saved this agent", "Upgrade tui-explorer.")
    if label.fingerprint != level.fingerprint:
        problem = f"this agent learned '{label.level}', under other rules or on another map than '{level.id}'"
        raise ExplorerError(problem, "Open the level as it was, or train a new agent.")
    allowed = level.model.allowed
    q, visits = (read(name, allowed.size * 8 + 1000) for name in ("q", "visits"))
    if (q.shape, visits.shape, q.dtype.kind, visits.dtype.kind) != (allowed.shape, allowed.shape, "f", "i"):
        raise ValueError("wrong arrays")
    if not np.isfinite(q[allowed]).all():
        raise ValueError("not finite")
    return Agent(level, np.where(allowed, q, -np.inf), visits, label.settings, label.steps, label.episodes)
