"""What an algorithm has in mind, on the map and in a line: its traces, returns or queue, and its next choice."""

import math
from collections.abc import Mapping, Sequence

from tui_explorer.algorithms.registry import Spot
from tui_explorer.text import fitted, percent
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings
from tui_explorer.ui.views.canvas import Line
from tui_explorer.ui.views.scene import Patch
from tui_explorer.world.level import Level

# Shades of the agent's colour, as these are its thoughts.
FADING = ((0.6, "secondary"), (0.25, "fading"), (0.0, "faded"))
MOST_LISTED = 5


def spot_patches(level: Level, spots: Sequence[Spot]) -> dict[int, Patch]:
    """Where a state has several, the first counts."""
    return {spot.state: _patch(level, spot) for spot in reversed(spots)}


def spot_key(settings: Settings | None, spots: Sequence[Spot]) -> Line:
    picture = settings and settings.method.picture
    return (
        [*((" ", f"reverse {colour}") for _, colour in FADING[::-1]), (f" {picture.title.lower()}", "muted")]
        if picture and spots
        else []
    )


def _patch(level: Level, spot: Spot) -> Patch:
    colour = next(colour for least, colour in FADING if spot.strength >= least)
    arrow = level.action_symbol(spot.action)
    return Patch(arrow, colour, stands_out=True, amount=spot.amount)


def spot_line(run: Run, spots: Sequence[Spot]) -> list[Line]:
    if not (picture := run.settings.method.picture) or not run.steps:
        return []
    level, known = run.level, [spot for spot in spots if spot.amount is not None]
    items = [
        f"{level.state_label(state)} {level.action_symbol(action)} {fitted(amount or 0, 5)}"
        for state, action, amount, _ in known[:MOST_LISTED]
    ]
    return [[(f"{picture.title}: ", "bold"), ("   ".join(items) or ("none yet" if spots else "empty"), "")]]


def _weight(run: Run, weight: float) -> str:
    if run.settings.explorer.name == "softmax":
        return percent(round(weight, 2))
    return "new" if weight == math.inf else fitted(weight, 4)


def choice_patches(run: Run, weights: Mapping[int, float]) -> dict[int, Patch]:
    """Each move's number stands where the move most often leads."""
    world, patches = run.model.outcomes, {}
    for action, weight in sorted(weights.items(), key=lambda each: each[1]):
        there = int(
            world.next_state[max(run.model.entries(run.state, action), key=world.probability.__getitem__)]
        )
        if there != run.state:
            patches[there] = Patch(_weight(run, weight), "teal", stands_out=True)
    return patches


def choice_line(run: Run, weights: Mapping[int, float]) -> list[Line]:
    items = [
        f"{run.level.action_symbol(action)} {_weight(run, weight)}" for action, weight in weights.items()
    ]
    return (
        [[(f"Next, {run.settings.explorer.rule}: ", "muted"), ("  ".join(items[:MOST_LISTED]), "teal")]]
        if items
        else []
    )
