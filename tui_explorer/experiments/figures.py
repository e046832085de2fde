"""Figures for a report. This needs the plot extra."""

import textwrap
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from tui_explorer import files
from tui_explorer.errors import needs_extra
from tui_explorer.experiments.sweep import Sweep, running_mean
from tui_explorer.text import fitted, plain, setting
from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import best_actions
from tui_explorer.training.run import Curve
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.grid_rules import STEPS
from tui_explorer.world.level import Level
from tui_explorer.world.model import Floats

with needs_extra("plot"):
    import matplotlib
    from matplotlib.figure import Figure

# Users' names are text, and not formulas.
styled = matplotlib.rc_context(
    {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
)
MOST_FIGURES, MOST_ARROWS, MOST_BARS, MOST_CURVES = 16, 64, 40, 10  # the first two are cells along a side
LINE_STYLES = ("-", "--", "-.", ":")  # so that it prints in grey


def save(figure: Figure, path: Path) -> None:
    with (
        files.replacing(path) as file,
        warnings.catch_warnings(action="ignore"),
    ):  # of letters that the font lacks
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=200)


@styled
def values_figure(agent: Agent, title: str) -> Figure:
    figure = Figure((7.5, _map_height(agent) + 0.6), layout="constrained")
    _draw_values(figure.add_subplot(), agent, f"{_name(agent.level)}: {title}")
    return figure


@styled
def training_figure(agent: Agent, curve: Curve, par: float) -> Figure:
    figure, settings = Figure((7.5, 3.8 + _map_height(agent)), layout="constrained"), agent.settings
    upper, lower = figure.subplots(2, height_ratios=(3, _map_height(agent)))
    assert settings
    if len(curve.score):
        reach = len(curve.score) // 40
        near = [curve.score[max(at - reach, 0) : at + reach + 1] for at in range(len(curve.score))]
        low, high = np.array([np.percentile(each, (10, 90)) for each in near]).T
        means = running_mean(curve.score)
        upper.plot(curve.episodes, means, label="running mean")
        upper.fill_between(curve.episodes, low, high, alpha=0.25, linewidth=0, label="middle 80% nearby")
        _frame(upper, [means], None if agent.level.model.two_player else par, int(curve.episodes[-1]))
    named = [
        "alpha",
        "gamma",
        *sorted(settings.own_names),
        *([] if settings.explorer.setting else ["epsilon"]),
    ]
    facts = ", ".join(f"{name.replace('_', ' ')} {_rate(settings, name)}" for name in (*named, "seed"))
    upper.set_title(f"{_name(agent.level)}: {settings.algorithm}\n{textwrap.fill(facts, 80)}", fontsize=11)
    _draw_values(lower, agent, "Learned values, and the greedy moves")
    return figure


def _name(level: Level) -> str:
    return level.name + level.flags.replace(" --", ", ").replace("step-reward", "step reward")


def _rate(settings: Any, name: str) -> str:
    schedule = settings.get(f"{name}_schedule", "constant")
    fall = {"constant": "", "visits": " falling"}.get(schedule)
    return setting(settings[name]) + (f"→{setting(settings[f'{name}_end'])}" if fall is None else fall)


@styled
def sweep_figure(sweep: Sweep, par: float | None) -> Figure:
    figure = Figure((7.5, 5), layout="constrained")
    axes, done = (
        figure.add_subplot(),
        [each for each in zip(sweep.settings, sweep.tallies, strict=True) if each[1]],
    )
    title, curves, last = (
        f"{_name(sweep.level)}: running means of {sweep.seeds:,} runs, with 95% bands",
        list[Floats](),
        1,
    )
    if len(done) > MOST_CURVES:
        done = sorted(done, key=lambda each: -each[1].estimate("expected_score")[0] if each[1] else 0)[
            :MOST_CURVES
        ]
        title += f"\nThe best {MOST_CURVES} of {len(sweep.settings)} settings, by expected score"
    for count, (settings, tally) in enumerate(done):
        assert tally
        episodes, mean, margin = tally.curve(is_smoothed=True)
        words = [
            settings[name]
            if name in ("algorithm", "exploration")
            else f"{name.replace('_', ' ')} {setting(settings[name])}"
            for name in sweep.varied or ["algorithm"]
        ]
        axes.plot(episodes, mean, LINE_STYLES[count % 4], linewidth=1.2, label=", ".join(words))
        axes.fill_between(episodes, mean - margin, mean + margin, alpha=0.2, linewidth=0)
        curves, last = [*curves, mean], max(last, int(episodes.max(initial=1)))
    _frame(axes, curves, par, last)
    axes.set_title(title, fontsize=11)
    return figure


