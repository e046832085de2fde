"""Every finished game, in SQLite, with all that is needed to play it again."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.learning.review import Review, review_game
from tui_explorer.learning.solver import Solver
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import parse_level

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"TUIX")
BUSY_SECONDS = 10
SCHEMA = (
    """CREATE TABLE levels (
        digest TEXT PRIMARY KEY, level_id TEXT NOT NULL, fingerprint TEXT NOT NULL, source TEXT NOT NULL)""",
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY, level TEXT NOT NULL REFERENCES levels, played TEXT NOT NULL,
        mode TEXT NOT NULL, seed INTEGER NOT NULL, second INTEGER NOT NULL, move_count INTEGER NOT NULL,
        succeeded INTEGER NOT NULL, score REAL NOT NULL, par REAL, mistakes REAL, moves TEXT NOT NULL)""",
    "CREATE INDEX games_of_level ON games (level)",
    """CREATE TABLE unfinished (
        fingerprint TEXT NOT NULL, mode TEXT NOT NULL, state TEXT NOT NULL,
        PRIMARY KEY (fingerprint, mode))""",
    "CREATE TABLE work (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
MOVES = msgspec.json.Decoder(list[int])
MEDALS = (
    ("gold", 0.01),
    ("silver", 0.15),
    ("bronze", 0),
)  # mistakes as a share of par; bronze needs only the goal


class Entry(NamedTuple):
    id: int
    level_id: str
    fingerprint: str
    played: str
    mode: str
    seed: int
    second: bool
    move_count: int
    succeeded: bool
    score: float
    par: float | None  # None until the game has been reviewed
    mistakes: float | None

    @property
    def skill(self) -> float | None:
        return None if self.par is None or self.mistakes is None else self.par - self.mistakes

    @property
    def luck(self) -> float | None:
        return None if self.skill is None else round(self.score - self.skill, 10) + 0.0

    @property
    def medal(self) -> str:
        if self.par is None or self.mistakes is None:
            return ""
        share = self.mistakes / max(abs(self.par), 0.1)
        return next((medal for medal, most in MEDALS if share <= most), "bronze" if self.succeeded else "")


def best_medal(entries: Iterable[Entry]) -> str:
    won = {entry.medal for entry in entries}
    return next((medal for medal, _ in MEDALS if medal in won), "")


