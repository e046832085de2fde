"""One game in progress."""

import random
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, SUCCEEDS


class Move(NamedTuple):
    state: int
    action: int
    outcome: int  # its entry in the model's outcomes
    taken: int
    reward: float
    next_state: int
    ending: int

    @property
    def slipped(self) -> bool:
        return self.taken != self.action


class Game:
    """The dice are rolled once for the start and once for each move, whatever the move is.

    Two games with one seed therefore slip on the same turns, and a seed and its moves replay a game.
    Python promises that Random(seed).random() never changes.
    """

    def __init__(self, level: Level, seed: int, actions: Iterable[int] = (), second: bool = False) -> None:
        self.level, self.seed = level, seed
        self.second = second  # in a two-player game: the opponent opens
        self._roll = random.Random(seed).random
        starts = level.model.starts
        self.start = self.state = int(starts[int(self._roll() * len(starts))])
        self.moves: list[Move] = []
        self.score = 0.0
        for action in actions:
            if not self.over:
                self.move(action)

    @property
    def actions(self) -> list[int]:
        return [move.action for move in self.moves]

    @property
    def moves_left(self) -> int:
        return self.level.model.max_moves - len(self.moves)

    @property
    def ending(self) -> int:
        return self.moves[-1].ending if self.moves else GOES_ON

    @property
    def succeeded(self) -> bool:
        return self.score > 0 if self.level.model.two_player else self.ending == SUCCEEDS

    def side(self, turn: int) -> int:
        """1 if the move with this index is the player's, and -1 if it is an opponent's."""
        return -1 if self.level.model.two_player and turn % 2 != self.second else 1

    @property
    def over(self) -> bool:
        return self.ending != GOES_ON or self.moves_left == 0

    def play_out(self, choose: "Callable[[Game], int]") -> "Game":
        while not self.over:
            self.move(choose(self))
        return self

    def move(self, action: int) -> Move:
        model = self.level.model
        if not (0 <= action < len(model.actions) and model.allowed[self.state, action]):
            problem = f"that move cannot be made from {self.level.state_name(self.state)}"
            moves = ", ".join(compress(model.actions, model.allowed[self.state]))
            raise ExplorerError(problem, f"Choose from: {moves}.", f"move {len(self.moves) + 1}")
        outcomes, roll = model.outcomes, self._roll()
        entry = next(entry for entry in model.entries(self.state, action) if roll < outcomes.until[entry])
        move = Move(
            self.state,
            action,
            entry,
            int(outcomes.taken[entry]),
            float(outcomes.reward[entry]),
            int(outcomes.next_state[entry]),
            int(outcomes.ending[entry]),
        )
        self.score += self.side(len(self.moves)) * move.reward
        self.moves.append(move)
        self.state = move.next_state
        return move


def read_moves(level: Level, moves: str | Sequence[str]) -> list[int]:
    """Actions from "URRD", "up, right" or a list of names, in any letter case."""
    actions = level.model.actions
    initials = {name[0].lower(): index for index, name in enumerate(actions)}
    known = initials if len(initials) == len(actions) else {}
    known |= {name.lower(): index for index, name in enumerate(actions)}
    known |= {name: index for index, name in enumerate(actions)}
    read: list[int] = []
    for word in re.findall(r"[^,\s]+", moves) if isinstance(moves, str) else moves:
        for part in [word] if word.lower() in known or len(initials) < len(actions) else word:
            if (action := known.get(part, known.get(part.lower()))) is None:
                raise ExplorerError(f"unknown move '{part}'", suggest(part, actions), f"move {len(read) + 1}")
            read.append(action)
    return read
