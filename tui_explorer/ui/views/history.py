"""A level's games. Only the rows in sight are formatted, so their number does not matter."""

from dataclasses import dataclass

from tui_explorer.play.history import History
from tui_explorer.text import number
from tui_explorer.ui.views.canvas import Canvas, Line
from tui_explorer.ui.views.listing import Row, paint_rows

MEDALS = {"gold": ("★★★", "accent"), "silver": ("★★ ", "text"), "bronze": ("★  ", "warning"), "": ("   ", "")}


@dataclass(frozen=True, eq=False)
class HistoryView:
    history: History
    cursor: int

    def paint(self, canvas: Canvas) -> list[Line]:
        if not self.history.games:
            return [[(" No games yet.", "muted")]]
        return paint_rows(canvas, len(self.history.games), self._row, self.cursor, None)

    def _row(self, place: int) -> Row:
        game = self.history.games[place]
        result, medal = f"score {number(game.score)}", MEDALS[game.medal]
        if game.fingerprint != self.history.fingerprint:
            medal = ("old map", "muted")
        elif game.helped:
            medal = ("answer seen", "muted")
        elif game.wasted and game.medal == "silver":
            result += f"  wasted {game.wasted:,}"
        elif game.skill is not None:
            result += f"  skill {number(game.skill)}"
        return Row([(f"{game.played[:10]} {game.mode:<5}", "muted"), (result, "")], [medal])
