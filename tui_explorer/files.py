"""Reading and writing users' files, with failures turned into messages."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tui_explorer.errors import ExplorerError

MAX_TEXT_BYTES = 16_000_000


@contextmanager
def reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "Check the path, its permissions and the free space on the disk."
        raise ExplorerError(f"cannot {verb} it ({error.strerror or error})", cure, str(path)) from None


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        with reporting("read", path), path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise ExplorerError("this is not UTF-8 text", "Save it as UTF-8.", str(path)) from None
    if len(text) > limit:
        raise ExplorerError(f"the file is over {limit // 1_000_000} MB", "Use a smaller one.", str(path))
    return text


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write a new file that takes the place of `path` only once it is whole."""
    with reporting("write", path):
        if path.exists() and not path.is_file():  # a pipe or a device must be written to, not replaced
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{os.urandom(4).hex()}.part")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


def check_writable(*paths: Path | None, replaces: Callable[[Path], bool] | None = None) -> None:
    """Refuse a bad destination before the work that would fill it.

    A mistyped name must not destroy a file of another kind, so only a .csv is replaced, or what `replaces` allows.
    """
    for path in filter(None, paths):
        with reporting("write", path):
            if path.is_dir() or not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
                raise ExplorerError(
                    "cannot write there", "Name a file in a folder that you can write to.", str(path)
                )
            if (
                path.is_file()
                and path.stat().st_size
                and not (replaces(path) if replaces else path.suffix.lower() == ".csv")
            ):
                raise ExplorerError("a file of another kind has this name", "Choose another name.", str(path))


def write_text(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(text.encode())


def make_folder(folder: Path, mode: int = 0o777) -> Path:
    with reporting("create", folder):
        folder.mkdir(mode, parents=True, exist_ok=True)
    return folder
