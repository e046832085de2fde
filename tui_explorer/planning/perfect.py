"""The player who expects par."""

from tui_explorer.planning.solver import Solver
from tui_explorer.training.defaults import default_gamma
from tui_explorer.training.policy import TIE, best_actions
from tui_explorer.world.game import Game


class PerfectPlayer:
    """Unlike a Q-table, it knows how many moves are left."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.unhurried = solver.optimal_agent(default_gamma(solver.model))

    def choose(self, game: Game) -> int:
        best = best_actions(
            self._solver.table(self._solver.values(game.moves_left - 1), state=game.state), TIE
        )
        direct = int(self.unhurried.policy[game.state])  # with time to spare, dawdling would tie with it
        return direct if best[direct] else int(best.argmax())
