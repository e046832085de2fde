"""Agent files: a NumPy .npz archive of plain arrays, with the level that the agent learned."""

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.learning.agent import Agent
from tui_explorer.learning.settings import Settings
from tui_explorer.storage.tables import load_table
from tui_explorer.world.level import Level
from tui_explorer.world.options import Options

FORMAT = 1
ROOM_FOR_LABEL = 100_000
DAMAGE = (
    OSError,
    msgspec.DecodeError,
    ValueError,
    KeyError,
    EOFError,
    RuntimeError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


class Label(msgspec.Struct):
    format: int
    level: str
    fingerprint: str
    settings: Settings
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
    label = Label(
        FORMAT, agent.level.name, agent.level.fingerprint, agent.settings, agent.steps, agent.episodes
    )
    with files.replacing(Path(path)) as file:
        np.savez(
            file, label=np.frombuffer(msgspec.json.encode(label), np.uint8), q=agent.q, visits=agent.visits
        )


def load_agent(path: str | Path, level: Level) -> Agent:
    """A saved agent, or a Q-table from elsewhere."""
    if Path(path).suffix.lower() in (".csv", ".npy") and not zipfile.is_zipfile(path):
        return load_table(Path(path), level)
    with files.reporting("read", Path(path)), Path(path).open("rb") as file, located(path):
        try:
            with zipfile.ZipFile(file) as archive:
                return _unpack(archive, level)
        except DAMAGE:
            cure = "Give a file from `train --save`, or a .csv or .npy table."
            raise ExplorerError("this is not an agent file, or it is damaged", cure) from None


def _unpack(archive: zipfile.ZipFile, level: Level) -> Agent:
    def read(name: str, most_bytes: int) -> np.ndarray:
        if archive.getinfo(f"{name}.npy").file_size > most_bytes:
            raise ValueError("too large")
        with archive.open(f"{name}.npy") as member:
            return np.asarray(np.lib.format.read_array(member, allow_pickle=False))

    label = msgspec.json.decode(read("label", ROOM_FOR_LABEL).tobytes(), type=Label)
    if label.format > FORMAT:
        raise ExplorerError("a newer release saved this agent", "Upgrade tui-explorer.")
    if label.fingerprint != level.fingerprint:
        problem = f"this agent learned '{label.level}', under other rules or on another map than '{level.id}'"
        raise ExplorerError(problem, "Open the level as it was, or train a new agent.")
    forms.convert(msgspec.to_builtins(label.settings), Options)  # checks the ranges
    allowed = level.model.allowed
    q, visits = (read(name, allowed.size * 8 + 1000) for name in ("q", "visits"))
    if (q.shape, visits.shape, q.dtype.kind, visits.dtype.kind) != (allowed.shape, allowed.shape, "f", "i"):
        raise ValueError("wrong arrays")
    if not np.isfinite(q[allowed]).all():
        raise ValueError("not finite")
    return Agent(level, np.where(allowed, q, -np.inf), visits, label.settings, label.steps, label.episodes)
