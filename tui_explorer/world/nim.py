"""Nim: take any number from one pile, and whoever takes the last object loses."""

import math
from string import ascii_uppercase
from typing import Annotated

import numpy as np
from msgspec import Meta

from tui_explorer.errors import ExplorerError
from tui_explorer.world.level import Level, Spec
from tui_explorer.world.model import FAILS, GOES_ON, Model, Outcomes, check_size


class NimSpec(Spec, frozen=True, kw_only=True):
    piles: list[Annotated[int, Meta(ge=1, le=1000)]]


class NimLevel(Level):
    """A state is what is left in the piles, seen by whoever moves next. The action C2 takes 2 from pile C."""

    def __init__(self, level_id: str, spec: NimSpec) -> None:
        self.piles = spec.piles
        if not self.piles:
            raise ExplorerError("there are no piles", "Write piles = [1, 3, 5, 7].", "piles")
        if spec.max_moves not in (None, sum(self.piles)):
            raise ExplorerError("Nim has no move limit", "Remove it.", "max_moves")
        self._shape = [size + 1 for size in self.piles]
        states = math.prod(self._shape)
        check_size(states, states * sum(self.piles), "Use fewer or smaller piles.", sum(self.piles))
        self.moves = [(pile, count) for pile, size in enumerate(self.piles) for count in range(1, size + 1)]

        pile, count = np.array(self.moves).T
        left = np.array(np.unravel_index(np.arange(states), self._shape), np.int16).T
        allowed = left[:, pile] >= count
        state, action = np.nonzero(allowed)
        strides = np.array([math.prod(self._shape[each + 1 :]) for each in range(len(self.piles))])
        next_state = state - (strides[pile] * count)[action]
        took_last = next_state == 0
        outcomes = Outcomes.pack(
            allowed.ravel().astype(np.int8),
            np.ones(len(state)),
            next_state,
            np.where(took_last, -1.0, 0.0),
            np.where(took_last, FAILS, GOES_ON),
            action,
        )
        names = tuple(f"{ascii_uppercase[pile]}{count}" for pile, count in self.moves)
        longest, start = sum(self.piles), np.array([states - 1], np.uint32)
        super().__init__(
            level_id, spec, Model(outcomes, names, start, longest, longest, 0.0, two_player=True)
        )

    def left(self, state: int) -> list[int]:
        return [int(count) for count in np.unravel_index(state, self._shape)]

    def state_name(self, state: int) -> str:
        return ",".join(map(str, self.left(state)))
