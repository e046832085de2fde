"""Every finished game, in SQLite, with all that is needed to play it again."""

import copy
import hashlib
import json
import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from tui_explorer import files
from tui_explorer.coaching.review import Review, review_game
from tui_explorer.coaching.waste import has_free_moves
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Progress, ignore
from tui_explorer.storage.entries import Entry
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level
from tui_explorer.world.level_file import parse_level

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"TUIX")
BUSY_SECONDS = 10
RATINGS_PER_WRITE = 500
FORMAT_1 = (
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
)
# The columns that each later format added: its table, its name, its type, and its value in older rows.
ADDED = {
    2: (("games", "helped", "INTEGER NOT NULL", "0"), ("games", "wasted", "INTEGER", "NULL")),
    3: (
        ("games", "at", "REAL NOT NULL", "0"),
        ("games", "lab", "TEXT NOT NULL", "''"),
        ("work", "lab", "TEXT NOT NULL", "''"),
    ),
}
MOVES = msgspec.json.Decoder(list[int])


def _upgrade(found: int, write: bool) -> list[str]:
    """A book that is only being read is left as it is, and seen through views."""
    columns = [column for later in range(found + 1, FORMAT + 1) for column in ADDED[later]]
    if write:
        adding = [
            f"ALTER TABLE {table} ADD COLUMN {name} {kind} DEFAULT {old}"
            for table, name, kind, old in columns
        ]
        return [*adding, f"PRAGMA user_version = {FORMAT}"] if columns else []
    views = defaultdict(list)
    for table, name, _, old in columns:
        views[table].append(f"{old} AS {name}")
    return [
        f"CREATE TEMP VIEW {table} AS SELECT *, {', '.join(more)} FROM main.{table}"
        for table, more in views.items()
    ]


class Rating(NamedTuple):
    par: float
    mistakes: float
    wasted: int

    @classmethod
    def of(cls, review: Review) -> "Rating":
        return cls(review.par, review.mistakes, review.wasted)


def storable(level_id: str) -> str:
    """A file name need not be valid UTF-8."""
    return level_id.encode(errors="replace").decode()


