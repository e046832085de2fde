"""What screens with a board and a table share: steering, scrolling, and letting an agent move."""

from collections.abc import Callable

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.timer import Timer

from tui_explorer.ui import commands
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.page import Page
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.nim import NimLevel

SCROLLING = (commands.PAGE_UP, commands.PAGE_DOWN, commands.FIRST, commands.LAST)
MOVE_SECONDS = 0.2


class Arena(Page):
    lens = "learned"  # which table the board and the side pane show

    def __init__(self) -> None:
        super().__init__()
        self._browsing: int | None = None  # the table's state in sight, once it has been scrolled by hand
        self._choice = 0
        self._show: Timer | None = None

    @property
    def state(self) -> int:
        """Where the robot that the keys steer is."""
        raise NotImplementedError

    @property
    def shows_answer(self) -> bool:
        return self.lens in ("optimal", "distance")

    def play(self, action: int) -> None:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield Pane("board")
            yield Pane("side")
        with Horizontal(id="lower"):
            yield Pane("main")
            yield Pane("aside")

    @property
    def choice(self) -> int | None:
        """Off the grid, the arrows choose among the allowed moves and Enter makes one."""
        level = self.session.level
        if isinstance(level, GridLevel) or not level.model.playable[self.state]:
            return None
        allowed = np.flatnonzero(level.model.allowed[self.state])
        return int(allowed[self._choice % len(allowed)])

    def do_move(self, direction: int) -> None:
        self._browsing = None
        if isinstance(self.session.level, GridLevel):
            self.play(direction)
        elif (
            isinstance(level := self.session.level, NimLevel)
            and direction % 2 == 0
            and self.choice is not None
        ):
            # Up and down go to the first move of another pile.
            piles = [level.moves[action][0] for action in np.flatnonzero(level.model.allowed[self.state])]
            firsts = [piles.index(pile) for pile in dict.fromkeys(piles)]
            here = firsts.index(piles.index(level.moves[self.choice][0]))
            self._choice = firsts[(here + direction - 1) % len(firsts)]
        else:
            self._choice += commands.forward(direction)

    def play_choice(self) -> bool:
        if (action := self.choice) is not None:
            self._choice, self._browsing = 0, None
            self.play(action)
        return action is not None

    def table_focus(self, robot: int | None = None) -> int:
        return next(state for state in (self._browsing, robot, self.state) if state is not None)

    def _browse(self, rows: int) -> None:
        listed = self.session.level.model.playable_states
        place = int(np.searchsorted(listed, self.table_focus())) + rows
        self._browsing = int(listed[min(max(place, 0), len(listed) - 1)])

    def do_page_up(self) -> None:
        self._browse(-(self.size.height // 3 + 1))

    def do_page_down(self) -> None:
        self._browse(self.size.height // 3 + 1)

    def do_first(self) -> None:
        self._browse(-self.session.level.model.states)

    def do_last(self) -> None:
        self._browse(self.session.level.model.states)

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        if message.pane.id == "side":
            self.attempt(lambda: self._browse(message.rows))

    def animate_moves(self, advance: Callable[[int], bool]) -> None:
        """Call `advance` with a number of moves until it returns False. A long game speeds up."""
        self.stop_animating()
        ticks = 0

        def tick() -> None:
            nonlocal ticks
            ticks += 1
            if not advance(min(int(1.25 ** max(ticks - 25, 0)), 2000) if ticks < 99 else 2000):
                self.stop_animating()
            self.explorer.request_redraw()

        self._show = self.set_interval(MOVE_SECONDS, tick)

    def stop_animating(self) -> None:
        if self._show:
            self._show.stop()
            self._show = None
