"""The one error that users are meant to read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from tui_explorer.text import plain


class ExplorerError(Exception):
    """Bad input: what is wrong, how to cure it, and where it is."""

    details: tuple[str, ...] = ()  # lines to show under it, such as a traceback

    def __init__(self, problem: str, cure: str = "", place: str = "") -> None:
        super().__init__(problem, cure, place)
        self.problem, self.cure, self.place = problem, cure, place

    @property
    def sentence(self) -> str:
        """For a screen, where no "Error:" comes first."""
        return str(self) if self.place else str(self)[:1].upper() + str(self)[1:]

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return plain(f"{where}{self.problem}. {self.cure}".strip(), limit=600)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of the place of any error raised inside."""
    try:
        yield
    except ExplorerError as error:
        inner = f", {error.place}" if error.place else ""
        raise ExplorerError(error.problem, error.cure, f"{place}{inner}") from None


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ImportError:
        cure = f'In the project\'s folder, run: pip install --prefer-binary ".[{extra}]"'
        raise ExplorerError(f"this needs the '{extra}' extra", cure) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for a name that is not one of `known`."""
    names = list(known)
    if close := get_close_matches(word, names, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
