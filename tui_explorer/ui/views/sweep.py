"""A sweep's heat map and curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_explorer.experiments.sweep import Sweep, Tally
from tui_explorer.text import fitted, setting
from tui_explorer.ui.views.canvas import SERIES, Canvas, Line, Lines, Stack, View
from tui_explorer.ui.views.heat import HEAT_LEVELS
from tui_explorer.ui.views.plot import BAND, Mark, Plot, Series
from tui_explorer.ui.views.training import plot_floor

LETTERS = "ABCDEF"  # one for each colour


def columns_of(sweep: Sweep) -> int:
    """The last varied setting runs across the map, and the others run down it."""
    return len(sweep.lists[sweep.varied[-1]]) if sweep.varied else 1


def label(sweep: Sweep, place: int, names: Sequence[str]) -> str:
    values = [(name, setting(getattr(sweep.settings[place], name))) for name in names]
    return ", ".join(value if name == "algorithm" else f"{name} {value}" for name, value in values)


@dataclass(frozen=True)
class HeatMap:
    sweep: Sweep
    estimates: tuple[tuple[float, float] | None, ...]
    cursor: int

    def paint(self, canvas: Canvas) -> list[Line]:
        sweep, across = self.sweep, columns_of(self.sweep)
        down, varied = len(sweep.settings) // across, sweep.varied
        height = min(max((canvas.height - 1) // down, 1), 3)
        rows = canvas.window("rows", self.cursor // across, (canvas.height - 1) // height, down)
        names = {row: label(sweep, row * across, varied[:-1]) for row in rows}
        corner = f"{varied[-1]} →" if varied else ""
        margin = min(max(map(len, (corner, *names.values()))) + 2, canvas.width // 2)
        width = min(max((canvas.width - margin) // across, 9), 18)
        columns = canvas.window("columns", self.cursor % across, (canvas.width - margin) // width, across)
        # Shaded by rank, so that one dreadful setting does not make all the others look alike.
        ranked = sorted({each[0] for each in self.estimates if each and math.isfinite(each[0])})

        def locate(x: int, y: int) -> tuple[int, int] | None:
            row, column = rows.start + (y - 1) // height, columns.start + (x - margin) // width
            return (row, column) if row in rows and column in columns else None

        canvas.locate = locate
        tops = [setting(getattr(sweep.settings[column], varied[-1])) if varied else "" for column in columns]
        lines: list[Line] = [
            [
                (
                    f" {corner}".ljust(margin) + "".join(top[: width - 1].center(width) for top in tops),
                    "bold muted",
                )
            ]
        ]
        for row in rows:
            cells = [self._cell(row * across + column, width, height, ranked) for column in columns]
            for part in range(height):
                name = f" {names[row]}"[: margin - 1] if part == (height - 1) // 2 else ""
                lines.append([(name.ljust(margin), "muted"), *[cell[part] for cell in cells]])
        return lines

    def _cell(self, place: int, width: int, height: int, ranked: list[float]) -> Line:
        texts, role, middle = [""] * height, "faint on floor0", (height - 1) // 2
        texts[middle] = "·"
        if (estimate := self.estimates[place]) and math.isfinite(estimate[0]):
            shade = round((HEAT_LEVELS - 1) * np.searchsorted(ranked, estimate[0]) / max(len(ranked) - 1, 1))
            role = f"heat{shade}-ink on heat{shade}"
            texts[middle] = ("*" if estimate[0] == ranked[-1] else "") + fitted(estimate[0], 6)
            margin = f"±{fitted(estimate[1], 5)}" if math.isfinite(estimate[1]) else ""
            if height > 1:
                texts[middle + 1] = margin
            elif width >= 16:
                texts[middle] += f" {margin}"
        if place == self.cursor:
            role = "bold reverse accent"
        return [(text.center(width), role) for text in texts]


def curves(sweep: Sweep, tallies: Sequence[Tally | None], cursor: int, par: float | None) -> View:
    """The chosen setting beside the others in its column, or in its row if there is only one."""
    across = columns_of(sweep)
    is_column = len(tallies) > across
    places = list(range(cursor % across, len(tallies), across) if is_column else range(across))
    first = places.index(cursor) // len(SERIES) * len(SERIES)
    names = sweep.varied[:-1] if is_column else sweep.varied
    series: list[Series] = []
    legend: Line = []
    for place, role, letter in zip(places[first:], SERIES, LETTERS, strict=False):
        if tally := tallies[place]:
            episodes, mean, margin = tally.curve()
            name = f"{letter} {label(sweep, place, names) or 'mean'}  "
            if place == cursor:  # only its band is drawn, as several would bury the curves
                series.append(Series(episodes, mean, role, spread=margin, label=letter))
                legend.append((name, f"bold {role}"))
            else:
                series.insert(0, Series(episodes, mean, role, label=letter))
                legend.append((name, role))
    if not (drawn := [each for each in series if np.size(each.x)]):
        return Lines([[("No episodes have finished yet.", "muted")]])
    end = max(float(np.asarray(each.x).max()) for each in drawn)
    settled = min(float(np.median(np.asarray(each.y))) for each in drawn)
    floor = plot_floor(sweep.level.model, par)
    if par is not None and settled < par:
        floor = par - 2.5 * (par - settled)  # room for where the curves end up, more than for their start
    chosen = LETTERS[places.index(cursor) - first]
    marks = () if par is None else (Mark(par, "par", "success"),)
    return Stack(
        Plot(tuple(drawn), marks, end, log_x=end > 5000, floor=floor),
        [[*legend, BAND, (f" 95% interval of {chosen}", "muted")]],
    )
