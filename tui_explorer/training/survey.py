"""The few facts about a level's rules that its defaults depend on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_explorer.world.model import FAILS, GOES_ON, Model


class Survey(NamedTuple):
    prize: float  # the most that an ending pays, or 0
    cost: float  # the least that a move costs
    mean_cost: float
    route: float  # moves to the farthest state, slips included
    stakes: float  # the worst penalty, as a multiple of what a whole game is about
    can_fail: bool
    has_peril: bool  # it can fail, or a move can cost ten times the usual
    ground: str  # which of the Recipes suits it


@lru_cache(maxsize=1)  # it reads every outcome, and a sweep asks once for each setting
def survey_of(model: Model) -> Survey:
    world = model.outcomes
    prize = float(world.reward[world.ending != GOES_ON].max(initial=0))
    costs = -world.reward[(world.ending == GOES_ON) & (world.reward <= 0)]
    cost = float(costs.min()) if len(costs) else 0.0
    likeliest = np.maximum.reduceat(world.probability, world.first[:-1][model.allowed.ravel()])
    route = model.depth / float(likeliest.mean())
    game = max(prize, float(world.reward.max()), cost * model.depth) or 1.0
    can_fail, worst = bool((world.ending == FAILS).any()), -float(world.reward.min())
    has_peril = can_fail or worst > 9 * cost
    chosen = np.repeat(np.arange(model.allowed.size) % len(model.actions), np.diff(world.first))
    if model.deterministic:
        ground = "certain"
    elif (world.taken == chosen).all() and not model.has_ghosts:  # a ghost's luck is like a slip's
        ground = "gambling"
    elif 20 * cost * route < prize:
        ground = "lake" if can_fail else "free"
    else:
        ground = "perilous" if has_peril else "slippery"
    return Survey(
        prize,
        cost,
        mean_cost=float(np.minimum(costs, 9 * cost).mean()) if len(costs) else 0.0,
        route=route,
        stakes=max(worst / game, 1),
        can_fail=can_fail,
        has_peril=has_peril,
        ground=ground,
    )
