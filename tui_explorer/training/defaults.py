"""The settings that nobody chose. They come from a level's rules, and never from the solver's answers."""

from functools import lru_cache

import numpy as np

from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS
from tui_explorer.algorithms.recipes import Recipe
from tui_explorer.training.survey import survey_of
from tui_explorer.world.model import GOES_ON, Model
from tui_explorer.world.options import Options

FEWEST_STEPS, MOST_STEPS = 5000, 500_000_000
HIGHEST_ALPHA = 0.9
LUCK = 0.01
STEPS_FOR_1000_STATES = 60_000_000  # a limit, which grows with the cube of the states


def default_gamma(model: Model) -> float:
    """1 where dawdling costs. Elsewhere just under 1, so that sooner is better than later."""
    if model.best_repeatable_reward < 0 and not model.may_trap:
        return 1.0
    return 1 - _rounded(0.5 / model.max_moves, 1)


def defaults_for(model: Model, chosen: Options) -> Options:
    defaults = textbook_defaults(model, chosen) if chosen.has_rates else suited_defaults(model, chosen)
    if setting := (explorer := EXPLORATIONS[chosen.exploration]).setting:
        return Options(defaults, **{setting.name: _rounded(explorer.daring * usual_gap(model), 2)})
    return defaults


def usual_gap(model: Model) -> float:
    """About what a wrong move loses. Where there is luck, it is at least what luck can hide."""
    survey = survey_of(model)
    gap = survey.cost + (1 - default_gamma(model)) * survey.prize
    return max(gap, 0.0 if model.deterministic else LUCK * survey.prize) or 1.0


def textbook_defaults(model: Model, chosen: Options) -> Options:
    """For a run that is given alpha or epsilon. Reports repeat such runs, so these must never change."""
    return Options(
        alpha=1.0,
        alpha_schedule="constant" if model.deterministic else "visits",
        alpha_end=0.01,
        gamma=default_gamma(model),
        epsilon=1.0,
        epsilon_schedule="linear",
        epsilon_end=0.1,
        initial_q=0.0,
        steps=min(_steps_from_zeros(model), _most_steps(chosen)),
    )


def suited_defaults(model: Model, chosen: Options) -> Options:
    """Start every value at the most that a game could pay. What is untried then looks best, and is tried."""
    gamma = default_gamma(model) if chosen.gamma is None else chosen.gamma
    hope = 0.0 if model.two_player else largest_return(model, gamma)
    initial_q = hope if chosen.initial_q is None else chosen.initial_q
    is_optimistic = initial_q >= hope and not model.two_player
    survey, moves = survey_of(model), int(model.allowed.sum())
    recipe = getattr(ALGORITHMS[chosen.algorithm].recipes, survey.ground)

    # An update wears a value down by about the cost of a move, so the optimism lasts for this many updates.
    wear = max(survey.cost + (1 - gamma) * (initial_q + survey.prize) / 2, 1e-9)
    surplus = max(initial_q - survey.prize, 0) + (survey.mean_cost - survey.cost) * survey.route
    updates = moves * (survey.route + min(surplus / wear, 20 * model.max_moves))

    steps = recipe.patience * updates
    if not model.deterministic:  # luck must be averaged out: more on a long way, and where much is at stake
        doubt = moves * min(survey.prize / 4 / wear, model.max_moves) if survey.can_fail else 0
        steps = recipe.patience * max((updates + doubt) * model.depth, 400 * moves) * survey.stakes**2
    if not is_optimistic:  # only a random walk finds what is far away
        steps += min(5 * moves * model.depth**2, 2 * _steps_from_zeros(model))
    most = min(STEPS_FOR_1000_STATES * max(model.states / 1000, 1) ** 3, _most_steps(chosen))
    steps = int(_rounded(min(max(steps, 4 * FEWEST_STEPS), most), 2))

    length = 4 * survey.route * chosen.episodes if chosen.episodes else chosen.steps or steps
    rates = _alpha(model, recipe, updates / length) | _epsilon(model, recipe, is_optimistic)
    return Options.of(**rates, initial_q=hope, steps=steps).over(textbook_defaults(model, chosen))


def _alpha(model: Model, recipe: Recipe, least: float) -> dict[str, object]:
    """`least` is the alpha at which the whole run would just wear off the optimism."""
    survey = survey_of(model)
    first, last = (rate if model.deterministic else rate / survey.stakes for rate in recipe.alpha)
    margin = recipe.margin if model.deterministic or survey.has_peril else 3 * recipe.margin
    haste = max(margin * least / first, 1)
    if model.deterministic and haste < 1.1:  # the length was only rounded, and 0.5 reads better than 0.51
        haste = 1
    return _falling("alpha", min(first * haste, HIGHEST_ALPHA), min(last * haste, HIGHEST_ALPHA))


def _epsilon(model: Model, recipe: Recipe, is_optimistic: bool) -> dict[str, object]:
    survey, (first, last) = survey_of(model), recipe.epsilon
    if not is_optimistic:
        first = 1.0
    elif survey.can_fail:  # or it would seldom live to see the far side
        first, last = min(first, 6 / model.depth), min(last, 6 / model.depth)
    if survey.ground == "perilous" and survey.prize:
        last = min(last, 5 * survey.cost / survey.prize)  # as in Recipes.free
    return _falling("epsilon", first, last)


def largest_return(model: Model, gamma: float) -> float:
    """The best ending, everything that can be collected, and whatever can be earned again and again."""
    lifetime = min(1 / (1 - gamma), 2 * model.max_moves) if gamma < 1 else model.states
    total = survey_of(model).prize + model.collectable + max(model.best_repeatable_reward, 0) * lifetime
    return min(_rounded(total, 4), 1e9)


@lru_cache(maxsize=1)
def _steps_from_zeros(model: Model) -> int:
    world, moves = model.outcomes, int(model.allowed.sum())
    steps = moves * (100 + 3 * model.depth)  # values travel one move with each try
    prizes, on_the_way = (
        np.unique(world.reward[world.ending != GOES_ON]),
        world.reward[world.ending == GOES_ON],
    )
    if not model.two_player and (len(prizes) != 1 or on_the_way.max(initial=-1) >= 0):
        # Untried moves no longer look best, so the far places are found only by a random walk.
        steps += min(20 * moves * model.depth**2, 40_000_000)
    if not model.deterministic:  # luck has to be averaged out
        steps = max(3 * steps, min(400_000 * moves, 100_000_000))
    return int(_rounded(min(max(steps, FEWEST_STEPS), MOST_STEPS), 2))


def _most_steps(chosen: Options) -> int:
    replays = ALGORITHMS[chosen.algorithm].replays(chosen)
    return MOST_STEPS // 2 // (1 + replays) if replays else MOST_STEPS  # replays take time too


def _falling(rate: str, start: float, end: float) -> dict[str, object]:
    start, end = _rounded(start, 2), _rounded(end, 2)
    schedule = "constant" if start == end else "linear" if start == 1 else "exponential"
    return {rate: start, f"{rate}_schedule": schedule, f"{rate}_end": end}


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
