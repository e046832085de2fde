"""Why a run ended short of par, in one sentence that the solver has checked."""

from typing import NamedTuple

import numpy as np

from tui_explorer.learning.run import Run
from tui_explorer.learning.settings import default_gamma
from tui_explorer.learning.solver import Solver
from tui_explorer.text import counted, number
from tui_explorer.world.model import Ints, distances

FEW_TRIES = 5


class Diagnosis(NamedTuple):
    cause: str
    sentence: str


def diagnose(run: Run, solver: Solver) -> Diagnosis | None:
    result = solver.evaluate(run.policy())
    if run.model.two_player and result.success < 1:
        why = f"It misses the win in {1 - result.success:.1%} of winning positions"
        return Diagnosis(
            "unsettled", f"{why}: {_more_learning(run) if run.settings.gamma else 'raise gamma'}."
        )
    if solver.reaches_par(result.score):
        return None
    if run.model.has_goal and not run.successes:
        cure = "raise epsilon" if run.settings.epsilon < 0.5 else "make it curious with a high initial Q"
        why = f"It never saw the goal in {counted(run.steps, 'step')}"
        return Diagnosis("no-goal", f"{why}: train longer, or {cure}.")
    ideal = solver.solve(run.settings.gamma).policy
    return (
        _even_ideal_falls_short(run, solver, ideal)
        or _misremembers(run)
        or _route_was_not_learned(run, ideal)
        or _loops(run, result.cut_off)
        or _pays_for_exploring(run)
        or Diagnosis("unsettled", f"Its values still differ from the true ones: {_more_learning(run)}.")
    )


def _even_ideal_falls_short(run: Run, solver: Solver, ideal: Ints) -> Diagnosis | None:
    gamma, (score, _, cut_off) = run.settings.gamma, solver.evaluate(ideal)
    if solver.reaches_par(score):
        return None
    patient, best = default_gamma(run.model), f"even a perfect table scores {number(score)}"
    if patient > gamma and solver.evaluate(solver.solve(patient).policy).score > score + 1e-9:
        has_rival_prize = (
            cut_off < 0.5 and len(set(run.model.outcomes.reward[run.model.outcomes.reward > 0])) > 1
        )
        why = "prefers the near prize" if has_rival_prize else "cares too little for what comes later"
        return Diagnosis("gamma", f"Gamma {gamma:g} {why}, so {best}: try gamma {patient:.10g}.")
    why = "Par depends on the moves left, which a Q-table cannot see"
    return Diagnosis("clock", f"{why}, so {best}: compare with that instead.")


def _misremembers(run: Run) -> Diagnosis | None:
    if run.settings.algorithm != "dyna-q" or run.model.deterministic or not run.settings.planning_steps:
        return None
    why = "Dyna-Q replays each move's latest outcome as if it were certain, but here moves slip"
    return Diagnosis("model", f"{why}: plan less, or use Q-learning.")


def _route_was_not_learned(run: Run, ideal: Ints) -> Diagnosis | None:
    route = _states_on_route(run, ideal)
    tries = run.visits[route, ideal[route]]
    state = int(route[tries.argmin()])
    had_time = run.steps > 4 * FEW_TRIES * run.model.allowed.sum()
    if tries.min() < FEW_TRIES and run.epsilon <= 0.2 and had_time:
        move = f"{run.model.actions[ideal[state]]} from {run.level.state_name(state)}"
        why = f"it tried {move}, on the best route, {counted(int(tries.min()), 'time')}"
        return Diagnosis("exploration", f"Exploration ended early ({why}): keep epsilon high for longer.")
    alpha = float(np.median(run.alphas()[route, ideal[route]]))
    if not run.model.deterministic and alpha >= 0.05 and np.median(tries) * alpha > 10:
        why = f"Alpha {number(alpha)} is too high for this much slip, so the last few rolls sway each value"
        return Diagnosis("alpha", f"{why}: lower it, or let it fall with visits.")
    return None


def _states_on_route(run: Run, policy: Ints) -> Ints:
    """Every state that following the policy can lead to."""
    model, world = run.model, run.model.outcomes
    moves = np.arange(model.states) * len(model.actions) + policy
    counts = np.diff(world.first)[moves].astype(np.int64)
    first = np.concatenate([[0], np.cumsum(counts)])
    entries = np.arange(first[-1]) + np.repeat(world.first[moves] - first[:-1], counts)
    return np.flatnonzero((distances(first, world.next_state[entries], model.starts) >= 0) & model.playable)


def _more_learning(run: Run) -> str:
    return "raise alpha, or train longer" if run.settings.alpha < 0.1 else "train longer"


def _loops(run: Run, cut_off: float) -> Diagnosis | None:
    if cut_off < 0.5 or not run.model.has_goal:
        return None
    settings, cure = run.settings, _more_learning(run)
    if settings.gamma == 1 and run.model.best_repeatable_reward >= 0:
        cure = "lower gamma a little, so that sooner is better"
    elif settings.gamma**run.model.depth < 1e-12:
        cure = "raise gamma, so that the goal is felt from afar"
    return Diagnosis("loop", f"Its policy loops, and {cut_off:.0%} of its games run out of moves: {cure}.")


def _pays_for_exploring(run: Run) -> Diagnosis | None:
    if "sarsa" not in run.settings.algorithm or run.epsilon == 0:
        return None
    why = f"SARSA values a route with its own random moves (epsilon {number(run.epsilon)}) counted in"
    return Diagnosis("on-policy", f"{why}: let epsilon fall to 0, or use Q-learning.")