class Scorebook:
    """Each call is one transaction on its own connection, so threads and processes can share the file.

    The journal is SQLite's default one, because WAL is unsafe on the network drives of labs.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked = False
        self._winnable: dict[str, bool] = {}  # by fingerprint
        self.lab = ""  # the id that new work is stamped with
        self._only: tuple[str, ...] = ()

    def only(self, labs: tuple[str, ...]) -> "Scorebook":
        """To read just the work that has one of these stamps."""
        view = copy.copy(self)
        view._only = labs
        return view

    @property
    def _in_view(self) -> str:
        return f"lab IN ({', '.join('?' * len(self._only))})" if self._only else "1"

    def add(self, game: Game, mode: str, helped: bool = False) -> int:
        level, played = game.level, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        digest = hashlib.sha256(f"{level.id!r} {level.source}".encode()).hexdigest()[:32]
        facts = (played, mode, game.seed, game.second, len(game.moves), game.succeeded, game.score)
        with self._open(write=True) as db:
            row = (digest, storable(level.id), level.fingerprint, level.source)
            db.execute("INSERT OR IGNORE INTO levels VALUES (?, ?, ?, ?)", row)
            db.execute("DELETE FROM unfinished WHERE fingerprint = ? AND mode = ?", (level.fingerprint, mode))
            insert = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?, ?, NULL, ?, ?)"
            return (
                db.execute(
                    insert, (digest, *facts, json.dumps(game.actions), helped, time.time(), self.lab)
                ).lastrowid
                or 0
            )

    def rate(self, ratings: Mapping[int, Rating]) -> None:
        with self._open(write=True) as db:
            update = "UPDATE games SET par = ?, mistakes = ?, wasted = ? WHERE id = ?"
            db.executemany(update, [(*rating, game_id) for game_id, rating in ratings.items()])

    def rated_entries(self, solver: Solver | None = None, progress: Progress = ignore) -> list[Entry]:
        """The games of the solver's level, or all. Any that lack a rating are reviewed now."""
        entries = self.entries(solver.level if solver else None)
        unrated, ratings = defaultdict(list), dict[int, Rating]()
        for entry in entries:
            if entry.par is None or entry.wasted is None:
                unrated[entry.fingerprint].append(entry)
        for games in unrated.values():
            progress(0)
            ratings |= self._review(games, solver or Solver(self.replay(games[0].id).level, progress))
        rated = [
            each._replace(**ratings[each.id]._asdict()) if each.id in ratings else each for each in entries
        ]
        return self._with_winnable(rated, solver.level if solver else None)

    def _with_winnable(self, entries: list[Entry], level: Level | None) -> list[Entry]:
        """Compiling a level is slow, so it is done only where a medal is at stake and no game was won."""
        self._winnable |= {each.fingerprint: True for each in entries if each.succeeded}
        for each in entries:
            if each.fingerprint not in self._winnable and each.medal:
                self._winnable[each.fingerprint] = not (level or self.replay(each.id).level).warning
        return [each._replace(winnable=self._winnable.get(each.fingerprint, True)) for each in entries]

    def _review(self, entries: list[Entry], solver: Solver) -> dict[int, Rating]:
        """Rate games of one level. They are stored in batches, so that stopping loses little."""
        ratings, batch = dict[int, Rating](), {}
        for count, entry in enumerate(entries, 1):
            if entry.par is None or entry.mistakes is None or has_free_moves(solver.model):
                solver.progress(count / len(entries))
                batch[entry.id] = Rating.of(review_game(self.replay(entry.id, solver.level), solver))
            else:  # format 1 knew all but the wasted moves, and this level allows none
                batch[entry.id] = Rating(entry.par, entry.mistakes, 0)
            if len(batch) == RATINGS_PER_WRITE or count == len(entries):
                with suppress(ExplorerError):  # a read-only book can still be listed
                    self.rate(batch)
                ratings, batch = ratings | batch, {}
        return ratings

    def entries(self, level: Level | None = None) -> list[Entry]:
        """The games, oldest first."""
        query = f"SELECT {', '.join(Entry._fields[:-1])} FROM games JOIN levels ON level = digest"
        with self._open() as db:
            where, values = ("AND fingerprint = ?", [level.fingerprint]) if level else ("", [])
            rows = db.execute(f"{query} WHERE {self._in_view} {where} ORDER BY id", (*self._only, *values))
            entries = [Entry(*row) for row in rows]
        return self._with_winnable(entries, level)

    def extent(self) -> object:
        """It changes when work is added or rated."""
        with suppress(ExplorerError), self._open() as db:
            return db.execute(
                "SELECT count(*), count(par), (SELECT count(*) FROM work) FROM games"
            ).fetchone()
        return None

    def actions(self) -> list[list[int]]:
        """Each game's moves, in the order of `entries`."""
        with self._open() as db:
            rows = db.execute(f"SELECT moves FROM games WHERE {self._in_view} ORDER BY id", self._only)
            return [MOVES.decode(moves) for (moves,) in rows]

    def games(self, level: Level, mode: str = "%", with_helped: bool = True) -> list[Game]:
        """The games that were played under this level's rules, oldest first."""
        query = "SELECT seed, moves, second FROM games JOIN levels ON level = digest"
        with self._open() as db:
            where = f"WHERE fingerprint = ? AND mode LIKE ? AND (? OR NOT helped) AND {self._in_view}"
            rows = db.execute(
                f"{query} {where} ORDER BY id", (level.fingerprint, mode, with_helped, *self._only)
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
            db.execute("INSERT INTO work VALUES (NULL, ?, ?, ?)", (kind, body, self.lab))

    def work(self, kind: str) -> list[str]:
        with self._open() as db:
            query = f"SELECT body FROM work WHERE kind = ? AND {self._in_view} ORDER BY id"
            return [body for (body,) in db.execute(query, (kind, *self._only))]

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        if write:
            files.make_folder(self.path.parent)
        # Reading a book that is not there yet must not create it.
        target = self.path if write or os.access(self.path, os.F_OK) else ":memory:"
        try:
            with closing(sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                db.execute("PRAGMA temp_store = MEMORY")  # reading must work with no room on any disk
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if not (found := self._format(db)):
                    with closing(sqlite3.connect(":memory:")) as empty:
                        book = db if write else empty
                        for statement in (*FORMAT_1, *_upgrade(1, write=True)):
                            book.execute(statement)
                        yield book
                else:
                    if write and not self._checked:  # writing to a damaged file would damage it more
                        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                            raise sqlite3.DatabaseError("it is damaged")
                        self._checked = True
                    for statement in _upgrade(found, write):
                        db.execute(statement)
                    yield db
                db.execute("COMMIT")
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ExplorerError(f"cannot use the scorebook ({error})", _cure(error), str(self.path)) from None

    def _format(self, db: sqlite3.Connection) -> int:
        """0 for a blank file."""
        if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return 0
        if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        if (found := int(db.execute("PRAGMA user_version").fetchone()[0])) > FORMAT:
            raise ExplorerError(
                "a newer release wrote this scorebook", "Upgrade tui-explorer.", str(self.path)
            )
        return max(found, 1)


def _cure(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "Another program is using it. Close that one, or let it finish."
    if isinstance(error, sqlite3.OperationalError) and name != "SQLITE_ERROR":  # such as a missing table
        return "Check the free space on the disk and the folder's permissions."
    return "It is left as it is. Restore it, or move it away to start a new one."
