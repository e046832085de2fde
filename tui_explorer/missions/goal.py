"""Bounds on a measure. A lab's task is one goal, and a mission's stars are three."""

from msgspec import Struct

from tui_explorer.world.model import Reward

SLACK = 1e-9


class Goal(Struct, frozen=True, kw_only=True):
    at_least: Reward | None = None
    at_most: Reward | None = None

    def accepts(self, measure: float) -> bool:
        high_enough = self.at_least is None or measure >= self.at_least - SLACK
        return high_enough and (self.at_most is None or measure <= self.at_most + SLACK)