def _frame(axes: Any, curves: list[Floats], par: float | None, episodes: int) -> None:
    """The first episodes can score a hundred times worse than the rest, and would flatten them."""
    if par is not None:
        axes.axhline(par, color="black", linewidth=0.8, linestyle=(0, (1, 2)), label=f"par, {fitted(par, 6)}")
    if len(scores := np.concatenate(curves)):
        low, high = np.percentile(scores, 10), max(scores.max(), scores.max() if par is None else par)
        if high > low and scores.min() < 2 * low - high:
            axes.set_ylim(2 * low - high, high + 0.1 * (high - low))
    axes.set(xlabel="Episode", ylabel="Score in training", xscale="log" if episodes > 2000 else "linear")
    axes.legend(loc="lower right", fontsize=9)


def _map_height(agent: Agent) -> float:
    level = agent.level
    return min(max(6.2 * level.height / level.width, 1.5), 5.5) if isinstance(level, GridLevel) else 4.0


def _draw_values(axes: Any, agent: Agent, title: str) -> None:
    level = agent.level
    if isinstance(level, GridLevel):
        _draw_map(axes, agent, level)
        title += (
            "\nbefore anything is picked up, with any ghosts at their starts"
            if level.pickups or level.ghosts
            else ""
        )
    elif len(states := level.model.playable_states) <= MOST_BARS:
        labels = [
            f"{level.state_label(state)} → {level.action_label(agent.policy[state])}"
            for state in states.tolist()
        ]
        axes.bar_label(
            axes.barh(range(len(states)), agent.values[states], tick_label=labels), fmt="%.4g", padding=2
        )
        axes.set(xlabel="Value", ylabel="State, and its move", ylim=(len(states) - 0.5, -0.5))
    else:
        axes.plot(states, agent.values[states], ".", markersize=3, rasterized=len(states) > 5000)
        axes.set(xlabel="State's number", ylabel="Value")
    axes.set_title(title, fontsize=11)


def _draw_map(axes: Any, agent: Agent, level: GridLevel) -> None:
    states, side = (
        level.states_like(int(level.model.starts[0]), slice(None), slice(None)),
        max(level.height, level.width),
    )
    has_value, symbols = (
        (states >= 0) & agent.seen[states],
        np.array(level.rows).view("U1").reshape(states.shape),
    )
    is_wall = np.isin(symbols, [symbol for symbol, tile in level.tiles.items() if tile.effect == "wall"])
    axes.imshow(np.where(is_wall, 0.3, 0.95), cmap="gray", vmin=0, vmax=1, interpolation="nearest")
    image = axes.imshow(
        np.ma.array(agent.values[states], mask=~has_value), cmap="viridis", interpolation="nearest"
    )
    axes.figure.colorbar(image, ax=axes, label="Value", shrink=0.9)
    axes.set(xlabel="Column", ylabel="Row")
    for axis in (axes.xaxis, axes.yaxis):
        axis.get_major_locator().set_params(integer=True)
    if side > MOST_ARROWS:
        return
    size, lift = min(110 / side, 11), 0.15 if side <= MOST_FIGURES else 0
    is_light = np.ma.filled(image.norm(agent.values[states]) > 0.55, True) | ~has_value
    is_moved_from = has_value & ~np.isin(
        symbols, [symbol for symbol, tile in level.tiles.items() if tile.pays_on_leaving]
    )
    is_best = best_actions(agent.q[states], 1e-9)
    if agent.follows_policy:
        is_best = np.arange(4) == agent.policy[states][..., None]
    rows, columns, ways = np.nonzero(is_best & is_moved_from[..., None])
    down, right = (0.26 if lift else 0.42) * STEPS[ways].T
    inks = np.where(is_light[rows, columns], "black", "white")
    if len(ways):
        axes.quiver(
            columns,
            rows - lift,
            right,
            down,
            color=inks,
            angles="xy",
            scale_units="xy",
            scale=1,
            units="xy",
            width=0.035 if lift else 0.07,
        )
    for (row, column), symbol in np.ndenumerate(symbols):
        ink = {
            "color": "black" if is_light[row, column] else "white",
            "ha": "center",
            "va": "center",
            "fontsize": size,
        }
        if lift and has_value[row, column]:
            axes.text(column, row + 0.3, fitted(float(agent.values[states[row, column]]), 5), ink)
        if symbol not in ".F" and not is_wall[row, column]:
            shift = 0.34 * is_moved_from[row, column]
            axes.text(
                column - shift,
                row - (shift or lift * has_value[row, column]),
                plain(str(symbol)),
                ink,
                fontweight="bold",
            )
