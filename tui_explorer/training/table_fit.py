"""What a Q-table's own values tell of how it was made: its gamma, and the order of its columns.

Both come from the Bellman equation, Q(s,a) = R(s,a) + γ × E[max Q(s',·)], and never from how well it plays.
"""

import itertools
import math

import numpy as np

from tui_explorer.world.model import GOES_ON, Floats, Ints, Model

FROZEN_LAKE_ORDER = ("left", "down", "right", "up")
MOST_ACTIONS_TO_REORDER = 6
FEW_STATES = 30
LARGEST_VALUE = 1e100  # sums and differences of values must not overflow
ANY_GAMMA = 0.95  # which move looks best one step ahead hardly depends on it

# In standard deviations of a random table's agreement. `python -m benchmarks.tables` measures their effect.
DOUBTFUL, PLAIN, BEYOND_DOUBT = 5.0, 6.25, 8.0  # all the evidence together
LEAD = 3.0  # over the order that the table is in
FAMILIAR = 1.75  # FrozenLake's order is far likelier than any other
LEARNED = 3.0  # for values that follow their neighbours', as noise does not
# Early in training, tried moves look worse than untried ones. Over many states that bias would add up.
LEAST_CORRELATION, LEAST_IF_CREDIBLE = 0.75, 0.3


def fitted_gamma(model: Model, q: Floats) -> float | None:
    """The gamma that the best moves' values agree on, if they do."""
    best = model.playable_states, q[model.playable_states].argmax(axis=1)
    values, ahead = q[best], model.turn_sign * _expected(model, _next_values(model, q))[best]
    telling = (values != 0) & (np.abs(ahead) > 1e-9)
    if telling.sum() < 2:
        return None
    gammas = (values - model.mean_rewards()[best])[telling] / ahead[telling]
    low, middle, high = np.percentile(gammas, [25, 50, 75]).tolist()
    if not (high - low < (0.05 if model.deterministic else 0.12) and 0 < middle < 1.01):
        return None
    places = max(int(-math.log10(high - low + 1e-7)) - 1, 2)
    return min(round(middle, places), 1.0)


def other_order(model: Model, table: Floats, evidence: float) -> tuple[str, ...] | None:
    """The actions that the columns really hold, if there is this much evidence against the level's order."""
    if model.two_player or len(model.actions) > MOST_ACTIONS_TO_REORDER:
        return None
    orders = np.array(list(itertools.permutations(range(len(model.actions)))))  # the first is the level's
    found = None
    if model.states <= FEW_STATES:  # too few for sure statistics, but a solution is proof
        solving = (at for at, order in enumerate(orders) if _is_solution(model, table[:, order.argsort()]))
        found = next(solving, None)
    if found is None:
        found = _likeliest(model, table, orders, evidence)
    return tuple(model.actions[action] for action in orders[found]) if found else None


def _likeliest(model: Model, table: Floats, orders: Ints, least_evidence: float) -> int | None:
    """An order's agreement sums, over the states, the correlation of the row with its one-step backup."""
    if (q := _as_q(model, table)) is None:
        return None
    count, free = len(model.actions), model.allowed.all(axis=1)
    targets = model.outcomes.reward + ANY_GAMMA * _next_values(model, q)
    held, backed_up = _preferences(q[free]), _preferences(_expected(model, targets)[free])
    if not (states := int((held.any(axis=1) & backed_up.any(axis=1)).sum())):
        return None
    agreement = (held.T @ backed_up)[np.arange(count), orders].sum(axis=1)
    deviations = agreement / math.sqrt(states / (count - 1))
    is_familiar = [tuple(model.actions[action] for action in order) == FROZEN_LAKE_ORDER for order in orders]
    evidence = np.where(is_familiar, deviations + FAMILIAR, deviations)
    best = int(evidence.argmax())
    reordered = _as_q(model, table[:, orders[best].argsort()])
    has_settled = reordered is not None and fitted_gamma(model, reordered) is not None
    is_credible = is_familiar[best] or has_settled or least_evidence < PLAIN
    least_correlation = LEAST_IF_CREDIBLE if is_credible else LEAST_CORRELATION
    if deviations[best] - deviations[0] < LEAD or agreement[best] / states < least_correlation:
        return None
    return best if evidence[best] + LEARNED * _smoothness(model, q, targets) > least_evidence else None


def _is_solution(model: Model, table: Floats) -> bool:
    """Whether the Bellman equation holds for every move, to a few digits."""
    if (q := _as_q(model, table)) is None or (gamma := fitted_gamma(model, q)) is None:
        return False
    backed_up = _expected(model, model.outcomes.reward + gamma * _next_values(model, q))
    return np.allclose(q[model.allowed], backed_up[model.allowed], rtol=1e-3, atol=1e-4)


def _as_q(model: Model, table: Floats) -> Floats | None:
    is_whole = (np.abs(table[model.allowed]) < LARGEST_VALUE).all()
    return np.where(model.allowed, table, -np.inf) if is_whole else None


def _next_values(model: Model, q: Floats) -> Floats:
    """For each outcome, the table's value of the state that it leads to."""
    world = model.outcomes
    return np.where(world.ending == GOES_ON, q.max(axis=1)[world.next_state], 0.0)


def _expected(model: Model, by_outcome: Floats) -> Floats:
    """Each move's mean over its outcomes, laid out as a Q-table."""
    table, world = np.zeros(model.allowed.shape), model.outcomes
    table[model.allowed] = np.add.reduceat(
        world.probability * by_outcome, world.first[:-1][model.allowed.ravel()]
    )
    return table


def _preferences(rows: Floats) -> Floats:
    """Each row less its mean, at length 1, so that faint early values count in full. An even row is 0."""
    rows = rows / np.abs(rows).max(axis=1, keepdims=True).clip(min=1e-300)
    rows -= rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 1e-9, lengths, np.inf))


def _smoothness(model: Model, q: Floats, targets: Floats) -> float:
    """The rank correlation of each state's value with its best neighbour's, which no order changes."""
    first, states = model.outcomes.first[:: len(model.actions)], model.playable_states
    leaves = model.outcomes.next_state != np.repeat(np.arange(model.states), np.diff(first))
    best_neighbour = np.maximum.reduceat(np.where(leaves, targets, targets.min()), first[states])
    ranks = [np.searchsorted(np.sort(values), values) for values in (q[states].max(axis=1), best_neighbour)]
    return float(np.asarray(np.corrcoef(ranks))[0, 1]) if all(each.any() for each in ranks) else 0.0
