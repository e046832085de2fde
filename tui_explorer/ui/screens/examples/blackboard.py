"""The blackboard."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.examples.blackboard import MOST_POINTS, WAYS, Choices, Frame, Point, Problem, Spot, written
from tui_explorer.examples.presets import PRESETS
from tui_explorer.examples.steps import steps
from tui_explorer.progress import Progress
from tui_explorer.ui import commands
from tui_explorer.ui.commands import NEXT, PREVIOUS, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.examples.fitting import FittedPage, fields_of
from tui_explorer.ui.screens.form import Form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.plane import Plane, lattice
from tui_explorer.world.grid_rules import STEPS

MARKER, ERASER = "3", "0"


class BlackboardScreen(FittedPage[list[Frame]]):
    ABOUT = """
        Move the cursor and press 1 or 2 to place a point of either class, 3 for a marker, or 0 to rub out.
        A click repeats the last of these. The marker ? is the point that k-NN classifies, and k-means starts
        its centres on the markers.

        Then step through the method. ] and [ go through the worked examples, and T tries another method on
        the same points.
    """
    PANES = ("board side",)
    BINDINGS = [(tool, f"place('{tool}')") for tool in ("1", "2", MARKER, ERASER)]
    OFFERS = (
        Command("step(1)", "n", "Step", "Take the method's next step"),
        Command("step(-1)", "u,ctrl+z", "Step back", "Go to the step before"),
        Command("change_example(1)", NEXT, "Example", "Go to the next worked example"),
        Command("method", "T", "Method", "Choose the method and its settings"),
        commands.MOVE_CURSOR,
        Command("last_step", "f", "Skip", "Go to the last step"),
        Command("clear", "r", "Clear", "Rub out every point"),
        Command("change_example(-1)", PREVIOUS, "Previous example", "Go to the example before"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._problems, self._preset, self.place = list(PRESETS), 0, 0
        self._cursor, self._tool = (4, 4), "1"  # the cursor counts pitches from the bottom left

    def job(self) -> Callable[[Progress], list[Frame]]:
        self.place, problem = 0, self._problem
        return lambda progress: steps(problem)

    @property
    def _problem(self) -> Problem:
        return self._problems[self._preset]

    @property
    def spot(self) -> Spot:
        xs, ys = lattice(self._problem)
        return xs[min(self._cursor[0], len(xs) - 1)], ys[min(self._cursor[1], len(ys) - 1)]

    def heading(self) -> TitleBar:
        return TitleBar(("Blackboard", self._problem.title), f"example {self._preset + 1} of {len(PRESETS)}")

    def hint(self) -> str:
        if self._problem.choices.method == "k-means":
            return f"At {written(self.spot)}: 1 places a point, 3 a starting centre, 0 rubs out."
        first, second = self._problem.classes
        return (
            f"At {written(self.spot)}: 1 places o ({first}), 2 places + ({second}), 3 a marker, 0 rubs out."
        )

    def draw(self) -> None:
        problem, frames = self._problem, self.result or [Frame([])]
        frame = frames[min(self.place, len(frames) - 1)]
        self.show("board", Plane(problem, frame, self.spot), f"{problem.axes[1]} against {problem.axes[0]}")
        title = f"{problem.choices.method} · step {self.place + 1} of {len(frames)}"
        self.show("side", Lines([[(line, "")] for line in frame.text]), title)

    def _change(self, **parts: object) -> None:
        self._problems[self._preset] = replace(self._problem, **parts)
        self.refit()

    def action_step(self, by: int) -> None:
        self.place = min(max(self.place + by, 0), len(self.result or [None]) - 1)

    def action_last_step(self) -> None:
        self.action_step(len(self.result or []))

    def action_change_example(self, by: int) -> None:
        self._preset = (self._preset + by) % len(PRESETS)
        self.refit()

    def action_clear(self) -> None:
        self._change(points=(), markers=())

    def action_method(self) -> None:
        fields = fields_of(self._problem.choices, method=WAYS)
        form = Form("Method", fields, partial(forms.convert_parts, form=Choices))
        self.ask(form, lambda chosen: self._change(choices=chosen))

    def action_move_cursor(self, direction: int) -> None:
        (down, right), (xs, ys) = STEPS[direction].tolist(), lattice(self._problem)
        self._cursor = (
            min(max(self._cursor[0] + right, 0), len(xs) - 1),
            min(max(self._cursor[1] - down, 0), len(ys) - 1),
        )

    async def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if not message.dragging:
            self._cursor = message.target
            await self.run_action(f"place('{self._tool}')")

    def action_place(self, tool: str) -> None:
        self._tool, problem, spot = tool, self._problem, self.spot

        def is_elsewhere(other: Point | Spot) -> bool:
            return any(abs(other[axis] - spot[axis]) > problem.pitch[axis] / 2 for axis in range(2))

        points = tuple(filter(is_elsewhere, problem.points))
        markers = tuple(filter(is_elsewhere, problem.markers))
        if tool == MARKER:
            most = problem.choices.k if problem.choices.method == "k-means" else 1
            points, markers = problem.points, (*markers, spot)[-most:]
        elif self._tool != ERASER:
            points, markers = (*points, Point(*spot, int(self._tool) - 1)), problem.markers
        if len(points) > MOST_POINTS:
            raise ExplorerError(f"The board holds {MOST_POINTS} points", "Rub some out with 0.")
        self._change(points=points, markers=markers)
