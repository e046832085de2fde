"""What the missions share in which the player sets a learner up, and watches it."""

from collections.abc import Sequence

from tui_explorer.missions.trials import Trial, greedy_game
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.screens.missions.base import Kind, MissionScreen
from tui_explorer.ui.views.canvas import View
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game

CHOOSE = Command("arrow", ARROWS, "Choose", ALSO_LETTERS)
RUN = Command("enter", "enter", "Run it", "Train, and see what comes of it")
LONGEST_WALK = 30  # moves that are acted out


class WatchedMission(MissionScreen[Kind]):
    """It can show a table being learned, and then the robot walking by it."""

    def reset(self) -> None:
        self.cursor = 0
        self._scenes: list[Scene] = []
        self.walk: Game | None = None

    def act_out(self, frames: Sequence[Agent], walk: Game) -> None:
        states = [
            move.state for move in walk.moves[:LONGEST_WALK]
        ]  # it stops short, or it would hide its prize
        self._scenes = [Scene(walk.level, agent=frame) for frame in frames[:-1]]
        self._scenes += [Scene(walk.level, agent=frames[-1], rival=state) for state in states]
        self.walk = walk

        def advance(frames: int) -> bool:
            del self._scenes[: min(frames, len(self._scenes) - 1)]
            return len(self._scenes) > 1

        self.animation.start(advance)

    def act_out_trial(self, trial: Trial | None) -> None:
        if trial:
            self.act_out([trial.agent], greedy_game(trial.agent))

    @property
    def is_acting(self) -> bool:
        return len(self._scenes) > 1

    def skip_to_the_end(self) -> None:
        del self._scenes[:-1]

    def picture(self) -> View:
        return self.board(self._scenes[0] if self._scenes else Scene(self.play.level))
