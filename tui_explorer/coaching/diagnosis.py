"""Why a run ended short of par, from evidence that the solver has checked."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tui_explorer.algorithms.recipes import FAR_SIGHTED, FROM_RETURNS, ON_POLICY
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver, lowest_par
from tui_explorer.text import counted, number, percent, setting
from tui_explorer.training.defaults import default_gamma, largest_return
from tui_explorer.training.run import Run
from tui_explorer.world.model import Ints, distances
from tui_explorer.world.options import Changes

FEW_TRIES = 5
GAMMAS = (0.99999, 0.9999, 0.9995, 0.999, 0.998, 0.995, 0.99, 0.98, 0.97, 0.95, 0.9, 0.8, 0.7, 0.5, 0.2, 0.01)
SARSA_STOPS_EXPLORING: Changes = {"epsilon_schedule": "linear", "epsilon_end": 0.0}


class Diagnosis(NamedTuple):
    cause: str
    why: str
    cures: tuple[Changes, ...] = ()  # likely ones, which must be tried before they are advised
    needed: Changes = {}  # nothing can succeed without these


class Target(NamedTuple):
    """What a run should reach: par, or else the most that the perfect table of any gamma does."""

    score: float
    gamma: float  # one whose perfect table reaches it
    is_par: bool


def find_target(solver: Solver, gamma: float) -> Target:
    model, scores = solver.model, dict[float, float]()
    par = 1.0 if model.two_player else lowest_par(model, solver.par)
    for each in dict.fromkeys((gamma, default_gamma(model), *GAMMAS)):
        with suppress(ExplorerError):  # its values do not settle
            scores[each] = perfect_score(solver, each)
            if scores[each] >= par:
                return Target(par, each, is_par=True)
    least = lowest_par(model, max(scores.values(), default=solver.par))
    return Target(least, next((each for each in scores if scores[each] >= least), gamma), is_par=False)


def perfect_score(solver: Solver, gamma: float) -> float:
    return solver.measure(solver.solve(gamma).policy)


def diagnose(run: Run, solver: Solver, target: Target) -> Diagnosis:
    result = solver.evaluate(run.policy())
    if target.gamma != run.settings.gamma and solver.measure(run.policy()) < target.score:
        return _wrong_gamma(run, solver, target)
    if run.model.two_player:
        why = f"It misses the win in {1 - result.success:.1%} of winning positions."
        return Diagnosis("unsettled", why, _more_learning(run))
    if result.score >= target.score:
        why = "Par depends on the moves left, which a Q-table cannot see"
        best = number(perfect_score(solver, target.gamma))
        return Diagnosis("clock", f"{why}. A perfect table scores {best}, and no gamma tried reaches par.")
    if run.model.has_goal and not run.successes:
        why = f"It never saw the goal in {counted(run.steps, 'step')}."
        return Diagnosis("no-goal", why, (*_more_exploring(run), *_more_learning(run)))
    return (
        _misremembers(run)
        or _route_was_not_learned(run, solver.solve(run.settings.gamma).policy)
        or _pays_for_exploring(run)
        or _loops(run, result.cut_off)
        or Diagnosis("unsettled", "Its values still differ from the true ones.", _more_learning(run))
    )


def _wrong_gamma(run: Run, solver: Solver, target: Target) -> Diagnosis:
    gamma, rewards = run.settings.gamma, run.model.outcomes.reward
    score, _, cut_off = solver.evaluate(solver.solve(gamma).policy)
    why = "cares too little for what comes later"
    if gamma > target.gamma:
        why = "is too patient for the move limit"
    elif cut_off < 0.5 and len(set(rewards[rewards > 0])) > 1:
        why = "prefers the near prize"
    ending = "misses wins" if run.model.two_player else f"scores {number(score)}"
    why = f"Gamma {setting(gamma)} {why}, so even a perfect table {ending}."
    return Diagnosis("gamma", why, needed={"gamma": target.gamma})


def _misremembers(run: Run) -> Diagnosis | None:
    if run.model.deterministic or run.settings.algorithm != "dyna-q" or not run.settings.planning_steps:
        return None
    why = "Dyna-Q replays each move's latest outcome as if it were certain, but here moves slip."
    return Diagnosis("model", why, needed={"algorithm": "q-learning"})


def _route_was_not_learned(run: Run, ideal: Ints) -> Diagnosis | None:
    route = _states_on_route(run, ideal)
    tries = run.visits[route, ideal[route]]
    state = int(route[tries.argmin()])
    had_time = run.steps > 4 * FEW_TRIES * run.model.allowed.sum()
    if tries.min() < FEW_TRIES and run.epsilon <= 0.2 and had_time:
        move = f"{run.model.actions[ideal[state]]} from {run.level.state_name(state)}"
        why = f"It explored too little: it tried {move}, on the best route, {counted(int(tries.min()), 'time')}."
        return Diagnosis("exploration", why, _more_exploring(run))
    alpha = float(np.median(run.alphas()[route, ideal[route]]))
    if not run.model.deterministic and alpha >= 0.05 and np.median(tries) * alpha > 10:
        why = f"Alpha {number(alpha)} is too high for this much slip, so the last few rolls sway each value."
        return Diagnosis("alpha", why, ({"alpha_schedule": "exponential", "alpha_end": 0.002},))
    return None


def _states_on_route(run: Run, policy: Ints) -> Ints:
    """Every state that following the policy can lead to."""
    model, world = run.model, run.model.outcomes
    moves = np.arange(model.states) * len(model.actions) + policy
    counts = np.diff(world.first)[moves].astype(np.int64)
    first = np.concatenate([[0], np.cumsum(counts)])
    entries = np.arange(first[-1]) + np.repeat(world.first[moves] - first[:-1], counts)
    return np.flatnonzero((distances(first, world.next_state[entries], model.starts) >= 0) & model.playable)


def _pays_for_exploring(run: Run) -> Diagnosis | None:
    if (
        run.settings.method.recipes not in (ON_POLICY, FAR_SIGHTED, FROM_RETURNS)
        or run.epsilon < 0.01
        or run.steps < 100 * run.model.allowed.sum()
    ):
        return None
    name = "Monte Carlo" if run.settings.algorithm == "monte-carlo" else "SARSA"
    why = f"{name} values a route with its own random moves (epsilon {number(run.epsilon)}) counted in."
    if run.alpha > 0.5:
        why += f" At alpha {number(run.alpha)}, each of them all but wipes out what it knew."
    return Diagnosis("on-policy", why, (SARSA_STOPS_EXPLORING, {"epsilon": 0.0}, {"algorithm": "q-learning"}))


def _loops(run: Run, cut_off: float) -> Diagnosis | None:
    if cut_off < 0.5 or not run.model.has_goal:
        return None
    why = f"Its policy loops, and {percent(cut_off)} of its greedy games run out of moves."
    return Diagnosis("loop", why, ({"gamma": default_gamma(run.model)}, *_more_learning(run)))


def _more_exploring(run: Run) -> tuple[Changes, ...]:
    optimism: Changes = {"initial_q": largest_return(run.model, run.settings.gamma)}
    return ({"epsilon": 0.5}, optimism) if run.settings.epsilon < 0.5 else (optimism,)


def _more_learning(run: Run) -> tuple[Changes, ...]:
    episodes = run.settings.episodes
    longer: Changes = {"episodes": 10 * episodes} if episodes else {"steps": 10 * run.steps}
    return ({"alpha": 0.5}, longer) if run.settings.alpha < 0.1 else (longer,)
