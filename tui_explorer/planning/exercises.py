"""Planning as a course asks for it: a policy's values, and each sweep or round on the way to the best one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.planning.iteration import factored
from tui_explorer.planning.solver import Solver
from tui_explorer.training.agent import Agent
from tui_explorer.world.model import GOES_ON, Flags, Floats, Ints, Model

Odds = Floats  # a policy, as states × actions: the chance of each move
ROUNDING, NO_BETTER = 1e-13, 1e-10


class Round(NamedTuple):
    """Of policy iteration."""

    agent: Agent  # a policy's own values; its arrows are the next policy
    changed: int  # the states in which those differ


def random_odds(model: Model) -> Odds:
    return np.asarray(model.allowed / np.maximum(model.allowed.sum(axis=1, keepdims=True), 1))


def odds_of(model: Model, policy: Ints) -> Odds:
    return np.asarray((np.arange(len(model.actions)) == policy[:, None]) & model.allowed, float)


def swept(solver: Solver, gamma: float, values: Floats, odds: Odds | None = None) -> Agent:
    """One sweep on from these values, taking the best move or else following a policy."""
    q, model = solver.table(values, gamma), solver.model
    after = q.max(axis=1) if odds is None else (odds * np.where(model.allowed, q, 0)).sum(axis=1)
    after = np.where(model.playable, after, 0)
    q = q if odds is None else solver.table(after, gamma)  # for the moves that are greedy for the new values
    return Agent(solver.level, q, chosen=_first_best(q), worth=after)


def after_sweeps(solver: Solver, gamma: float, sweeps: int, odds: Odds | None = None) -> Agent:
    """From zeros, with every state updated at once."""
    model, values = solver.model, np.zeros(solver.model.states)
    if not sweeps:
        return Agent(solver.level, q := model.blank_table(), chosen=_first_best(q), worth=values)
    if odds is None:
        return swept(solver, gamma, solver.look_further(values, gamma, sweeps - 1))
    for done in range(sweeps - 1):
        values, before = swept(solver, gamma, values, odds).values, values
        if np.array_equal(values, before):
            break
        solver.progress(done / sweeps)
    return swept(solver, gamma, values, odds)


def evaluated(solver: Solver, gamma: float, odds: Odds) -> Agent:
    """A policy's own values, from the linear system V = r + γPV."""
    from scipy import sparse

    model, world = solver.model, solver.model.outcomes
    move = np.repeat(np.arange(odds.size), np.diff(world.first))
    state, flow = move // odds.shape[1], odds.ravel()[move] * world.probability
    goes_on = (world.ending == GOES_ON) & (flow > 0)
    onward = sparse.csr_array(
        (flow[goes_on], (state[goes_on], world.next_state[goes_on])), (model.states,) * 2
    )
    rewards = np.bincount(state, flow * world.reward, model.states)
    matters = _can_reach(onward, rewards != 0)  # elsewhere nothing is ever paid, and the value is 0
    if gamma == 1:
        ends = np.bincount(state, flow * (world.ending != GOES_ON), model.states) > 0
        for stuck in np.flatnonzero(~_can_reach(onward, ends | ~matters))[:1].tolist():
            problem = "from here the policy never ends the game, so at gamma 1 its rewards have no sum"
            place = f"{solver.level.id}, state {solver.level.state_name(stuck)}"
            raise ExplorerError(problem, "Use a lower gamma, such as 0.99.", place)
    values, kept = np.zeros(model.states), np.flatnonzero(matters)
    if len(kept):
        values[kept] = factored(gamma * model.turn_sign * onward[kept][:, kept]).solve(rewards[kept])
    q = solver.table(values, gamma)
    return Agent(solver.level, q, chosen=_first_best(q), worth=values)


def _can_reach(onward: Any, targets: Flags) -> Flags:
    from scipy.sparse.csgraph import dijkstra

    if not targets.any():
        return targets
    return np.asarray(
        np.isfinite(dijkstra(onward.T, indices=np.flatnonzero(targets), unweighted=True, min_only=True))
    )


def _first_best(q: Floats) -> Ints:
    return np.asarray(_near_best(q, ROUNDING).argmax(axis=1))


def _near_best(q: Floats, share: float) -> Flags:
    """By a share of the value, as a poor policy's values can be 1e-30, or -1e9."""
    top = q.max(axis=1, keepdims=True)
    return np.asarray(q >= top - share * np.abs(np.where(top > -np.inf, top, 0)))


def policy_iteration(solver: Solver, gamma: float, odds: Odds) -> Iterator[Round]:
    """Evaluate, improve, and again, until nothing changes. A move is kept unless another is better."""
    model, states = solver.model, np.arange(solver.model.states)
    solver.check_converges(gamma)
    while True:
        agent, now = evaluated(solver, gamma, odds), odds.argmax(axis=1)
        is_kept = (odds[states, now] == 1) & _near_best(agent.q, NO_BETTER)[states, now]
        policy, changed = np.where(is_kept, now, agent.policy), int((~is_kept & model.playable).sum())
        if (
            not changed
            and gamma == 1
            and not np.allclose(agent.values, solver.solve(gamma).values, atol=1e-6)
        ):
            problem = "at gamma 1, policy iteration stops short here, as a loop that pays nothing ties with an ending"
            raise ExplorerError(problem, "Use a lower gamma, such as 0.99.", solver.level.id)
        yield Round(Agent(solver.level, agent.q, chosen=policy, worth=agent.values), changed)
        if not changed:
            return
        solver.progress(1 - changed / len(model.playable_states))
        odds = odds_of(model, policy)
