"""The level editor."""

from functools import partial
from typing import Annotated, NamedTuple

import msgspec

from tui_explorer import forms
from tui_explorer.errors import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.play.draft import Draft
from tui_explorer.play.session import AUTOSAVE_SECONDS, Session
from tui_explorer.play.unfinished import Unfinished
from tui_explorer.progress import Progress
from tui_explorer.text import number, setting
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import resolve
from tui_explorer.ui import commands
from tui_explorer.ui.commands import LESS, MORE, NEXT, PREVIOUS, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Stack
from tui_explorer.ui.views.cells import tile_palette
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.grid import Cell, GridLevel, GridSpec
from tui_explorer.world.grid_rules import STEPS
from tui_explorer.world.level import Level
from tui_explorer.world.options import Options

Side = Annotated[int, msgspec.Meta(ge=1, le=200)]
LEAVING = ("save it", "keep a draft", "discard it")


class Analysis(NamedTuple):
    level: GridLevel
    par: float | None = None
    optimal: Agent | None = None
    remark: str = ""


def _analyse(level: GridLevel, progress: Progress) -> Analysis:
    solver, par = Solver(level, progress), None
    try:
        level.check_winnable()
        par = solver.par
        return Analysis(level, par, solver.optimal_agent(resolve(level, Options()).gamma))
    except ExplorerError as error:
        return Analysis(level, par, remark=f"{error.problem.capitalize()}. {error.cure}")


