"""What students sent in: a file, a folder or a zip, as a course site names them. Zips are read in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.hand_in import Body, parse_hand_in
from tui_explorer.text import plain

MOST_FILES, MOST_BYTES, DEEPEST_ZIP = 5000, 500_000_000, 3
CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?:(?i:LATE)_)?(?P<id>\d+)_\d+_")
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_")
ZIP_FAILURES = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


class Sender(NamedTuple):
    """As a course site names them in a file's name."""

    site: str
    number: str
    name: str


class Submission(NamedTuple):
    file: str
    content: Body | ExplorerError

    @property
    def sender(self) -> Sender | None:
        matches = (
            (site, pattern.search(self.file)) for site, pattern in (("moodle", MOODLE), ("canvas", CANVAS))
        )
        return next((Sender(site, match["id"], match["name"]) for site, match in matches if match), None)

    @property
    def is_late(self) -> bool:
        return bool(re.search(r"(?i)(^|/)[^/_]*_LATE_\d+_\d+_", self.file))


class TooMuch(ExplorerError):
    pass


def read_submissions(path: Path, leave_out: list[Path]) -> list[Submission]:
    """One for each file, except that a sender's other files are left out if one is their hand-in."""
    if not path.exists():
        raise ExplorerError("there is no such file or folder", "Name the hand-ins' folder or zip.", str(path))
    paths = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    names = {each: each.relative_to(path).as_posix() if path.is_dir() else each.name for each in paths}
    reader, unwanted = Reader(str(path)), {each.resolve() for each in leave_out}
    found = [
        submission
        for each, name in names.items()
        if each == path or not (_is_clutter(name) or each.resolve() in unwanted)
        for submission in reader.from_disk(each, name)
    ]
    if not found:
        raise ExplorerError(
            "there are no hand-in files here", "Name the folder or zip that has them.", str(path)
        )
    answered = {each.sender for each in found if isinstance(each.content, Body)} - {None}
    return [each for each in found if isinstance(each.content, Body) or each.sender not in answered]


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "Thumbs.db")) for part in PurePosixPath(name).parts)


class Reader:
    def __init__(self, place: str) -> None:
        self._place, self._files, self._bytes = place, 0, 0

    def from_disk(self, path: Path, name: str) -> list[Submission]:
        try:
            with files.reporting("read", Path(name)), path.open("rb") as stream:
                return list(self._unpack(name, stream, path.stat().st_size, depth=0))
        except TooMuch:
            raise
        except ExplorerError as error:
            return [Submission(plain(name), error)]

    def _count(self, count: int, size: int) -> None:
        self._files, self._bytes = self._files + count, self._bytes + size
        if self._files > MOST_FILES or self._bytes > MOST_BYTES:
            problem = f"it holds over {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB"
            raise TooMuch(problem, "Grade it in parts.", self._place)

    def _unpack(self, name: str, stream: BinaryIO, size: int, depth: int) -> Iterator[Submission]:
        if not name.lower().endswith(".zip"):
            self._count(*((0, 0) if depth else (1, min(size, files.MAX_TEXT_BYTES))))
            yield Submission(plain(name), _content(stream, size))
            return
        try:
            if depth == DEEPEST_ZIP:
                raise ValueError(f"zips within zips go {DEEPEST_ZIP} deep at most")
            archive = zipfile.ZipFile(stream)
        except ZIP_FAILURES as error:
            yield _unreadable(name, error)
            return
        members = [each for each in archive.infolist() if not (each.is_dir() or _is_clutter(each.filename))]
        self._count(len(members), sum(each.file_size for each in members))  # zipfile reads no more than this
        if not members:
            yield _unreadable(name, "the zip is empty")
        for member in sorted(members, key=lambda each: each.filename):
            inner = f"{name}/{member.filename}"
            try:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("its compression is not the usual one")
                with archive.open(member) as packed:
                    data = packed.read(member.file_size if member.file_size <= files.MAX_TEXT_BYTES else 0)
            except ZIP_FAILURES as error:
                yield _unreadable(inner, error)
            else:
                yield from self._unpack(inner, io.BytesIO(data), member.file_size, depth + 1)


def _unreadable(name: str, why: object) -> Submission:
    return Submission(plain(name), ExplorerError(f"unreadable ({why})", "Ask for the file again."))


def _content(stream: BinaryIO, size: int) -> Body | ExplorerError:
    try:
        if size > files.MAX_TEXT_BYTES:
            raise ExplorerError(
                "unreadable (it is too large for a hand-in)", "Ask for the .handin.json file."
            )
        if not (text := stream.read().decode("utf-8-sig")).lstrip().startswith("{"):
            raise ExplorerError("unreadable (it is not a hand-in)", "Ask for the .handin.json file.")
        return parse_hand_in(text)
    except UnicodeDecodeError:
        return ExplorerError("unreadable (it is not UTF-8 text)", "Ask for the .handin.json file.")
    except ExplorerError as error:
        return error
