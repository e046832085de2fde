"""The level picker."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui_explorer.errors import ExplorerError
from tui_explorer.play.history import History, histories, load_or_error, rated_histories
from tui_explorer.text import counted, plain
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.review import ReviewScreen
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board
from tui_explorer.ui.views.canvas import Line, Lines, Stack, View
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
        commands.MOVE._replace(title="Choose", help="↑↓ choose a level, and ←→ one of its games"),
        commands.PROCEED._replace(title="Play", help="Open the level"),
        commands.REVIEW._replace(help="Review the chosen game"),
        commands.FIRST,
        commands.LAST,
    )

    def __init__(self) -> None:
        super().__init__()
        self._ids = self.session.player.level_ids()
        self._histories: dict[str, History] | None = None
        self._place = self._ids.index(self.session.level.id) if self.session.level.id in self._ids else 0
        self._game = 0
        self._loaded: tuple[str, Level | ExplorerError] | None = None
        self._loading = self._opening = False

    def on_mount(self) -> None:
        self.explorer.in_background(partial(histories, self.session.player, self.heartbeat), self._read)

    def _read(self, found: dict[str, History]) -> None:
        self._histories = found
        if any(game.wasted is None for history in found.values() for game in history.games):
            rate = partial(rated_histories, self.session.player, self.heartbeat)
            self.explorer.in_background(rate, partial(setattr, self, "_histories"))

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

    def advice(self) -> str:
        return "Fog is on, so the maps are hidden." if self.session.player.preferences.fog else ""

    def _history(self, level_id: str) -> History:
        return (self._histories or {}).get(level_id, History())

    @property
    def _level(self) -> Level | ExplorerError | None:
        return self._loaded[1] if self._loaded and self._loaded[0] == self._ids[self._place] else None

    def draw(self) -> None:
        rows = [
            Row(
                [(f"{place:>2} ", "muted"), (plain(level_id), "")],
                [MEDALS[self._history(level_id).medal]],
            )
            for place, level_id in enumerate(self._ids, 1)
        ]
        self.show("list", Listing(rows, self._place), "Levels")
        level = self._level
        if level is None:
            self._load()
        else:
            self.show(
                "preview", self._preview(level), level.name if isinstance(level, Level) else "Broken level"
            )
        history = self._history(self._ids[self._place])
        if self._histories is not None:
            title = f"History · {counted(len(history.games), 'game')}"
            self.show("history", HistoryView(history, self._game), title)

    def _preview(self, level: Level | ExplorerError) -> View:
        if isinstance(level, ExplorerError):
            return Lines([[(str(level), "error")]])
        facts: Line = [
            (f"{counted(level.model.states, 'state')}, at most {level.model.max_moves:,} moves", "muted")
        ]
        if self.session.player.preferences.fog:
            return Lines([[("Hidden in fog.", "muted")]])
        return Stack(board(Scene(level)), [[(level.description, "")], facts], rows=3)

    def _load(self) -> None:
        """One level at a time, because a user's may be large."""
        player = self.session.player

        def load(level_id: str) -> tuple[str, Level | ExplorerError]:
            return level_id, load_or_error(player, level_id, self.heartbeat)

        def loaded(result: tuple[str, Level | ExplorerError]) -> None:
            self._loaded, self._loading = result, False
            if self._opening:
                self.action_do("proceed")

        if not self._loading:
            self._loading = True
            self.explorer.in_background(partial(load, self._ids[self._place]), loaded)

    def _go_to(self, place: int) -> None:
        self._place, self._game, self._opening = place % len(self._ids), 0, False

    def do_move(self, direction: int) -> None:
        step = commands.forward(direction)
        if direction % 2 == 0:
            self._go_to(self._place + step)
        else:
            self._game = (self._game + step) % max(len(self._history(self._ids[self._place]).games), 1)

    def do_first(self) -> None:
        self._go_to(0)

    def do_last(self) -> None:
        self._go_to(-1)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "list":
            self.attempt(partial(self._go_to, message.target[0]))

    def do_proceed(self) -> None:
        level = self._level
        self._opening = level is None
        if isinstance(level, Level):
            self.dismiss()
            self.explorer.open_level(level)

    def do_review(self) -> None:
        if games := self._history(self._ids[self._place]).games:
            self.app.push_screen(ReviewScreen(self.session.player.scorebook.replay(games[self._game].id)))