class EditorScreen(Page):
    ABOUT = """
        Move the cursor and press Space to paint, or press a tile's digit to paint with it at once. The mouse
        picks tiles and paints too. The arrows on the map are the optimal policy, and follow every edit: try
        lowering the step reward until the robot would rather jump into a pit.

        Work that is not saved is kept as a draft, even if the connection drops.
    """
    PANES = ("map tiles",)
    BINDINGS = [(digit, f"paint_with({place})") for place, digit in enumerate("1234567890")]
    OFFERS = (
        commands.MOVE_CURSOR,
        Command("paint", "space,enter", "Paint", "Paint with the chosen tile"),
        Command("undo", "u,ctrl+z", "Undo", "Take back the last change"),
        Command("rules", "T", "Rules", "Set the size, the rewards, the slip and gamma"),
        Command("save", "ctrl+s", "Save", "Save it among your levels"),
        Command("nudge('step_reward', -1)", LESS, "Step reward down", "Make each move cost more"),
        Command("nudge('step_reward', 1)", MORE, "Step reward up", "Make each move cost less"),
        Command("nudge('slip', -1)", "comma", "Less slip", "Make the ground firmer"),
        Command("nudge('slip', 1)", "full_stop", "More slip", "Make the ground more slippery"),
        Command("change_tile(1)", NEXT, "Next tile", "Choose the next tile"),
        Command("change_tile(-1)", PREVIOUS, "Previous tile", "Choose the tile before"),
        Command("redo", "U,ctrl+y", "Redo", "Make it again"),
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        if not isinstance(level := session.level, GridLevel):
            raise ExplorerError("The editor is for grid levels", "Press o to choose one.")
        self._session, self.draft = session, Draft(level, session.player.limits.states)
        self._saved_as: Level | None = None
        self._cursor, self._brush = level.cell(int(level.model.starts[0])), self.brushes.index("#")
        self._analysis, self._analysed = Analysis(level), level  # not the draft's, so the first draw solves
        self._is_new_stroke, self._kept = True, session.unfinished.kept("draft", GridSpec)
        if self._kept:
            self.draft.change(**msgspec.to_builtins(msgspec.structs.asdict(self._kept)))
            self.message = "Your draft is back. Press u to drop it."

    def on_mount(self) -> None:
        self.set_interval(AUTOSAVE_SECONDS, self.put_away)

    @property
    def brushes(self) -> list[str]:
        level = self.draft.level
        return [symbol for symbol in level.tiles if symbol not in "FH" or symbol in level.symbols]

    @property
    def cursor(self) -> Cell:
        (row, column), level = self._cursor, self.draft.level
        return min(row, level.height - 1), min(column, level.width - 1)

    def heading(self) -> TitleBar:
        return TitleBar((self.draft.level.name, "Editor"), "" if self.draft.is_saved else "not saved")

    def hint(self) -> str:
        return "Digits paint tiles. - and + set the step reward; comma and dot set the slip."

    def draw(self) -> None:
        level, analysis = self.draft.level, self._analysis
        if self._analysed is not level:
            self._analysed = level
            self.jobs.start(partial(_analyse, level), partial(setattr, self, "_analysis"), group="analysis")
        fits = (analysis.level.rows, analysis.level.model.states) == (level.rows, level.model.states)
        scene = Scene(level, agent=analysis.optimal if fits else None, cursor=self.cursor)
        self.show("map", presenter_for(level).board(scene), f"Cell {self.cursor[0]},{self.cursor[1]}")
        facts = {"step reward": level.spec.step_reward, "slip": level.spec.slip, "par": analysis.par}
        notes: list[Line] = [
            [(f"{name:<12}", "muted"), ("-" if value is None else number(value), "bold")]
            for name, value in facts.items()
        ]
        palette = tile_palette(level, self.brushes, self._brush % len(self.brushes))
        self.show("tiles", Stack(palette, [*notes, [(analysis.remark, "warning")]], rows=8), "Tiles")

    # Editing.

    def action_move_cursor(self, direction: int) -> None:
        row, column = (STEPS[direction] + self.cursor).tolist()
        self._cursor = max(row, 0), max(column, 0)

    def action_paint(self, merge: bool = False) -> None:
        self.draft.paint(self.cursor, self.brushes[self._brush % len(self.brushes)], merge)

    def action_paint_with(self, brush: int) -> None:
        self._brush = brush
        self.action_paint()

    async def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "tiles":
            self._brush = message.target[0]
            self.redraw()
        elif not message.dragging or message.target != self._cursor:
            self._cursor, before = message.target, self.draft.level.spec
            self._is_new_stroke |= not message.dragging
            await self.run_action(f"paint({not self._is_new_stroke})")  # one stroke is one step to undo
            self._is_new_stroke &= self.draft.level.spec == before

    def action_change_tile(self, by: int) -> None:
        self._brush += by

    def action_nudge(self, rule: str, way: int) -> None:
        self.draft.nudge(rule, way)

    def action_undo(self) -> None:
        self.draft.undo()

    def action_redo(self) -> None:
        self.draft.redo()

    def action_rules(self) -> None:
        level, spec = self.draft.level, msgspec.to_builtins(self.draft.level.spec)
        ghosts = [symbol for symbol in self.brushes if level.tiles[symbol].effect == "ghost"]
        unused = set(ghosts) - level.symbols
        paying = [symbol for symbol in self.brushes if symbol not in ".FS#KD" and symbol not in unused]
        gamma = level.spec.training.gamma
        fields = [
            Field("rows", str(level.height)),
            Field("columns", str(level.width)),
            Field("step_reward", setting(level.spec.step_reward)),
            Field("slip", setting(level.spec.slip), "chance of going another way"),
            Field("gamma", "" if gamma is None else setting(gamma), "empty: one that suits the level"),
            Field("max_moves", setting(level.spec.max_moves or ""), "empty: grows with the map"),
            *[
                Field(f"{symbol} reward", setting(level.tiles[symbol].reward), level.tiles[symbol].name)
                for symbol in paying[:10]
            ],
            *[
                Field(f"{symbol} chase", setting(level.tiles[symbol].chase), "chance of a step towards you")
                for symbol in ghosts
                if symbol in paying[:10]
            ],
        ]

        def apply(typed: dict[str, str]) -> bool:
            changes: dict[str, dict[str, str]] = {}
            for field in fields[6:]:
                if typed[field.name] != field.value:
                    symbol, key = field.name.split()
                    changes.setdefault(symbol, {})[key] = typed[field.name]
            size = (forms.convert(typed[side], Side, side) for side in ("rows", "columns"))
            self.draft.change(
                **self.draft.resized(*size),
                step_reward=typed["step_reward"],
                slip=typed["slip"],
                max_moves=typed["max_moves"] or None,
                tiles=self.draft.tiles_with(changes),
                training=spec.get("training", {}) | {"gamma": typed["gamma"] or None},
            )
            return True

        self.ask(Form("Rules", fields, apply), lambda _: None)

    # Saving and leaving.

    def action_save(self, then_leave: bool = False) -> None:
        self.draft.level.check_winnable()
        player, opened = self._session.player, self._saved_as or self._session.level

        def save(typed: dict[str, str]) -> Level:
            spec = msgspec.structs.replace(
                self.draft.level.spec, name=typed["name"], description=typed["description"]
            )
            self._saved_as = player.levels.save(spec, replacing=opened.id)
            Unfinished(player, opened).keep("draft", None)  # from now on, a draft belongs to the saved level
            self._kept = None
            player.prefer(level=self._saved_as.id)
            self.draft.change(merge=True, **typed)
            self.draft.saved = self.draft.level.spec
            return self._saved_as

        def saved(level: Level) -> None:
            self.message = f"Saved as {level.id}. Press q to play it."
            if then_leave:
                self.action_leave()

        name = opened.name if player.levels.owns(opened.id) else f"My {opened.name}"
        fields = [Field("name", name), Field("description", self.draft.level.spec.description)]
        self.ask(Form("Save", fields, save), saved)

    def put_away(self) -> None:
        unsaved = None if self.draft.is_saved else self.draft.level.spec
        if unsaved != self._kept:
            self._kept = unsaved
            Unfinished(self._session.player, self._saved_as or self._session.level).keep("draft", unsaved)

    def action_leave(self) -> None:
        if self.draft.is_saved:
            self._leave()
            return
        fields = [Field("your_work", LEAVING[0], choices=LEAVING)]
        self.ask(Form("Not saved", fields, lambda typed: typed["your_work"]), self._decided)

    def _decided(self, choice: str) -> None:
        if choice == "save it":
            self.action_save(then_leave=True)
            return
        if choice == "discard it":
            self.draft.saved = self.draft.level.spec
        self._leave()

    def _leave(self) -> None:
        self.put_away()
        self.dismiss()
        if self._saved_as:
            self.explorer.open_level(self._saved_as)