class Scorebook:
    """Each call is one transaction on its own connection, so threads and processes can share the file.

    The journal is SQLite's default one, because WAL is unsafe on the network drives of labs.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked = False

    def add(self, game: Game, mode: str) -> int:
        level, played = game.level, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        digest = hashlib.sha256(f"{level.id!r} {level.source}".encode()).hexdigest()[:32]
        level_id = level.id.encode(errors="replace").decode()  # a file name need not be valid UTF-8
        facts = (played, mode, game.seed, game.second, len(game.moves), game.succeeded, game.score)
        with self._open(write=True) as db:
            row = (digest, level_id, level.fingerprint, level.source)
            db.execute("INSERT OR IGNORE INTO levels VALUES (?, ?, ?, ?)", row)
            db.execute("DELETE FROM unfinished WHERE fingerprint = ? AND mode = ?", (level.fingerprint, mode))
            insert = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?)"
            return db.execute(insert, (digest, *facts, json.dumps(game.actions))).lastrowid or 0

    def rate(self, game_id: int, review: Review) -> None:
        with self._open(write=True) as db:
            update = "UPDATE games SET par = ?, mistakes = ? WHERE id = ?"
            db.execute(update, (review.par, review.mistakes, game_id))

    def rated_entries(self, solver: Solver | None = None) -> list[Entry]:
        """The games of the solver's level, or all. Any that a crash left unrated are reviewed now."""
        level = solver.level if solver else None
        entries = self.entries(level)
        for place, entry in enumerate(entries):
            if entry.par is None:
                game = self.replay(entry.id, level)
                review = review_game(game, solver or Solver(game.level))
                entries[place] = entry._replace(par=review.par, mistakes=review.mistakes)
                with suppress(ExplorerError):  # a read-only book can still be listed
                    self.rate(entry.id, review)
        return entries

    def entries(self, level: Level | None = None) -> list[Entry]:
        """The games, oldest first."""
        query = f"SELECT {', '.join(Entry._fields)} FROM games JOIN levels ON level = digest"
        with self._open() as db:
            where, values = ("WHERE fingerprint = ?", [level.fingerprint]) if level else ("", [])
            return [Entry(*row) for row in db.execute(f"{query} {where} ORDER BY id", values)]

    def games(self, level: Level, mode: str = "%") -> list[Game]:
        """The games that were played under this level's rules, oldest first."""
        query = "SELECT seed, moves, second FROM games JOIN levels ON level = digest"
        with self._open() as db:
            rows = db.execute(
                f"{query} WHERE fingerprint = ? AND mode LIKE ? ORDER BY id", (level.fingerprint, mode)
            )
            return [Game(level, seed, MOVES.decode(moves), bool(second)) for seed, moves, second in rows]

    def replay(self, game_id: int, level: Level | None = None) -> Game:
        """The game, on the level as it was then. Pass that level to save compiling it again."""
        query = "SELECT level_id, source, seed, moves, second FROM games JOIN levels ON level = digest"
        with self._open() as db:
            row = db.execute(f"{query} WHERE id = ?", (game_id,)).fetchone()
            if row is None:
                raise ExplorerError(f"there is no game {game_id}", "See `tui-explorer scores`.")
            level_id, source, seed, moves, second = row
            return Game(level or parse_level(source, level_id), seed, MOVES.decode(moves), bool(second))

    def keep_unfinished(self, level: Level, mode: str, state: str | None) -> None:
        if state is None and not self.unfinished(level, mode):
            return
        with self._open(write=True) as db:
            db.execute("DELETE FROM unfinished WHERE fingerprint = ? AND mode = ?", (level.fingerprint, mode))
            if state is not None:
                db.execute("INSERT INTO unfinished VALUES (?, ?, ?)", (level.fingerprint, mode, state))

    def unfinished(self, level: Level, mode: str) -> list[str]:
        with self._open() as db:
            query = "SELECT state FROM unfinished WHERE fingerprint = ? AND mode = ?"
            return [state for (state,) in db.execute(query, (level.fingerprint, mode))]

    def add_work(self, kind: str, body: str) -> None:
        """Keep evidence for a lab: a training run or a quiz answer, as JSON."""
        with self._open(write=True) as db:
            db.execute("INSERT INTO work VALUES (NULL, ?, ?)", (kind, body))

    def work(self, kind: str) -> list[str]:
        with self._open() as db:
            return [
                body for (body,) in db.execute("SELECT body FROM work WHERE kind = ? ORDER BY id", (kind,))
            ]

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        if write:
            files.make_folder(self.path.parent)
        # Reading a book that is not there yet must not create it.
        target = self.path if write or os.access(self.path, os.F_OK) else ":memory:"
        try:
            with closing(sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if self._is_blank(db):
                    with closing(sqlite3.connect(":memory:")) as empty:
                        book = db if write else empty
                        for statement in SCHEMA:
                            book.execute(statement)
                        yield book
                else:
                    if write and not self._checked:  # writing to a damaged file would damage it more
                        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                            raise sqlite3.DatabaseError("it is damaged")
                        self._checked = True
                    yield db
                db.execute("COMMIT")
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            cure = "It is left as it is. Restore it, or move it away to start a new one."
            if isinstance(error, sqlite3.OperationalError):
                cure = "Check the free space on the disk and the folder's permissions."
            raise ExplorerError(f"cannot use the scorebook ({error})", cure, str(self.path)) from None

    def _is_blank(self, db: sqlite3.Connection) -> bool:
        if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return True
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise ExplorerError(
                "a newer release wrote this scorebook", "Upgrade tui-explorer.", str(self.path)
            )
        return False
