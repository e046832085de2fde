"""What the scorebook knows of one game, and the medal that it earns."""

from collections.abc import Iterable
from typing import NamedTuple

MEDALS = ("gold", "silver", "bronze")
GOLD, SILVER = 0.01, 0.15  # the most that mistakes may cost, as a share of par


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
    helped: bool  # the solver's answer was shown during the game
    par: float | None  # these three are None until the game has been reviewed
    mistakes: float | None
    wasted: int | None
    at: float = 0.0  # `played` more finely, in seconds since 1970; 0 before format 3
    winnable: bool = True  # the only one that is not stored

    @property
    def skill(self) -> float | None:
        return None if self.par is None or self.mistakes is None else self.par - self.mistakes

    @property
    def luck(self) -> float | None:
        return None if self.skill is None else round(self.score - self.skill, 10) + 0.0

    @property
    def medal(self) -> str:
        if (
            self.helped
            or not self.winnable
            or self.par is None
            or self.mistakes is None
            or self.wasted is None
        ):
            return ""
        return medal_for(self.par, self.mistakes, self.wasted, self.succeeded)


def allowance(share: float, par: float) -> float:
    return share * max(abs(par), 0.1)


def medal_for(par: float, mistakes: float, wasted: int, succeeded: bool) -> str:
    if mistakes <= allowance(GOLD, par) and not wasted:
        return "gold"
    if mistakes <= allowance(SILVER, par):
        return "silver"
    return "bronze" if succeeded else ""


def best_medal(entries: Iterable[Entry]) -> str:
    won = {entry.medal for entry in entries}
    return next((medal for medal in MEDALS if medal in won), "")
