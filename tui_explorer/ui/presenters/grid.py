"""A grid with its axes and legend. Cells grow with the room, and a larger map scrolls."""

from collections.abc import Collection
from dataclasses import dataclass

from tui_explorer.text import signed
from tui_explorer.training.run import Update
from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.views.canvas import AGENT, YOU, Canvas, Line, Span, View, centred, overlaid, packed
from tui_explorer.ui.views.cells import SLIP, CellPainter, shows_price
from tui_explorer.ui.views.heat import heat_legend
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.things import things_of
from tui_explorer.world.game import Game, Move
from tui_explorer.world.grid import Cell, GridLevel

SCROLLS_AT = (9, 20)  # on an 80x24 screen, a map with more rows or columns may hide its goal
ON_AN_EXIT = "One more move, any way, takes this exit."


class GridPresenter(Presenter):
    level: GridLevel
    arrows_move = True

    def board(self, scene: Scene) -> View:
        return GridView(scene, self.level)

    def told(self, move: Move | Update) -> str:
        level, story = self.level, super().told(move)
        if level.was_caught(move):
            return f"{story}, and was caught"
        if level.tile(level.cell(move.state)).effect == "exit":
            return "took the exit"
        if level.tile(level.cell(move.state)).effect == "jump":
            return f"jumped to {level.state_label(move.next_state)}"
        if level.tile(level.route(move.state, move.taken)[1]).effect == "restart":
            return f"{story}, fell and went back to the start"
        return f"{story}, stayed put" if move.next_state == move.state else story

    def outcome(self, state: int, entry: int) -> Span:
        level, outcomes = self.level, self.level.model.outcomes
        if level.cell(there := int(outcomes.next_state[entry])) in level.ghost_cells(there):
            return "caught", "warning"
        if not (tile := level.tile(level.cell(state))).pays_on_leaving:
            tile = level.tile(level.route(state, int(outcomes.taken[entry]))[1])
        if tile.ends or tile.reward != level.spec.step_reward:
            return tile.name, "success" if outcomes.reward[entry] > 0 else "warning"
        return super().outcome(state, entry)

    def ending(self, game: Game) -> str:
        """Where several endings pay, only G is the goal."""
        if game.moves and self.level.was_caught(game.moves[-1]):
            return "CAUGHT!"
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
        room = canvas.height - has_wind - (not scene.is_bare)  # the legend has one row for certain
        # The axes go only where that doubles the height of the cells.
        has_axes = room != 2 * level.height or level.height < 3 or canvas.width < 3 * level.width
        has_axes &= not scene.is_bare
        margin = len(str(level.height - 1)) + 1 if has_axes else 0
        room -= has_axes
        width, height = size = _cell_size(canvas.width - margin, room, level)
        room += height >= 4  # the last row of large cells needs no gap under it
        legend_rows = 2 if room > level.height * height or level.height > room > 14 else 1
        legend_rows = 0 if scene.is_bare else legend_rows
        room -= max(legend_rows - 1, 0)

        focus = scene.cursor or level.cell(scene.focus)
        rows = canvas.window("rows", focus[0], room // height, level.height, margin=1)
        columns = canvas.window("columns", focus[1], (canvas.width - margin) // width, level.width, margin=2)
        left = max(canvas.width - margin - len(columns) * width - margin // 2, 0) // 2 + margin
        top = max(room - len(rows) * height, 0) // 2

        first = top + has_axes

        def locate(x: int, y: int) -> Cell | None:
            row, column = rows.start + (y - first) // height, columns.start + (x - left) // width
            return (row, column) if row in rows and column in columns else None

        canvas.locate = locate
        lines: list[Line] = [[]] * top
        if has_axes:
            lines.append([(" " * left + _axis(columns, width), "muted")])
        painter = CellPainter(scene, level, rows, columns, size, canvas)
        for row in rows:
            cells = [painter.paint((row, column)) for column in columns]
            for part in range(height):
                label = f"{row} " if has_axes and part == (painter.height - 1) // 2 else ""
                lines.append([(label.rjust(left), "muted"), *[span for cell in cells for span in cell[part]]])
        if height >= 4:
            lines.pop()
        if floating := scene.floating(canvas.effects):
            (risen, reward), (row, column) = floating, _paid_at(level, scene.moves[-1])
            face = first + (row - rows.start) * height + (painter.height - 1) // 2
            x = left + (column - columns.start) * width + (painter.width - len(reward[0]) + 1) // 2
            y = max(face - (2 if painter.height >= 3 else 1) - risen, 0) if face else 1  # never over the face
            if row in rows and column in columns and y < len(lines):
                lines[y] = overlaid(lines[y], max(x, 0), reward)
        if has_wind:
            gusts = "".join(
                (f"↑{gust}" if gust else "").center(width)[:width]
                for gust in level.spec.wind[columns.start : columns.stop]
            )
            label = "wind" if left > 4 else ""
            lines.append([(label.ljust(left), "muted"), (gusts, "primary")])
        lines += [[]] * (canvas.height - legend_rows - len(lines))
        news, legend = self._news(), packed(self._legend(), canvas.width)
        if len(legend) > legend_rows:  # leave out the tiles that show their own prices
            priced = {symbol for symbol in level.tiles if shows_price(level, symbol, painter.width, height)}
            legend = packed(self._legend(priced), canvas.width)
        return lines + [centred(line, canvas.width) for line in [*news, *legend][:legend_rows]]

    def _news(self) -> list[Line]:
        scene, level = self.scene, self.level
        if scene.banner:
            return [list(scene.banner)]
        if (
            scene.you is None
            or scene.ending
            or not (tile := level.tile(level.cell(scene.you))).pays_on_leaving
        ):
            return []
        return [[(f"Any move now jumps to {tile.to}." if tile.to else ON_AN_EXIT, f"bold {YOU}")]]

    def _legend(self, left_out: Collection[str] = ()) -> list[Line]:
        scene, level = self.scene, self.level
        things, items = things_of(level), [list(scene.key)] if scene.key else list[Line]()
        if scene.you is not None:
            items.append([("@", f"bold {YOU}"), (" you", "muted")])
        if scene.rival is not None:
            items.append([("Q", f"bold {AGENT}"), (" agent", "muted")])
        if scene.copycat is not None:
            items.append([("&", "bold teal"), (" copycat", "muted")])
        symbols = level.symbols if scene.known is None else {level.rows[r][c] for r, c in scene.known}
        for symbol in sorted(symbols, key=lambda symbol: (symbol not in level.goals, symbol)):
            tile = level.tiles[symbol]
            is_plain = (
                tile.reward == level.spec.step_reward
                and not tile.ends
                and tile.effect not in ("ghost", "jump")
            )
            if tile.effect == "wall" or symbol in left_out or (symbol in ".FS" and is_plain):
                continue
            is_unpaid = scene.known is not None and symbol not in scene.paid
            reward = "" if is_plain or is_unpaid else f" {signed(tile.reward)}"
            to = f" to {tile.to}" if tile.to and not is_unpaid else ""
            items.append([things[symbol].swatch, (f" {tile.name}{reward}{to}", "muted")])
        if any(level.tiles[symbol].effect == "exit" for symbol in symbols):
            items.append([("exits take one more move", "muted")])
        for name, reward_for in (("bump", level.spec.bump_reward), ("last gem", level.spec.last_gem_reward)):
            if reward_for is not None and scene.known is None:
                items.append([(f"{name} {signed(reward_for)}", "muted")])
        scrolls = level.height > SCROLLS_AT[0] or level.width > SCROLLS_AT[1]
        if level.goals and scene.known is None and scrolls:
            items.append([(_where_to_go(level), "muted")])
        if level.spec.slip and scene.known is None:
            items.append([("?", SLIP), (f" slip {level.spec.slip:.0%}", "muted")])
        if any(level.spec.wind) and scene.known is None:
            items.append([("↑", "primary"), (" wind", "muted")])
        if scene.known is not None:
            items.append([("░", "faint"), (" unknown", "muted")])
        elif scene.agent:
            items += heat_legend(scene.agent, level)
        else:
            items.append(
                [(f"move {signed(cost)}" if (cost := level.spec.step_reward) else "moves are free", "muted")]
            )
        return items


def _where_to_go(level: GridLevel) -> str:
    """G, or else the ending that pays most."""
    symbol = max(sorted(level.goals), key=lambda symbol: (symbol == "G", level.tiles[symbol].reward))
    row, column = divmod("".join(level.rows).index(symbol), level.width)
    return f"goal at {row},{column}"


def _paid_at(level: GridLevel, move: Move) -> Cell:
    """After a fall that is the cliff, and not the start."""
    if level.tile(level.cell(move.state)).pays_on_leaving:
        return level.cell(move.state)
    landed = level.route(move.state, move.taken)[1]
    return landed if level.tile(landed).effect == "restart" else level.cell(move.next_state)


def _cell_size(width: int, height: int, level: GridLevel) -> tuple[int, int]:
    """As large as fits, short of turning cells into stripes or towers."""
    across = max(width // level.width, 2)
    down = (height + 1) // level.height  # cells of four rows or more end in a gap, which the last can lose
    down = max(min(down if down >= 4 else height // level.height, (across + 3) // 2, across - 1), 1)
    return min(across, 5 * down + 1), down


def _axis(columns: range, width: int) -> str:
    every = 1 if len(str(columns.stop - 1)) < width else 5
    labels = ""
    for place, column in enumerate(columns):
        if column % every == 0:
            labels = labels.ljust(place * width) + str(column).center(width).rstrip()
    return labels
