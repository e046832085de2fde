"""A robot that learns from examples of moves, and never sees a reward."""

from typing import NamedTuple

import numpy as np

from tui_explorer.examples.datasets import Dataset, features_of
from tui_explorer.examples.models import ModelSpec, describe, fit
from tui_explorer.planning.solver import Solver
from tui_explorer.training.agent import Agent
from tui_explorer.training.defaults import default_gamma
from tui_explorer.training.policy import TIE, best_actions
from tui_explorer.world.model import Flags


class Copycat(NamedTuple):
    agent: Agent  # its table holds 1 for the move that it makes
    expected_score: float
    taught: Flags  # the states that it has an example from
    is_best: Flags  # the states in which its move is a best one
    notes: list[str]


def train_copycat(solver: Solver, spec: ModelSpec, data: Dataset, seed: int) -> Copycat:
    data.check_learnable()
    level, model, classifier = solver.level, solver.model, fit(spec, data, seed)
    states = np.arange(model.states)
    predicted = classifier.predict(np.column_stack(list(features_of(level).values())))
    # Off the grid a predicted move may not be allowed. It then makes the commonest that is.
    fallback = np.where(model.allowed, np.bincount(data.y, minlength=len(model.actions)), -1).argmax(axis=1)
    policy = np.where(model.allowed[states, predicted], predicted, fallback)
    q = model.blank_table()
    q[states, policy] += 1
    is_best = best_actions(solver.solve(1.0 if model.two_player else default_gamma(model)).q, TIE)[
        states, policy
    ]
    taught = np.isin(states, data.states if data.states is not None else [])
    return Copycat(
        Agent(level, q, chosen=policy),
        solver.evaluate(policy).score,
        taught,
        is_best,
        describe(classifier, data),
    )
