"""Levels as Gymnasium environments. Importing this registers `tui_explorer/Level-v0`."""

from typing import Any

import numpy as np

from tui_explorer.api import LevelLike, as_level
from tui_explorer.errors import ExplorerError, needs_extra
from tui_explorer.world.game import Game
from tui_explorer.world.model import GOES_ON

with needs_extra("gym"):
    import gymnasium


class LevelEnv(gymnasium.Env[int, int]):
    """Observations and actions are the row and column numbers of the level's Q-table."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, level: LevelLike = "first-steps", render_mode: str | None = None) -> None:
        self.level, self.render_mode = as_level(level), render_mode
        model = self.level.model
        if model.two_player:
            raise ExplorerError(
                "it has two players, and an environment has one", "Choose another level.", self.level.id
            )
        self.observation_space: Any = gymnasium.spaces.Discrete(model.states)
        self.action_space: Any = gymnasium.spaces.Discrete(len(model.actions))
        self._forfeit = min(float(model.outcomes.reward.min()), 0.0) - 1
        self._game, self._turns = Game(self.level, 0), 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """A seed gives the dice that it gives in the game."""
        super().reset(seed=seed)
        self._game = Game(self.level, int(self.np_random.integers(2**53)) if seed is None else seed)
        self._turns = 0
        return self._game.state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """A move that is not allowed wastes the turn, and pays less than any that is."""
        game, model = self._game, self.level.model
        if not 0 <= action < len(model.actions):
            raise ExplorerError(f"there is no action {action}", f"Give 0 to {len(model.actions) - 1}.")
        if game.ending != GOES_ON:
            reward = 0.0
        else:
            reward = game.move(int(action)).reward if model.allowed[game.state, action] else self._forfeit
        self._turns += 1
        ended = game.ending != GOES_ON
        return game.state, reward, ended, not ended and self._turns >= model.max_moves, self._info()

    def render(self) -> Any:
        game = self._game
        return (
            f"state {self.level.state_name(game.state)}, score {game.score:g}" if self.render_mode else None
        )

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.level.model.allowed[self._game.state].astype(np.int8)}


gymnasium.register("tui_explorer/Level-v0", entry_point="tui_explorer.gym:LevelEnv")
