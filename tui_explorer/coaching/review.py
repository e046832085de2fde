"""Splitting a game's score into what was possible, what was given away, and what the dice did."""

import math
from typing import NamedTuple

from tui_explorer.coaching.waste import waste_of
from tui_explorer.planning.solver import Solver
from tui_explorer.training.policy import TIE
from tui_explorer.world.game import Game, Move
from tui_explorer.world.model import GOES_ON, Floats


class Verdict(NamedTuple):
    move: Move
    worth: Floats  # each action's best expected score from here, with the moves that were left
    best: int
    cost: float  # worth of the best action, less worth of the chosen one
    luck: float  # worth of what happened, less worth of the chosen action
    is_mine: bool = True
    wasted: int = 0  # moves lost against the quickest way to the same score

    @property
    def is_faulty(self) -> bool:
        return bool(self.cost or self.wasted)


class Review(NamedTuple):
    """score = par - mistakes + luck. In an unfinished game the left side is score + to_come."""

    score: float
    par: float
    mistakes: float
    luck: float
    start_luck: float  # the part of luck that came from the draw of the start
    to_come: float
    finished: bool
    verdicts: tuple[Verdict, ...]

    @property
    def skill(self) -> float:
        return self.par - self.mistakes

    @property
    def wasted(self) -> int:
        """Moves that only made the game longer. They are no part of the score."""
        return sum(verdict.wasted for verdict in self.verdicts)

    @property
    def faulty_states(self) -> set[int]:
        """Each counts once, so that one robot bumping a wall does not outweigh a class."""
        return {verdict.move.state for verdict in self.verdicts if verdict.is_faulty}


def review_game(game: Game, solver: Solver) -> Review:
    """Works from the last move to the first, so it holds the values for one move count at a time."""
    par, horizons = game.side(0) * solver.par, solver.values_from(game.moves_left)
    values = next(horizons)
    after = to_come = (
        game.side(len(game.moves)) * float(values[game.state]) if game.ending == GOES_ON else 0.0
    )
    verdicts = []
    for turn, move in reversed(list(enumerate(game.moves))):
        worth, side = solver.table(values, state=move.state), game.side(turn)
        top, chosen = float(worth.max()), float(worth[move.action])
        cost, luck = _exact(top - chosen, top), _exact(move.reward + side * after - chosen, top)
        best = int(worth.argmax()) if cost else move.action
        if side < 0:  # an opponent's mistake is the player's luck
            verdicts.append(Verdict(move, worth, best, 0.0, cost, False))
        elif waste := waste_of(solver, move.state, move.action, worth):
            verdicts.append(Verdict(move, worth, waste.quickest, cost, luck, wasted=waste.moves))
        else:
            verdicts.append(Verdict(move, worth, best, cost, luck))
        after, values = side * top, next(horizons)
    start_luck = _exact(after - par, par)
    return Review(
        score=game.score,
        par=par,
        mistakes=math.fsum(verdict.cost for verdict in verdicts),
        luck=math.fsum([start_luck, *(verdict.luck for verdict in verdicts)]),
        start_luck=start_luck,
        to_come=to_come,
        finished=game.over,
        verdicts=tuple(reversed(verdicts)),
    )


def _exact(difference: float, scale: float) -> float:
    """Rounding error is neither a mistake nor luck."""
    return 0.0 if abs(difference) <= TIE / 10 * max(abs(scale), 1) else difference
