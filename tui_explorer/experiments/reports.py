"""Tables for a report, each as a heading and rows."""

import math

from tui_explorer.experiments.sweep import SCORES, Sweep, Tally
from tui_explorer.sheets import Sheet
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Curve
from tui_explorer.training.settings import Settings

ALWAYS_NAMED = ("algorithm", "alpha", "gamma", "epsilon")


def q_table(agent: Agent) -> Sheet:
    """A move that is not allowed has an empty cell."""
    states = agent.level.model.playable_states
    named = zip(agent.level.state_names(states), agent.q[states].tolist(), strict=True)
    return Sheet(("state", *agent.level.model.actions), ([name, *map(_finite, row)] for name, row in named))


def training_curve(curve: Curve) -> Sheet:
    return Sheet(
        ("episode", "score", "success", "steps"), zip(*(part.tolist() for part in curve), strict=True)
    )


def sweep_summary(sweep: Sweep) -> list[dict[str, object]]:
    """One entry for each setting that has a finished run. A `_ci` is half the width of a 95% interval."""
    summary = []
    for settings, tally in _finished(sweep):
        entry = {**_labels(sweep, settings), "seeds": tally.count}
        for name in SCORES:
            mean, margin = tally.estimate(name)
            entry |= {name: _finite(mean)} | (
                {f"{name}_ci": _finite(margin)} if name.endswith("score") else {}
            )
        summary.append(entry | {"command": settings.command(sweep.level.id) + sweep.level.flags})
    return summary


def sweep_runs(sweep: Sweep) -> Sheet:
    rows = (
        [
            *_labels(sweep, settings).values(),
            seed,
            expected,
            _finite(training),
            success,
            int(steps),
            int(episodes),
            int(updates),
        ]
        for settings, tally in _finished(sweep)
        for seeds, scores in tally.batches
        for seed, (expected, training, success, steps, episodes, updates) in zip(
            seeds, scores.tolist(), strict=True
        )
    )
    return Sheet((*_labels(sweep, sweep.settings[0]), "seed", *SCORES), rows)


def sweep_curves(sweep: Sweep) -> Sheet:
    rows = (
        [*_labels(sweep, settings).values(), *point]
        for settings, tally in _finished(sweep)
        for point in zip(
            *(part.tolist() for part in (*tally.curve(), tally.sums[2] / tally.count)), strict=True
        )
    )
    return Sheet((*_labels(sweep, sweep.settings[0]), "episode", "score", "score_ci", "success"), rows)


def _finished(sweep: Sweep) -> list[tuple[Settings, Tally]]:
    return [(settings, tally) for settings, tally in zip(sweep.settings, sweep.tallies, strict=True) if tally]


def _labels(sweep: Sweep, settings: Settings) -> dict[str, object]:
    labels = {name: getattr(settings, name) for name in (*ALWAYS_NAMED, *sweep.unusual, *sweep.lists)}
    if any(each.explorer.setting for each in sweep.settings):  # which has no use for epsilon
        labels |= {"exploration": settings.explorer.name} | (
            {"epsilon": None} if settings.explorer.setting else {}
        )
    return labels


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
