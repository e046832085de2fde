"""The workers: their learning curves, figures and progress."""

import math
from dataclasses import dataclass

from tui_explorer.coaching.summary import RECENT
from tui_explorer.play.worker import Snapshot
from tui_explorer.text import fitted, number, percent, short_count
from tui_explorer.ui.views.canvas import (
    PAR,
    SERIES,
    YOU,
    Canvas,
    Line,
    Lines,
    View,
    bar,
    beside,
    centred,
    paragraph,
)
from tui_explorer.ui.views.plot import Mark, Plot, Series
from tui_explorer.world.model import Model

FIGURES_WIDTH = 19


def colour_of(worker_number: int) -> str:
    return SERIES[(worker_number - 1) % len(SERIES)]


def reference_lines(par: float | None, best: float | None) -> tuple[Mark, ...]:
    marks = ((best, "you", YOU), (par, "par", PAR))
    return tuple(Mark(value, label, role) for value, label, role in marks if value is not None)


def plot_floor(model: Model, par: float | None) -> float:
    """Low enough for an agent that stands still. Early training scores can be a hundred times lower."""
    if par is None:
        return -math.inf
    return min(par - 15 * max(abs(par), 1), model.best_repeatable_reward * model.max_moves)


@dataclass(frozen=True)
class TrainingView:
    workers: tuple[tuple[int, Snapshot], ...]
    selected: int
    par: float | None
    best: float | None
    attempts: tuple[float, ...] = ()  # the player's scores in fog
    goal: str = ""  # what 1 means, if the curve is a share and not a score
    must_play_first: bool = False

    def paint(self, canvas: Canvas) -> list[Line]:
        if not self.workers:
            words = "Press t, and an agent that knows nothing will learn this level by trial and error."
            if self.must_play_first:
                words = (
                    "In this lab you play first, and then an agent learns the level. Press c for your tasks."
                )
            lines = [
                centred(line, canvas.width) for line in paragraph(words, min(canvas.width - 2, 46), "muted")
            ]
            return [*[[]] * ((canvas.height - len(lines)) // 2), *lines]
        roomy = canvas.height >= 8 + len(self.workers) or len(self.workers) == 1
        rows = (
            [self._row(*each, canvas.width) for each in self.workers] if roomy else [self._tabs(canvas.width)]
        )
        plot = Canvas(canvas.width - FIGURES_WIDTH, canvas.height - len(rows))
        return [*beside(self._plot().paint(plot), plot.width, self._figures()[: plot.height]), *rows]

    def _plot(self) -> View:
        if not self.attempts and all(snapshot.status == "loaded" for _, snapshot in self.workers):
            return Lines([[], [("This table was loaded, so it has no learning curve.", "muted")]])
        chosen = dict(self.workers)[self.selected]
        series = [Series(chosen.curve.episodes, chosen.curve.score, "muted", "dots")]
        for worker, snapshot in sorted(self.workers, key=lambda each: each[0] == self.selected):
            points = snapshot.checkpoints
            x, y = [point.episodes for point in points], [point.score for point in points]
            series.append(Series(x, y, colour_of(worker), label=str(worker) if len(self.workers) > 1 else ""))
        series.append(Series(range(1, len(self.attempts) + 1), self.attempts, YOU, "points"))
        most = max(10, len(self.attempts), *[snapshot.agent.episodes for _, snapshot in self.workers])
        running = any(snapshot.active for _, snapshot in self.workers)
        end = 10 ** math.ceil(math.log10(most)) if running else most  # a still axis costs fewer bytes
        marks = reference_lines(self.par, self.best)
        if self.goal:
            series, marks = series[1:], (Mark(1, self.goal, PAR),)
        floor = plot_floor(chosen.agent.level.model, self.par)
        return Plot(tuple(series), marks, end, log_x=True, floor=floor)

    def _figures(self) -> list[Line]:
        snapshot = dict(self.workers)[self.selected]
        curve, greedy = snapshot.curve, snapshot.greedy_score
        has_curve = len(curve.episodes) > 0
        figures = [
            ("━ greedy", colour_of(self.selected), "-" if greedy is None else fitted(greedy, 6)),
            ("  success", "muted", "-" if greedy is None else percent(snapshot.checkpoints[-1].success)),
            ("· training", "muted", fitted(curve.score[-RECENT:].mean(), 6) if has_curve else "-"),
            ("  episodes", "muted", short_count(snapshot.agent.episodes)),
            ("  steps/s", "muted", short_count(snapshot.steps_per_second)),
            ("  steps", "muted", short_count(snapshot.agent.steps)),
        ]
        return [[(f" {label:<10}", role), (f"{value:>7}", "bold")] for label, role, value in figures]

    def _row(self, worker: int, snapshot: Snapshot, width: int) -> Line:
        settings = snapshot.agent.settings
        name = settings.algorithm if settings else "table"
        facts = f" {_status(snapshot):<8} {_exploring(snapshot)}"
        if snapshot.status == "loaded":
            facts = " loaded"
        if settings and width > 70:
            greedy = "" if snapshot.greedy_score is None else f"  greedy {number(snapshot.greedy_score)}"
            alpha = snapshot.update.alpha if snapshot.update else settings.alpha
            facts = f"{facts}  α {alpha:.2g}  γ {settings.gamma:.8g}  seed {settings.seed}{greedy}".ljust(62)
        room = max(min(width - len(facts) - 6 - max(len(name), 14), 40), 4)
        progress = bar(snapshot.progress, room, colour_of(worker))
        return [self._badge(worker), (f" {name:<14} ", ""), *progress, (facts, "muted")]

    def _tabs(self, width: int) -> Line:
        epsilon = f" {_exploring(dict(self.workers)[self.selected])}"
        room = (width - len(epsilon)) // len(self.workers)
        line: Line = []
        for worker, snapshot in self.workers:
            word = _status(snapshot)
            status = f" {word:<8}" if room >= 20 else f"{word:>4.4}" if room >= 9 else ""
            progress = bar(snapshot.progress, max(room - 3 - len(status), 1), colour_of(worker))
            line += [self._badge(worker), *progress, (status, "muted")]
        return [*line, (epsilon, "muted")]

    def _badge(self, worker: int) -> tuple[str, str]:
        return f"{worker:^3}", f"bold {colour_of(worker)}" + (" reverse" if worker == self.selected else "")


def _exploring(snapshot: Snapshot) -> str:
    rate, settings = snapshot.exploring, snapshot.agent.settings
    digits = f"{rate:.4f}"[1:].rstrip("0") if 0 < rate < 0.01 else f"{rate:.2f}"
    return f"{settings.explorer.symbol if settings else 'ε'} {digits}"


def _status(snapshot: Snapshot) -> str:
    return f"{snapshot.progress:.0%}" if snapshot.status == "running" else snapshot.status
