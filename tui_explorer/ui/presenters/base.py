"""How a world is drawn, steered and told. The defaults suit a game for one, with moves chosen from a list."""

from dataclasses import dataclass, replace

import numpy as np

from tui_explorer.play.session import Session
from tui_explorer.text import counted, number, signed
from tui_explorer.training.run import Update
from tui_explorer.ui.commands import forward
from tui_explorer.ui.views.canvas import Line, Span, View
from tui_explorer.ui.views.scene import TRAIL, Scene
from tui_explorer.ui.views.score import ScoreView
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.game import Game, Move
from tui_explorer.world.level import Level


@dataclass
class Presenter:
    level: Level
    overlays = tuple[str, ...](("learned", "optimal", "distance", "plain"))
    arrows_move = False  # or else they choose a move, and Enter makes it
    how_to_move = "Arrows choose, and Enter moves."
    is_duel = False  # the agent plays in the player's own game, and not beside it
    training_goal = ""  # what 1 means, if learning curves are shares and not scores
    sweep_metric = "training_score"

    def board(self, scene: Scene) -> View:
        raise NotImplementedError

    def game_board(self, scene: Scene, game: Game) -> View:
        scene = replace(scene, moves=tuple(game.moves[-TRAIL:]), turn=len(game.moves))
        banner = scene.banner or self.banner(game)
        return self.board(replace(scene, you=game.state, ending=game.ending, banner=banner))

    def table(self, table: TableView, title: str, overlay: str, choice: int | None) -> tuple[View, str]:
        return table, title

    def scoreboard(self, session: Session, greedy: float | None) -> View:
        scores = (session.results.best_score, session.results.best_skill, greedy, session.par)
        return ScoreView(*scores, slippery=not self.level.model.deterministic, can_race=not session.secret)

    def choices(self, state: int) -> list[int]:
        return [] if self.arrows_move else np.flatnonzero(self.level.model.allowed[state]).tolist()

    def steer(self, choices: list[int], place: int, direction: int) -> int:
        """Where an arrow takes the cursor among the choices."""
        return place + forward(direction)

    def told(self, move: Move | Update) -> str:
        """Such as "chose right, slipped down"."""
        label = self.level.action_label
        slip = "" if move.taken == move.action else f", slipped {label(move.taken)}"
        return f"chose {label(move.action)}{slip}"

    def last_move(self, game: Game) -> str:
        return f"{self.told(game.moves[-1])}: {signed(game.moves[-1].reward)}"

    def outcome(self, state: int, entry: int) -> Span:
        """A name for one of a move's outcomes."""
        target = int(self.level.model.outcomes.next_state[entry])
        return "stay" if target == state else self.level.state_label(target), "muted"

    def ending(self, game: Game) -> str:
        return "GOAL!" if game.succeeded else "GAME OVER"

    def banner(self, game: Game, who: str = "You") -> Line:
        """Empty until the game is over."""
        if not game.over:
            return []
        word, colour = self.ending(game), "success" if game.succeeded else "error"
        if not game.ending:
            word, colour = "OUT OF MOVES", "warning"
        summary = f" {who} scored {number(game.score)} in {counted(len(game.moves), 'move')}"
        return [(f" {word} ", f"bold reverse {colour}"), (summary, "bold")]
