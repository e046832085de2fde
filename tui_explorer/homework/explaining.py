"""Finding the fewest known mistakes that give a student's results."""

from collections.abc import Callable, Collection, Iterable
from itertools import combinations
from typing import NamedTuple

from tui_explorer.text import number

MOST_AT_ONCE = 3


class Mistake(NamedTuple):
    kind: str
    problem: str
    cure: str  # a nudge, and never the answer


def fewest(known: Collection[str], explains: Callable[[tuple[str, ...]], bool]) -> tuple[str, ...] | None:
    """In the order in which they are known. None if no few of them will do."""
    guesses = (guess for count in range(MOST_AT_ONCE + 1) for guess in combinations(known, count))
    return next(filter(explains, guesses), None)


def row(values: Iterable[float]) -> str:
    return f"[{', '.join(number(value, 4) for value in values)}]"


def worked(given: Iterable[str], came_out: str = "", wanted: str = "") -> list[str]:
    first, *others = given
    lines = [f"  Given      {first}", *(f"             {line}" for line in others)]
    return lines + ([f"  Came out   {came_out}", f"  Should be  {wanted}"] if wanted else [])
