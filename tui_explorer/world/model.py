"""The table of outcomes that the player, the learner and the solver all read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tui_explorer.errors import ExplorerError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]

MAX_STATES = 1_000_000
MAX_ACTIONS = 1000
MAX_OUTCOMES = 16_000_000

Reward = Annotated[float, Meta(ge=-1e9, le=1e9)]
Chance = Annotated[float, Meta(ge=0, le=1)]
MoveLimit = Annotated[int, Meta(ge=1, le=10_000_000)]

GOES_ON, FAILS, SUCCEEDS = 0, 1, 2


class Outcomes(NamedTuple):
    """Everything that can happen, as flat arrays with one entry for each outcome.

    The outcomes of a move are entries first[m] up to first[m + 1], where m = state * actions + action.
    A move with no outcomes is not allowed, and a state with no moves is an ending.
    """

    first: NDArray[np.uint32]
    probability: Floats
    until: Floats  # running total of the move's probabilities: a roll picks the first that is above it
    next_state: NDArray[np.uint32]
    reward: Floats
    ending: NDArray[np.uint8]  # GOES_ON, FAILS or SUCCEEDS
    taken: NDArray[np.uint16]  # the action that really happened, which differs after a slip

    @classmethod
    def pack(
        cls, counts: Ints, probability: Floats, next_state: Ints, reward: Floats, ending: Ints, taken: Ints
    ) -> "Outcomes":
        """`counts` holds the number of outcomes of each move."""
        first = np.concatenate([[0], np.cumsum(counts)])
        until = probability.astype(np.float64)
        longer = np.flatnonzero(counts > 1)
        for place in range(1, int(counts.max())):
            longer = longer[counts[longer] > place]
            entries = first[longer] + place
            until[entries] += until[entries - 1]
        until[first[1:][counts > 0] - 1] = 1.0  # rounding must not leave a gap below 1
        return cls(
            first.astype(np.uint32),
            np.ascontiguousarray(probability, np.float64),
            until,
            next_state.astype(np.uint32),
            np.ascontiguousarray(reward, np.float64),
            ending.astype(np.uint8),
            taken.astype(np.uint16),
        )


@dataclass(frozen=True, eq=False)
class Model:
    outcomes: Outcomes
    actions: tuple[str, ...]
    starts: NDArray[np.uint32]  # one is drawn evenly
    max_moves: int
    depth: int  # moves from the start to the farthest state
    best_repeatable_reward: float  # the most that a move can pay again and again
    collectable: float = 0.0  # the sum of the rewards that can be had only once
    may_trap: bool = False  # there may be states from which no ending can be reached
    has_ghosts: bool = False
    two_player: bool = False  # the players alternate, and one's gain is the other's loss

    @property
    def states(self) -> int:
        return (len(self.outcomes.first) - 1) // len(self.actions)

    @property
    def turn_sign(self) -> float:
        """What the next state's value is worth to whoever moves now."""
        return -1.0 if self.two_player else 1.0

    @cached_property
    def allowed(self) -> Flags:
        return (np.diff(self.outcomes.first) > 0).reshape(self.states, -1)

    @cached_property
    def playable(self) -> Flags:
        """The states that are not endings."""
        return np.asarray(self.allowed.any(axis=1))

    @cached_property
    def playable_states(self) -> Ints:
        return np.flatnonzero(self.playable)

    @cached_property
    def has_goal(self) -> bool:
        return bool((self.outcomes.ending == SUCCEEDS).any())

    @cached_property
    def width(self) -> int:
        """The number of outcomes of a move if all moves have the same odds, or else 0."""
        counts = np.diff(self.outcomes.first)[self.allowed.ravel()]
        if counts.min() != counts.max():
            return 0
        odds = self.outcomes.until.reshape(len(counts), -1)
        return int(counts[0]) if (odds == odds[0]).all() else 0

    @property
    def deterministic(self) -> bool:
        return self.width == 1

    @cached_property
    def practice_starts(self) -> NDArray[np.uint32]:
        """Self-play starts anywhere, or it would never meet the positions that only odd play leads to."""
        return self.playable_states.astype(np.uint32) if self.two_player else self.starts

    def entries(self, state: int, action: int) -> range:
        """Where this move's outcomes are."""
        move = state * len(self.actions) + action
        return range(self.outcomes.first[move], self.outcomes.first[move + 1])

    def mean_rewards(self) -> Floats:
        """R(s,a), laid out as a Q-table."""
        table, world = self.blank_table(), self.outcomes
        table[self.allowed] = np.add.reduceat(
            world.probability * world.reward, world.first[:-1][self.allowed.ravel()]
        )
        return table

    def blank_table(self, value: float = 0.0) -> Floats:
        """A Q-table. Moves that are not allowed hold minus infinity, so that no maximum picks them."""
        return np.where(self.allowed, float(value), -np.inf)


def check_size(states: int, outcomes: int, cure: str, actions: int = 0) -> None:
    if actions > MAX_ACTIONS:
        raise ExplorerError(f"the level has {actions:,} actions, and the limit is {MAX_ACTIONS:,}", cure)
    if states > MAX_STATES:
        size = f"{states:,}" if states < 10**15 else "too many"
        raise ExplorerError(f"the level has {size} states, and the limit is {MAX_STATES:,}", cure)
    if outcomes > MAX_OUTCOMES:
        raise ExplorerError(f"the level has {outcomes:,} outcomes, and the limit is {MAX_OUTCOMES:,}", cure)


def repeated(copies: Ints) -> tuple[Ints, Ints]:
    """Given how many copies each item has: the item of every copy, and which of its copies it is."""
    source = np.repeat(np.arange(len(copies)), copies)
    return source, np.arange(len(source)) - (np.cumsum(copies) - copies)[source]


def distances(first: Ints, successors: Ints, starts: Ints) -> Ints:
    """Fewest moves from a start to each state, or -1. State s leads to successors[first[s]:first[s + 1]]."""
    bounds, following = first.data, successors.data  # memoryviews give Python ints without a copy
    distance = [-1] * (len(first) - 1)
    queue = starts.tolist()
    for state in queue:
        distance[state] = 0
    for state in queue:
        further = distance[state] + 1
        for successor in following[bounds[state] : bounds[state + 1]]:
            if distance[successor] < 0:
                distance[successor] = further
                queue.append(successor)
    return np.array(distance)
