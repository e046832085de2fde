"""A grid with its axes and legend. Cells grow with the room, and a larger map scrolls."""

from dataclasses import dataclass

from tui_explorer.text import signed
from tui_explorer.training.run import Update
from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.views.canvas import AGENT, YOU, Canvas, Line, Span, View, centred, packed
from tui_explorer.ui.views.cells import CellPainter, heat_legend, tile_look
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game, Move
from tui_explorer.world.grid import Cell, GridLevel

SCROLLS_AT = (9, 20)  # on an 80x24 screen, a map with more rows or columns may hide its goal
WIDTH_FOR_HEIGHT = {1: 4, 2: 7, 3: 14, 4: 14, 5: 16, 6: 18, 7: 20, 8: 22}


class GridPresenter(Presenter):
    level: GridLevel
    arrows_move = True

    def board(self, scene: Scene) -> View:
        return GridView(scene, self.level)

    def told(self, move: Move | Update) -> str:
        level, story = self.level, super().told(move)
        if level.tile(level.cell(move.state)).effect == "exit":
            return "took the exit"
        if level.tile(level.route(move.state, move.taken)[1]).effect == "restart":
            return f"{story}, fell and went back to the start"
        return f"{story}, stayed put" if move.next_state == move.state else story

    def outcome(self, state: int, entry: int) -> Span:
        level, outcomes = self.level, self.level.model.outcomes
        if (tile := level.tile(level.cell(state))).effect != "exit":
            tile = level.tile(level.route(state, int(outcomes.taken[entry]))[1])
        if tile.ends or tile.reward != level.spec.step_reward:
            return tile.name, "success" if outcomes.reward[entry] > 0 else "warning"
        return super().outcome(state, entry)

    def ending(self, game: Game) -> str:
        """Where several endings pay, only G is the goal."""
        row, column = cell = self.level.cell(game.state)
        if game.succeeded and len(self.level.goals) > 1 and self.level.rows[row][column] != "G":
            return f"{self.level.tile(cell).name.upper()}!"
        return super().ending(game)


@dataclass(frozen=True)
class GridView:
    scene: Scene
    level: GridLevel

    def paint(self, canvas: Canvas) -> list[Line]:
        scene, level = self.scene, self.level
        has_wind = any(level.spec.wind) and scene.known is None
        margin = len(str(level.height - 1)) + 1
        room = canvas.height - 1 - has_wind
        legend = ([list(scene.banner)] if scene.banner else []) + packed(self._legend(), canvas.width)
        # The legend's rows are fixed, so that cells keep their size when an agent appears.
        legend_rows = 2 if room - 2 >= level.height or room > 14 else 1
        room -= legend_rows
        width, height = _cell_size(canvas.width - margin, room, level)

        focus = scene.cursor or level.cell(scene.focus)
        rows = canvas.window("rows", focus[0], room // height, level.height, margin=1)
        columns = canvas.window("columns", focus[1], (canvas.width - margin) // width, level.width, margin=2)
        left = max(canvas.width - margin - len(columns) * width - margin // 2, 0) // 2 + margin
        top = max(room - len(rows) * height, 0) // 2

        def locate(x: int, y: int) -> Cell | None:
            row, column = rows.start + (y - top - 1) // height, columns.start + (x - left) // width
            return (row, column) if row in rows and column in columns else None

        canvas.locate = locate
        lines: list[Line] = [*[[]] * top, [(" " * left + _axis(columns, width), "muted")]]
        painter = CellPainter(scene, level, rows, columns, width, height)
        for row in rows:
            cells = [painter.paint((row, column)) for column in columns]
            for part in range(height):
                label = f"{row} " if part == (height - 1) // 2 else ""
                lines.append([(label.rjust(left), "muted"), *[span for cell in cells for span in cell[part]]])
        if has_wind:
            gusts = "".join(
                (f"↑{gust}" if gust else "").center(width)[:width]
                for gust in level.spec.wind[columns.start : columns.stop]
            )
            label = "wind" if left > 4 else ""
            lines.append([(label.ljust(left), "muted"), (gusts, "primary")])
        lines += [[]] * (canvas.height - legend_rows - len(lines))
        return lines + [centred(line, canvas.width) for line in legend[:legend_rows]]

    def _legend(self) -> list[Line]:
        scene, level = self.scene, self.level
        items: list[Line] = []
        if scene.you is not None:
            items.append([("@", f"bold {YOU}"), (" you", "muted")])
        if scene.rival is not None:
            items.append([("Q", f"bold {AGENT}"), (" agent", "muted")])
        if scene.copycat is not None:
            items.append([("&", "bold teal"), (" copycat", "muted")])
        symbols = level.symbols if scene.known is None else {level.rows[r][c] for r, c in scene.known}
        for symbol in sorted(symbols, key=lambda symbol: (symbol not in level.goals, symbol)):
            tile = level.tiles[symbol]
            is_plain = tile.reward == level.spec.step_reward and not tile.ends
            if tile.effect == "wall" or (symbol in ".FS" and is_plain):
                continue
            glyph, ink, paper = tile_look(level, symbol)
            is_unpaid = scene.known is not None and symbol not in scene.paid
            reward = "" if is_plain or is_unpaid else f" {signed(tile.reward)}"
            items.append([(glyph, f"{ink} on {paper or 'floor1'}"), (f" {tile.name}{reward}", "muted")])
        scrolls = level.height > SCROLLS_AT[0] or level.width > SCROLLS_AT[1]
        if level.goals and scene.known is None and scrolls:
            items.append([(_where_to_go(level), "muted")])
        if level.spec.slip and scene.known is None:
            items.append([(f"slip {level.spec.slip:.0%}", "muted")])
        if any(level.spec.wind) and scene.known is None:
            items.append([("↑", "primary"), (" wind", "muted")])
        if scene.known is not None:
            items.append([("░", "faint"), (" unknown", "muted")])
        elif scene.agent:
            items += heat_legend(scene.agent)
        else:
            items.append([(f"move {signed(level.spec.step_reward)}", "muted")])
        return items


def _where_to_go(level: GridLevel) -> str:
    """G, or else the ending that pays most."""
    symbol = max(sorted(level.goals), key=lambda symbol: (symbol == "G", level.tiles[symbol].reward))
    row, column = divmod("".join(level.rows).index(symbol), level.width)
    return f"goal at {row},{column}"


def _cell_size(width: int, height: int, level: GridLevel) -> tuple[int, int]:
    across = max(width // level.width, 2)
    down = max(min(height // level.height, across // 2, max(WIDTH_FOR_HEIGHT)), 1)
    widest = WIDTH_FOR_HEIGHT[down]
    down -= down in (5, 7)  # with the gap, an even height leaves a middle row
    return (min(across, widest) if across >= 14 or down < 3 else min(across, 2 * down + 3)), down


def _axis(columns: range, width: int) -> str:
    every = 1 if len(str(columns.stop - 1)) < width else 5
    labels = ""
    for place, column in enumerate(columns):
        if column % every == 0:
            labels = labels.ljust(place * width) + str(column).center(width).rstrip()
    return labels
