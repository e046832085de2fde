"""Classifiers and clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_explorer.examples.copycat import Copycat
from tui_explorer.examples.evaluation import Hypothesis, Report, Scores, Trial
from tui_explorer.examples.regions import Clusters
from tui_explorer.text import counted, fitted, number, short_count
from tui_explorer.ui.views.canvas import (
    AGENT,
    PAR,
    SERIES,
    YOU,
    Canvas,
    Line,
    Lines,
    Stack,
    View,
    indented,
    paragraph,
)
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.plot import Plot, Series
from tui_explorer.ui.views.scene import Patch, Scene
from tui_explorer.world.level import Level

# By whether the state has an example, and whether the copycat's move there is a best one.
COLOURS = {(True, True): YOU, (True, False): "warning", (False, True): "muted", (False, False): "error"}


def copycat_scene(copycat: Copycat) -> Scene:
    level, states = copycat.agent.level, copycat.agent.level.model.playable_states
    facts = zip(
        *(
            part.tolist()
            for part in (
                states,
                copycat.agent.policy[states],
                copycat.taught[states],
                copycat.is_best[states],
            )
        ),
        strict=True,
    )
    patches = {
        state: Patch(level.action_symbol(move) + ("" if is_best else "?"), COLOURS[taught, is_best], taught)
        for state, move, taught, is_best in facts
    }
    key = [
        (" taught ", f"reverse {YOU}"),
        (" ", ""),
        (" guessed ", "background on muted"),
        (" ? not a best move", "error"),
    ]
    return Scene(level, patches=patches, banner=key)


def copycat_verdict(copycat: Copycat, skill: float | None, learner: float | None, par: float | None) -> View:
    rows = (
        ("Copycat", copycat.expected_score, "teal"),
        ("Your best skill", skill, YOU),
        ("Q-learner", learner, AGENT),
        ("Par", par, PAR),
    )
    lines: list[Line] = [
        [(f"{label:<18}", role), (f"{'-' if value is None else fitted(value, 8):>8}", "bold")]
        for label, value, role in rows
    ]
    elsewhere = copycat.is_best[copycat.agent.level.model.playable & ~copycat.taught]
    words = f"On its teacher's path it makes {counted(int((copycat.taught & ~copycat.is_best).sum()), 'mistake')}."
    if len(elsewhere):
        words += f" Off the path, {1 - elsewhere.mean():.0%} of its moves are mistakes."
    return Lines([*lines, [], [(words, "")]])


@dataclass(frozen=True)
class Scrolled:
    lead: str
    lines: Sequence[str]
    top: int

    def paint(self, canvas: Canvas) -> list[Line]:
        lead = paragraph(self.lead, canvas.width - 2, "muted") if not self.top else []
        return indented([*lead, *[[(line, "")] for line in self.lines[self.top : self.top + canvas.height]]])


@dataclass(frozen=True)
class Confusion:
    scores: Scores

    def paint(self, canvas: Canvas) -> list[Line]:
        scores, count = self.scores, len(self.scores.classes)
        label = min(max(map(len, scores.classes)), 10) + 1
        width = min(max((canvas.width - label - 10) // count, 3), 11)
        heading = "".join(name[: width - 1].rjust(width) for name in scores.classes)
        lines: list[Line] = [[(f"{'':{label}}{heading} prec  rec", "bold muted")]]
        for true, (name, row) in enumerate(zip(scores.classes, scores.confusion, strict=True)):
            cells = [
                (
                    str(value or "·").rjust(width),
                    "bold success" if at == true else "error" if value else "faint",
                )
                for at, value in enumerate(row)
            ]
            shares = "".join(
                "    -" if each[true] is None else f"{each[true]:>5.0%}"
                for each in (scores.precision, scores.recall)
            )
            lines.append([(f" {name[: label - 1]}".ljust(label), "muted"), *cells, (shares, "")])
        return [*lines, [], [(" Rows are true; columns predicted.", "muted")]]


def summary(report: Report, cost: float) -> View:
    scores = report.scores
    rows = (
        ("Test accuracy", f"{scores.accuracy:.1%}"),
        ("On training", f"{report.train_accuracy:.1%}"),
        ("Weighted error", number(scores.cost_weighted_error)),
    )
    note = f"A missed {scores.costly} costs {cost:g}."
    return Lines(
        [*[[(f"{name:<15}", "muted"), (f"{value:>6}", "bold")] for name, value in rows], [(note, "muted")]]
    )


def fitting_plot(curve: list[Trial], grown: str) -> View:
    values, on_training, on_test = zip(*curve, strict=True)
    series = (
        Series(values, on_training, "primary", label="training"),
        Series(values, on_test, YOU, label="test"),
    )
    legend = [("━ training  ", "primary"), ("━ test", YOU)]
    return Stack(Plot(series, (), max(values), grown, log_x=True), [legend])


def ranking(found: list[Hypothesis], with_prior: bool) -> View:
    scored = sorted(
        ((each.log_posterior if with_prior else each.log_likelihood, each) for each in found),
        key=lambda pair: -pair[0],
    )
    rows = [
        Row([(each.title, "")], [(f"{short_count(each.size):>5}", "muted"), (f"{fitted(value, 5):>6}", "")])
        for value, each in scored
    ]
    return Listing(rows, 0, Row([("model", "")], [(f"{'size':>5}{'log':>6}", "")]))


def regions_scene(level: Level, found: Clusters) -> Scene:
    labelled = zip(level.model.playable_states.tolist(), found.labels.tolist(), strict=True)
    return Scene(
        level,
        patches={state: Patch(str(group + 1), SERIES[group % len(SERIES)]) for state, group in labelled},
    )


def centres_table(found: Clusters) -> View:
    lines: list[Line] = [
        [("    size" + "".join(f"{name:>7}" for name in found.features), "bold muted"), ("", "")]
    ]
    for group, (centre, size) in enumerate(zip(found.centers, np.bincount(found.labels), strict=False)):
        figures = f"{size:>5}" + "".join(f"{fitted(value, 5):>7}" for value in centre)
        lines.append(
            [(f"{group + 1:^3}", f"bold background on {SERIES[group % len(SERIES)]}"), (figures, "")]
        )
    return Lines([*lines, [], [(f"Inertia {number(found.inertia, 2)}", "bold")]])
