"""What is on the board, whatever the kind of level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tui_explorer.text import signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import Span
from tui_explorer.ui.views.effects import Effects, flashes
from tui_explorer.world.game import Move
from tui_explorer.world.grid import Cell
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON

TRAIL = 10  # moves


class Patch(NamedTuple):
    """A label and a colour to cover a state with."""

    text: str
    colour: str
    stands_out: bool = False  # even where there is no colour
    amount: float | None = None  # shown under the text, or else in its place


@dataclass(frozen=True)
class Scene:
    level: Level
    you: int | None = None  # the player's state
    rival: int | None = None  # the agent's state
    copycat: int | None = None
    ending: int = GOES_ON  # how the player's game ended
    trail: frozenset[int] = frozenset()
    agent: Agent | None = None  # whose values and arrows are shown
    lit: int | None = None  # a state to draw the eye to
    choice: int | None = None  # the action under the cursor, where moves are chosen from a list
    known: frozenset[Cell] | None = None  # in fog: the cells that have been found
    paid: frozenset[str] = frozenset()  # in fog: the tiles whose reward has been found
    cursor: Cell | None = None
    patches: Mapping[int, Patch] = field(default_factory=dict)  # by state
    key: Sequence[Span] = ()  # what the patches mean, for the legend
    banner: Sequence[Span] = ()  # shown above the legend
    moves: Sequence[Move] = ()  # the player's latest, for the trail, the slip and the reward that floats
    is_bare: bool = False  # no axes and no legend, to leave room for other words
    turn: int = 0  # how many there have been in all

    def flashes(self, effects: Effects) -> bool:
        """Whether the lit state's values have only just changed."""
        return flashes(effects, "map", self.agent, self.lit)

    def floating(self, effects: Effects) -> tuple[int, Span] | None:
        """How many rows the last move's reward has risen, and its label, until it has gone."""
        reward = self.moves[-1].reward if self.moves else 0
        is_toll = reward < 0 and reward == self.level.model.best_repeatable_reward  # what every move costs
        if is_toll and self.agent:
            reward = 0  # it would be mistaken for one of the values
        risen = effects.frame("reward", (self.turn, self.moves[-1]) if reward else None)
        if risen is None:
            return None
        role = "bold reverse success" if reward > 0 else "bold reverse error"
        return risen, (f" {signed(reward)} ", "bold warning" if is_toll else role)

    @property
    def focus(self) -> int:
        """The state that the board scrolls to, and whose gems and key it shows."""
        return next(
            s for s in (self.you, self.lit, self.rival, int(self.level.model.starts[0])) if s is not None
        )
