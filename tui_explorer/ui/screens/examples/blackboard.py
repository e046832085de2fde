"""The blackboard."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.examples.blackboard import MOST_POINTS, WAYS, Choices, Frame, Point, Spot, written
from tui_explorer.examples.presets import PRESETS
from tui_explorer.examples.steps import steps
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.examples.fitting import Fitting, fields_of
from tui_explorer.ui.screens.form import Form
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.plane import Plane, lattice
from tui_explorer.world.grid_rules import STEPS

MARKER, ERASER = "3", "0"


class BlackboardScreen(Fitting[list[Frame]]):
    ABOUT = """
        Move the cursor and press 1 or 2 to place a point of either class, 3 for a marker, or 0 to rub out.
        A click repeats the last of these. The marker ? is the point that k-NN classifies, and k-means starts
        its centres on the markers.

        Then step through the method. ] and [ go through the worked examples, and T tries another method on
        the same points.
    """
    OFFERS = (
        commands.STEP._replace(help="Take the method's next step"),
        commands.UNDO._replace(title="Step back", help="Go to the step before"),
        commands.NEXT._replace(title="Example", help="Go to the next worked example"),
        commands.TUNE._replace(title="Method", help="Choose the method and its settings"),
        commands.MOVE._replace(title="Cursor"),
        commands.FULL_SPEED._replace(title="Skip", help="Go to the last step"),
        commands.RESTART._replace(title="Clear", help="Rub out every point"),
        commands.PREVIOUS._replace(title="Last example", help="Go to the example before"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._problems, self._preset, self.place = list(PRESETS), 0, 0
        self._cursor, self._tool = (4, 4), "1"  # the cursor counts pitches from the bottom left

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("board")
            yield Pane("side")

    def job(self) -> Callable[[], list[Frame]]:
        self.place = 0
        return partial(steps, self._problems[self._preset])

    @property
    def spot(self) -> Spot:
        xs, ys = lattice(self._problems[self._preset])
        return xs[min(self._cursor[0], len(xs) - 1)], ys[min(self._cursor[1], len(ys) - 1)]

    def heading(self) -> TitleBar:
        return TitleBar(
            ("Blackboard", self._problems[self._preset].title),
            f"example {self._preset + 1} of {len(PRESETS)}",
        )

    def advice(self) -> str:
        if self._problems[self._preset].choices.method == "k-means":
            return f"At {written(self.spot)}: 1 places a point, 3 a starting centre, 0 rubs out."
        first, second = self._problems[self._preset].classes
        return (
            f"At {written(self.spot)}: 1 places o ({first}), 2 places + ({second}), 3 a marker, 0 rubs out."
        )

    def draw(self) -> None:
        problem, frames = self._problems[self._preset], self.result or [Frame([])]
        frame = frames[min(self.place, len(frames) - 1)]
        self.show("board", Plane(problem, frame, self.spot), f"{problem.axes[1]} against {problem.axes[0]}")
        title = f"{problem.choices.method} · step {self.place + 1} of {len(frames)}"
        self.show("side", Lines([[(line, "")] for line in frame.text]), title)

    def _change(self, **parts: object) -> None:
        self._problems[self._preset] = replace(self._problems[self._preset], **parts)
        self.refit()

    def do_step(self, by: int = 1) -> None:
        self.place = min(max(self.place + by, 0), len(self.result or [None]) - 1)

    def do_undo(self) -> None:
        self.do_step(-1)

    def do_full_speed(self) -> None:
        self.do_step(len(self.result or []))

    def do_next(self, by: int = 1) -> None:
        self._preset = (self._preset + by) % len(PRESETS)
        self.refit()

    def do_previous(self) -> None:
        self.do_next(-1)

    def do_restart(self) -> None:
        self._change(points=(), markers=())

    def do_tune(self) -> None:
        fields = fields_of(self._problems[self._preset].choices, method=WAYS)
        self.ask(
            Form("Method", fields, partial(forms.convert_parts, form=Choices)),
            lambda chosen: self._change(choices=chosen),
        )

    def do_move(self, direction: int) -> None:
        (down, right), (xs, ys) = STEPS[direction].tolist(), lattice(self._problems[self._preset])
        self._cursor = (
            min(max(self._cursor[0] + right, 0), len(xs) - 1),
            min(max(self._cursor[1] - down, 0), len(ys) - 1),
        )

    def on_key(self, event: events.Key) -> None:
        if event.character in ("1", "2", MARKER, ERASER):
            self._tool = event.character
            self.action_do("place")

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if not message.dragging:
            self._cursor = message.target
            self.action_do("place")

    def do_place(self) -> None:
        problem, spot = self._problems[self._preset], self.spot

        def is_elsewhere(other: Point | Spot) -> bool:
            return any(abs(other[axis] - spot[axis]) > problem.pitch[axis] / 2 for axis in range(2))

        points, markers = (
            tuple(filter(is_elsewhere, problem.points)),
            tuple(filter(is_elsewhere, problem.markers)),
        )
        if self._tool == MARKER:
            points, markers = (
                problem.points,
                (*markers, spot)[-problem.choices.k if problem.choices.method == "k-means" else -1 :],
            )
        elif self._tool != ERASER:
            points, markers = (*points, Point(*spot, int(self._tool) - 1)), problem.markers
        if len(points) > MOST_POINTS:
            raise ExplorerError(f"The board holds {MOST_POINTS} points", "Rub some out with 0.")
        self._change(points=points, markers=markers)
