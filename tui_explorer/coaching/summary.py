"""What happened in a run, in one sentence. A run that fell short of par gets advice instead."""

import numpy as np

from tui_explorer.coaching.measured import MeasuredRun, episodes_to_reach
from tui_explorer.planning.solver import lowest_par
from tui_explorer.text import counted, fitted, percent

RECENT = 20  # points of the curve, as in the training score on the screen
WIDE_GAP = 0.2  # as a share of the greedy score
DISASTER = 5  # times the cost of a usual move


def summarise(run: MeasuredRun) -> str:
    if not run.done:
        return cut_short(run)
    if run.model.two_player:
        games = episodes_to_reach(run.checkpoints, 1) or run.episodes
        return f"After {counted(games, 'game')} against itself, it found the win in every won position."
    episodes = episodes_to_reach(run.checkpoints, lowest_par(run.model, run.solver.par)) or run.episodes
    greedy, par = (
        fitted(run.checkpoints[-1].score, 6),
        "at par" if run.model.deterministic else "close to par",
    )
    return (
        _cost_of_exploring(run, episodes)
        or f"Its best moves were {par} from episode {episodes:,} of {run.episodes:,}, and score {greedy}."
    )


def cut_short(run: MeasuredRun) -> str:
    if not run.checkpoints:
        return "It was stopped before it had finished an episode."
    episodes, score, _ = run.checkpoints[-1]
    result = f"found {percent(score)} of the wins" if run.model.two_player else f"scored {fitted(score, 6)}"
    return f"It was stopped, and after {counted(episodes, 'episode')} its best moves {result}."


def _cost_of_exploring(run: MeasuredRun, at_par_from: int) -> str:
    """Only if the best moves were at par all through the recent episodes, so that learning is not the cause."""
    curve, greedy = run.curve(), run.checkpoints[-1].score
    if run.epsilon < 0.01 or len(curve.episodes) <= RECENT or curve.episodes[-RECENT - 1] < at_par_from:
        return ""
    training = float(curve.score[-RECENT:].mean())
    if greedy - training <= WIDE_GAP * max(abs(greedy), 0.1):
        return ""
    why = f"{percent(run.epsilon)} of its moves are still random"
    rewards = run.model.outcomes.reward
    if not run.model.deterministic or len(run.model.starts) > 1:
        why += ", and luck counts too"
    elif rewards.min() < DISASTER * min(float(np.median(rewards)), 0):
        why += f", and one can cost {fitted(-rewards.min(), 6)}"
    return f"Its best moves score {fitted(greedy, 6)}, but training averages {fitted(training, 6)}: {why}."
