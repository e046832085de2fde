"""The level picker."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tui_explorer.errors import ExplorerError
from tui_explorer.storage.scorebook import Entry, Scorebook, best_medal
from tui_explorer.text import counted, number, plain
from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.review import ReviewScreen
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board
from tui_explorer.ui.views.canvas import Line, Lines, Stack, View
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.level import Level

MEDALS = {"gold": ("★★★", "accent"), "silver": ("★★ ", "text"), "bronze": ("★  ", "warning"), "": ("   ", "")}


class LevelsScreen(Page):
    ABOUT = """
        The levels are a course: each adds one idea to the last. Your own files in the level folder follow.

        Stars are medals for skill, which leaves luck out. Three (gold) mean that mistakes cost at most 1% of
        par, two (silver) 15%, and one (bronze) that you reached the goal.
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
        self._entries = self.session.player.read(lambda book: book.entries())
        self._place = self._ids.index(self.session.level.id) if self.session.level.id in self._ids else 0
        self._game = 0
        self._loaded: tuple[str, Level | ExplorerError] | None = None
        self._loading = self._opening = False

    def on_mount(self) -> None:
        if any(entry.skill is None for entry in self._entries):  # the last game's review may be under way
            rated = partial(self.session.player.read, Scorebook.rated_entries)
            self.explorer.in_background(rated, partial(setattr, self, "_entries"))

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Pane("list")
            with Vertical():
                yield Pane("preview")
                yield Pane("history")

    def heading(self) -> TitleBar:
        golds = sum(best_medal(self._history(level_id)) == "gold" for level_id in self._ids)
        return TitleBar(("Levels",), f"gold on {golds} of {len(self._ids)}")

    def advice(self) -> str:
        return "Fog is on, so the maps are hidden." if self.session.player.preferences.fog else ""

    def _history(self, level_id: str) -> list[Entry]:
        return [entry for entry in reversed(self._entries) if entry.level_id == level_id]

    @property
    def _level(self) -> Level | ExplorerError | None:
        return self._loaded[1] if self._loaded and self._loaded[0] == self._ids[self._place] else None

    def draw(self) -> None:
        rows = [
            Row(
                [(f"{place:>2} ", "muted"), (plain(level_id), "")],
                [MEDALS[best_medal(self._history(level_id))]],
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
        games = [Row(_summary(entry), [MEDALS[entry.medal]]) for entry in history]
        empty = Lines([[("No games yet.", "muted")]])
        self.show(
            "history",
            Listing(games, self._game) if games else empty,
            f"History · {counted(len(games), 'game')}",
        )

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

        def load(level_id: str) -> tuple[str, Level | ExplorerError]:
            try:
                return level_id, self.session.player.load_level(level_id)
            except ExplorerError as error:
                return level_id, error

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
            self._game = (self._game + step) % max(len(self._history(self._ids[self._place])), 1)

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
        if history := self._history(self._ids[self._place]):
            self.app.push_screen(ReviewScreen(self.session.player.scorebook.replay(history[self._game].id)))


def _summary(entry: Entry) -> Line:
    skill = "" if entry.skill is None else f"  skill {number(entry.skill)}"
    return [(f"{entry.played[:10]} {entry.mode:<5}", "muted"), (f"score {number(entry.score)}{skill}", "")]
