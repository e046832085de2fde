"""Bait."""

from functools import partial

from tui_explorer.missions.kinds.bait import SYMBOLS, Bait
from tui_explorer.text import counted, signed
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.screens.missions.base import ALWAYS, walk_in_words
from tui_explorer.ui.screens.missions.watched import RUN, WatchedMission
from tui_explorer.ui.views.canvas import AGENT, Line, View
from tui_explorer.ui.views.mission import robots
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.grid_rules import STEPS

CURSOR = Command("arrow", ARROWS, "Cursor", ALSO_LETTERS)
PLACE = Command("place", "space", "Token", "Place a token, change it, or take it back")


class BaitScreen(WatchedMission[Bait]):
    ABOUT = """
        A token pays its reward, in place of the floor's, every time that it is landed on. 20 robots learn
        with the tokens down, and are then scored on the map without them.
    """
    OFFERS = (CURSOR, PLACE, *ALWAYS)
    FOOT_ROWS = 3

    def reset(self) -> None:
        super().reset()
        self._cell, self._is_placing = self.play.level.cell(int(self.play.level.model.starts[0])), False

    def prepared(self) -> None:
        self._is_placing = False
        self.act_out_trial(self.play.trial)

    def picture(self) -> View:
        return (
            self.board(Scene(self.play.baited, cursor=self._cell)) if self._is_placing else super().picture()
        )

    def foot(self) -> list[Line]:
        play = self.play
        kinds = ", ".join(
            f"{symbol} pays {signed(reward)}"
            for symbol, reward in zip(SYMBOLS, play.spec.tokens, strict=False)
        )
        left = counted(play.spec.runs + 1 - max(len(play.verdicts), 1), "run")
        stock: Line = [(f"{len(play.placed)} placed", "bold"), (f"   {kinds}   {left} left", "muted")]
        if self._is_placing or not (self.walk and play.verdicts):
            return [stock, [("Space places a token, and again changes it.", "muted")]]
        return [stock, [(walk_in_words(self.walk), AGENT)], robots(play.verdicts[-1])]

    def card_extra(self) -> list[Line]:
        return [robots(self.play.verdicts[-1])]

    def keys(self) -> list[Command]:
        return [CURSOR, PLACE, RUN]

    def action_arrow(self, direction: int) -> None:
        self.act(partial(self._move_cursor, direction))

    def _move_cursor(self, direction: int) -> None:
        level, (row, column) = self.play.level, (STEPS[direction] + self._cell).tolist()
        self._cell, self._is_placing = (
            (min(max(row, 0), level.height - 1), min(max(column, 0), level.width - 1)),
            True,
        )

    def action_place(self) -> None:
        self._is_placing = not self.play.outcome
        self.act(partial(self.play.toggle, self._cell))

    def confirm(self) -> None:
        if self.play.is_as_run:
            self.prepared()
            self.message = "That is the same run. Place or move a token to change it."
        else:
            self.work(self.play.run, self.prepared)
