"""The level picker."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui_explorer.errors import ExplorerError
from tui_explorer.play.history import History, histories, load_or_error, rated_histories
from tui_explorer.text import counted, plain
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.review import ReviewScreen
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines, Stack, View
from tui_explorer.ui.views.history import MEDALS, HistoryView
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.level import Level


class LevelsScreen(Page):
    ABOUT = """
        The levels are a course: each adds one idea to the last. Your own files in the level folder follow.

        Stars are medals for skill, which leaves luck out. Three (gold) mean that mistakes cost at most 1% of
        par and no move was wasted, two (silver) 15%, and one (bronze) that you reached a goal or a prize.
        A game earns none if you saw the solver's answer during it, or if the level has changed since.
    """
    OFFERS = (
        Command("choose", ARROWS, "Choose", "↑↓ choose a level, and ←→ one of its games"),
        Command("open", ENTER, "Play", "Open the level"),
        Command("review", "e", "Review", "Review the chosen game", spoils=True),
        commands.FIRST,
        commands.LAST,
    )

    def __init__(self) -> None:
        super().__init__()
        self._ids = self.session.player.levels.ids()
        self._histories: dict[str, History] | None = None
        self._place = self._ids.index(self.session.level.id) if self.session.level.id in self._ids else 0
        self._game = 0
        self._level: Level | ExplorerError | None = None  # the chosen one, once it has loaded
        self._opening = False

    def on_mount(self) -> None:
        self._go_to(self._place)
        self.jobs.start(partial(histories, self.session.player), self._read)

    def _read(self, found: dict[str, History]) -> None:
        self._histories = found
        if any(game.wasted is None for history in found.values() for game in history.games):
            rate = partial(rated_histories, self.session.player)
            self.jobs.start(rate, partial(setattr, self, "_histories"))

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("list")
            with Vertical():
                yield Pane("preview")
                yield Pane("history")

    def heading(self) -> TitleBar:
        if self._histories is None:
            return TitleBar(("Levels",))
        golds = sum(history.medal == "gold" for history in self._histories.values())
        return TitleBar(("Levels",), f"gold on {golds} of {len(self._ids)}")

    def hint(self) -> str:
        return "Fog is on, so the maps are hidden." if self.session.player.preferences.fog else ""

    def _history(self, level_id: str) -> History:
        return (self._histories or {}).get(level_id, History())

    def draw(self) -> None:
        rows = [
            Row([(f"{place:>2} ", "muted"), (plain(level_id), "")], [MEDALS[self._history(level_id).medal]])
            for place, level_id in enumerate(self._ids, 1)
        ]
        self.show("list", Listing(rows, self._place), "Levels")
        if isinstance(self._level, ExplorerError):
            self.show("preview", Lines([[(str(self._level), "error")]]), "Broken level")
        elif self._level:
            self.show("preview", self._preview(self._level), self._level.name)
        history = self._history(self._ids[self._place])
        if self._histories is not None:
            title = f"History · {counted(len(history.games), 'game')}"
            self.show("history", HistoryView(history, self._game), title)

    def _preview(self, level: Level) -> View:
        if self.session.player.preferences.fog:
            return Lines([[("Hidden in fog.", "muted")]])
        facts = f"{counted(level.model.states, 'state')}, at most {level.model.max_moves:,} moves"
        notes = [[(level.description, "")], [(facts, "muted")]]
        return Stack(presenter_for(level).board(Scene(level)), notes, rows=3)

    def _go_to(self, place: int) -> None:
        self._place, self._game, self._opening, self._level = place % len(self._ids), 0, False, None
        load = partial(load_or_error, self.session.player, self._ids[self._place])
        self.jobs.start(load, self._loaded, group="preview")

    def _loaded(self, level: Level | ExplorerError) -> None:
        self._level = level
        if self._opening and self.is_active:
            self.action_open()

    def action_choose(self, direction: int) -> None:
        step = commands.forward(direction)
        if direction % 2 == 0:
            self._go_to(self._place + step)
        else:
            self._game = (self._game + step) % max(len(self._history(self._ids[self._place]).games), 1)

    def action_first(self) -> None:
        self._go_to(0)

    def action_last(self) -> None:
        self._go_to(-1)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "list":
            self._go_to(message.target[0])
            self.redraw()

    def action_open(self) -> None:
        level = self._level
        self._opening = level is None
        if isinstance(level, Level):
            self.dismiss()
            self.explorer.open_level(level)

    def action_review(self) -> None:
        if games := self._history(self._ids[self._place]).games:
            self.app.push_screen(ReviewScreen(self.session.player.scorebook.replay(games[self._game].id)))
