"""Wasted moves. Where moves are free, wandering costs no score, so the score's account cannot show it."""

from typing import NamedTuple

from tui_explorer.planning.solver import Solver
from tui_explorer.training.policy import TIE
from tui_explorer.world.model import Floats, Model

HURRY = 0.01  # once the move limit takes this share of a state's value, a delay shows as a mistake


class Waste(NamedTuple):
    moves: int  # how much longer the game is expected to last
    quickest: int  # the action that would not have lost them


def has_free_moves(model: Model) -> bool:
    return model.best_repeatable_reward == 0 and not model.two_player


def waste_of(solver: Solver, state: int, action: int, worth: Floats) -> Waste | None:
    """What a move lost against the quickest way to the same score. `worth` is that of the state's actions."""
    if not has_free_moves(solver.model) or (lengths := solver.game_lengths) is None:
        return None
    quickest, unlimited = int(lengths[state].argmin()), float(solver.solve(1.0).values[state])
    gives_up_score = lengths[state, action] == float("inf")
    patience_pays = worth[action] > worth[quickest] + TIE * max(abs(unlimited), 1)
    time_is_short = worth.max() < unlimited - HURRY * abs(unlimited) - TIE
    if gives_up_score or patience_pays or time_is_short:
        return None
    moves = round(float(lengths[state, action] - lengths[state, quickest]))
    return Waste(moves, quickest) if moves else None
