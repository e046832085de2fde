"""Experiments: a sweep that fills in while you watch."""

from functools import lru_cache

from tui_explorer.algorithms import ALGORITHMS, EXPLORATIONS
from tui_explorer.experiments import reports
from tui_explorer.experiments.runners import all_cores, on_threads
from tui_explorer.experiments.sweep import Sweep, Tally
from tui_explorer.play.pace import FULL_SPEED
from tui_explorer.play.session import Session
from tui_explorer.progress import Progress
from tui_explorer.text import setting
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import bar
from tui_explorer.ui.views.sweep import HeatMap, columns_of, curves, label
from tui_explorer.world.options import own_settings

FIELDS = (
    Field("algorithm", "q-learning, sarsa", "also double-q, dyna-q, q-lambda…"),
    Field("alpha", "0.1, 0.3, 0.5, 0.9"),
    Field("gamma", "", "empty: this level's default"),
    Field("epsilon", "0.1"),
    Field("initial_q", ""),
    Field("episodes", "500", "in each run"),
    Field("seeds", "50", "runs of each setting"),
    Field("exploration", "", ", ".join(EXPLORATIONS), folded=True),
    *(Field(own.name, "", own.hint, folded=True) for own in own_settings().values()),
)
METRICS = ("training_score", "expected_score", "success_rate")
HOSTED_BYTES = 20_000_000


def sweep_form(session: Session, before: dict[str, str]) -> Form[Sweep]:
    """`before` is what was typed last time, and is updated."""
    lock = session.lock.given()
    if own := session.player.learner:
        before.setdefault(
            "algorithm", f"{own.name}, {'sarsa' if ALGORITHMS[own.name].chooses_ahead else 'q-learning'}"
        )
        before.setdefault("seeds", "10")

    def read(typed: dict[str, str]) -> Sweep:
        given = {name: value for name, value in typed.items() if value and name not in session.lock.fixed}
        seeds = given.pop("seeds", "")
        sweep = Sweep(session.level, {"seed": session.seed, **given, **lock}, seeds)
        if session.player.limits.hosted:
            sweep.check_memory(1, HOSTED_BYTES)
        else:
            sweep.check_memory(all_cores())
        before.update(typed)
        return sweep

    fields = [
        each._replace(value=setting(lock.get(each.name, "")), locked=True)
        if each.name in session.lock.fixed
        else each._replace(value=before.get(each.name, each.value))
        for each in FIELDS
    ]
    intro = "Separate values with commas. Every combination is trained."
    return Form(
        "Experiment", fields, read, intro, folded_away=lambda typed: "exploration, lambda, planning steps…"
    )


class SweepScreen(Page):
    ABOUT = """
        Each cell is one setting, averaged over its seeds; ± is a 95% confidence interval, and * marks the best.
        The training score counts every episode, random moves included. The expected score is that of the
        final greedy policy.

        The plot compares the training curves in the chosen cell's column.
    """
    PANES = ("heat", "curves")
    OFFERS = (
        Command("choose", ARROWS, "Choose", ALSO_LETTERS),
        Command("open_agent", ENTER, "Open agent", "Put this setting's first run on the main screen"),
        Command("next_metric", "m", "Other score", "Show training score, expected score or success rate"),
        Command("stop", "x", "Stop", "Stop the work, and keep what it has found"),
        commands.REPEAT,
        commands.EXPORT,
    )

    def __init__(self, sweep: Sweep) -> None:
        super().__init__()
        self.sweep, self._cursor, self._metric = sweep, 0, self.presenter.sweep_metric
        self._estimate = lru_cache(maxsize=3 * len(sweep.settings))(Tally.estimate)

    def on_mount(self) -> None:
        self._job = self.jobs.start(self._work)

    def _work(self, progress: Progress) -> None:
        limits = self.session.player.limits
        limits.cpu.yield_to_keys()  # the pool's threads inherit this
        with on_threads(
            1 if limits.hosted else all_cores(), lambda share: limits.cpu.rest_behind_all()
        ) as runner:
            self.sweep.run(runner, progress)

    def heading(self) -> TitleBar:
        sweep = self.sweep
        stopped = "stopped at " if self._job.cancelled.is_set() and sweep.finished < sweep.runs else ""
        status = bar(sweep.finished / sweep.runs, 10, "primary")
        return TitleBar(
            (sweep.level.name, "Experiment"), f"{stopped}{sweep.finished:,} of {sweep.runs:,} runs", status
        )

    def hint(self) -> str:
        return label(self.sweep, self._cursor, list(self.sweep.lists))

    def draw(self) -> None:
        par = None if self.presenter.is_duel else self.session.par  # self-play has none
        tallies = list(self.sweep.tallies)
        estimates = tuple(self._estimate(tally, self._metric) if tally else None for tally in tallies)
        self.show(
            "heat", HeatMap(self.sweep, estimates, self._cursor), f"Mean {self._metric.replace('_', ' ')}"
        )
        self.show("curves", curves(self.sweep, tallies, self._cursor, par), "Training score by episode")

    def action_choose(self, direction: int) -> None:
        across = columns_of(self.sweep)
        self._cursor = (self._cursor + (-across, 1, across, -1)[direction]) % len(self.sweep.settings)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        row, column = message.target
        self._cursor = row * columns_of(self.sweep) + column
        self.redraw()

    def action_next_metric(self) -> None:
        self._metric = METRICS[(METRICS.index(self._metric) + 1) % len(METRICS)]

    def action_stop(self) -> None:
        self.jobs.cancel()

    def action_open_agent(self) -> None:
        self.session.train(self.sweep.settings[self._cursor].options(), FULL_SPEED)
        self.dismiss()

    def action_repeat(self) -> None:
        self.show_command(self.sweep.command_for)

    def action_export(self) -> None:
        self.export(runs=reports.sweep_runs(self.sweep), curves=reports.sweep_curves(self.sweep))
