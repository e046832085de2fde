"""Planning: value iteration, a policy's values and policy iteration, with dials for the rules."""

import itertools
from collections.abc import Callable
from functools import partial

from tui_explorer.errors import ExplorerError
from tui_explorer.play.planner import BEST, GIVEN, RANDOM, ROUNDS, Plan, Planner, Rules
from tui_explorer.progress import Progress
from tui_explorer.text import number, setting
from tui_explorer.ui.commands import ARROWS, NEXT, PREVIOUS, Command, forward
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.form import Field, Form, Typed
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.q_table import SCROLLING, QTable
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.dial import Dials, MarkedDial
from tui_explorer.ui.views.plot import Mark, Plot, Series
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.world.level_file import what_if
from tui_explorer.world.options import Options

LARGE = 5000  # states, from which a step takes long enough to say so
BACKUP = "Σ p × (r + γ × V(s'))"
RULES = {
    BEST: f"V(s) ←─ the best move's {BACKUP}",
    RANDOM: f"V(s) ←─ the mean over all moves of {BACKUP}",
    GIVEN: f"V(s) ←─ its own move's {BACKUP}",
    ROUNDS: "Find the policy's values; then each state takes its best move.",
}


class PlanningScreen(Page):
    ABOUT = """
        A planner is told the rules, so it never has to play. Each sweep gives every move the worth
        Σ p × (r + γ × V(s')), using the values of the sweep before.

        Value iteration gives each state the worth of its best move. After k sweeps the values are those of a
        game with k moves left, and Q-learning heads for the same table from experience alone. To value a
        policy, each state takes the worth of that policy's move instead. Policy iteration values a policy,
        beginning with the random one, and then follows the arrows that those values give.

        The dials ask what if. A | on a dial marks where the best moves change.
    """
    OFFERS = (
        Command("sweep", "n", "Step", "Make one sweep, or one round"),
        Command("keep_sweeping", "g", "Play", "Go on until the values settle"),
        Command("turn", ARROWS, "Dials", "Choose a dial, and turn it"),
        Command("method(1)", NEXT, "Method", "Value iteration, a policy's values, or policy iteration"),
        Command("reset", "r", "Restart", "Go back to zeros"),
        Command("pause", "p", "Pause", "Stop sweeping"),
        Command("method(-1)", PREVIOUS, "Previous method", "The same, the other way"),
        Command("rules", "T", "Rules", "Start again with a gamma, slip and step reward of your own"),
        *SCROLLING,
    )

    def __init__(self, gamma: float) -> None:
        super().__init__()
        snapshot = self.session.workers.snapshot
        self.planner = Planner(self.session.solver, gamma, snapshot.agent if snapshot else None)
        self.table, self.animation = QTable(self, lambda: self.session.game.start), Animation(self)
        self.rules, self.plan = self.planner.own_rules, self.planner.blank(BEST, self.planner.own_rules)
        self._method, self._dial, self._wanted, self._problem = BEST, self.planner.dials[0], 0, ""
        self._marks: dict[str, tuple[list[float], list[bool]]] = {}
        self._marking = self.explorer.jobs_for(self)

    def on_mount(self) -> None:
        self._mark(self.planner.dials)

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        self.table.wheeled(message)

    @property
    def shows_answer(self) -> bool:
        return bool(self.plan.changes or self.plan.is_exact)

    def heading(self) -> TitleBar:
        return TitleBar(
            (self.session.level.name, self._method), "" if self.rules == self.planner.own_rules else "what if"
        )

    def hint(self) -> str:
        if self.jobs.running and len(self.plan.agent.q) > LARGE:
            return "Working it out."
        if self._problem or not self.plan.is_finished:
            return (
                self._problem
                or f"Press n for one {self._unit}, or g to watch them all. The dials ask what if."
            )
        if self.plan.is_exact:
            return "These are the settled values. Press r to go through them step by step."
        if not self.plan.has_settled:
            return "They do not settle: lower gamma."
        return (
            "No move changed, so the policy is optimal."
            if self._unit == "round"
            else "The values have settled."
        )

    @property
    def _unit(self) -> str:
        return "round" if self.plan.method == ROUNDS else "sweep"

    def draw(self) -> None:
        plan, count = self.plan, len(self.plan.changes)
        title = "Settled" if plan.is_exact else f"After {self._unit} {count}"
        title += (
            " · greedy arrows"
            if plan.agent.worth is not None and count + plan.is_exact and plan.method != GIVEN
            else ""
        )
        self.show(
            "board", presenter_for(plan.solver.level).board(Scene(plan.solver.level, agent=plan.agent)), title
        )
        self.show("side", TableView(plan.agent, self.table.focus()), "Q-table")
        curve = Series(range(1, count + 1), plan.changes, "primary")
        plot = Plot((curve,), (Mark(0, "settled", "success"),), max(count, 10), f"{self._unit}s")
        dials = [
            MarkedDial(
                name,
                getattr(self.rules, name),
                *self._marks.get(name, (self.planner.notches(name, self.rules), [])),
                name == self._dial,
            )
            for name in self.planner.dials
        ]
        what = "Moves changed" if plan.method == ROUNDS else "Largest change"
        self.show(
            "main", Dials(plot, dials), f"{what}: {number(plan.changes[-1], 6)}" if count else "What if"
        )
        self.show("aside", Lines([[(RULES[plan.method], "")]]), "Rule")

    # Stepping.

    def action_sweep(self, count: int = 1) -> None:
        self._wanted += count
        if self._wanted and not self.jobs.running and not (self.plan.is_finished or self._problem):
            count, self._wanted = self._wanted, 0
            self._work(partial(self.planner.further, self.plan, count))

    def _work(self, slow: Callable[[Progress], Plan]) -> None:
        def attempt(progress: Progress) -> Plan | str:
            try:
                return slow(progress)
            except ExplorerError as error:
                return f"{error.problem[0].upper()}{error.problem[1:]}."

        self.jobs.start(attempt, self._done, group="plan")

    def _done(self, result: Plan | str) -> None:
        if isinstance(result, str):
            self.plan, self._problem = self.planner.blank(self._method, self.rules), result
        else:
            self.plan = result
        self.action_sweep(0)

    def action_keep_sweeping(self) -> None:
        ticks = itertools.count()

        def advance(sweeps: int) -> bool:
            is_due = self.plan.method != ROUNDS or next(ticks) % 4 == 0  # a round changes much
            self.action_sweep(min(sweeps, 50) if is_due and not self.jobs.running else 0)
            return not (self.plan.is_finished or self._problem)

        self.animation.start(advance)

    def action_pause(self) -> None:
        self.animation.stop()

    def action_reset(self) -> None:
        blank = partial(self.planner.blank, self._method, self.rules)
        self._begin(lambda progress: blank())

    def _begin(self, slow: Callable[[Progress], Plan]) -> None:
        self.animation.stop()
        self._wanted, self._problem = 0, ""
        self._work(slow)

    def action_method(self, by: int) -> None:
        methods = self.planner.methods
        self._method = methods[(methods.index(self._method) + by) % len(methods)]
        self.action_reset()

    # The dials.

    def action_turn(self, direction: int) -> None:
        dials, way = self.planner.dials, forward(direction)
        if direction in (0, 2):
            self._dial = dials[(dials.index(self._dial) + way) % len(dials)]
            return
        if self._dial in self.session.lock.fixed:
            raise ExplorerError("The lab has set that", "Choose another dial.")
        now = getattr(self.rules, self._dial)
        beyond = [
            value for value in self.planner.notches(self._dial, self.rules)[::way] if (value - now) * way > 0
        ]
        self.rules = self.rules.turned(self._dial, beyond[0] if beyond else now)
        self._begin(partial(self.planner.answer, self._method, self.rules))
        self._mark([name for name in dials if name != self._dial])

    def _mark(self, dials: list[str]) -> None:
        """The marks on these dials are out of date."""
        self._marks = {name: marks for name, marks in self._marks.items() if name not in dials}
        rules, planner, unmarked = (
            self.rules,
            self.planner,
            [name for name in self.planner.dials if name not in self._marks],
        )

        def work(progress: Progress) -> dict[str, tuple[list[float], list[bool]]]:
            return {
                name: (planner.notches(name, rules), planner.marks(name, rules, progress))
                for name in unmarked
            }

        self._marking.start(work, lambda marks: self._marks.update(marks), group="marks")

    def action_rules(self) -> None:
        def read(typed: Typed) -> Rules:
            given = {name: text or None for name, text in typed.items()}
            gamma = self.session.settings(Options.of(gamma=given.pop("gamma"))).gamma
            return Rules.of(what_if(self.session.level, **given), gamma)

        def start_again(rules: Rules) -> None:
            self.rules = rules
            self.action_reset()
            self._mark(self.planner.dials)

        fields = [
            Field(name, setting(getattr(self.rules, name)), locked=name in self.session.lock.fixed)
            for name in self.planner.dials
        ]
        self.ask(Form("Plan with", fields, read), start_again)
