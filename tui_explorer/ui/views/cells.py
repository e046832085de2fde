"""One cell of a grid. Its glyphs carry all of its meaning, and colour only repeats it."""

from tui_explorer.text import fitted, signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import AGENT, FLASH, YOU, Canvas, Line, overlaid
from tui_explorer.ui.views.heat import heat, walked_range
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.things import FLOOR, GHOST, ICE, WALL, things_of
from tui_explorer.world.grid import ARROWS, Cell, GridLevel
from tui_explorer.world.model import FAILS, SUCCEEDS

FACES = {SUCCEEDS: "\\@/", FAILS: "x@x"}
HAT, LEGS = "_o_", "╱ ╲"
FOOTPRINTS = [*[("●", f"bold {YOU}")] * 2, *[("•", YOU)] * 3, *[("•", "trail")] * 5]  # newest first
FOUR_VALUES_WIDTH = 13
SLIP = "bold reverse primary"


def tile_palette(level: GridLevel, symbols: list[str], chosen: int) -> Listing:
    rows, things = [], things_of(level)
    for place, symbol in enumerate(symbols):
        (picture, role), tile = things[symbol].swatch, level.tiles[symbol]
        digit = str((place + 1) % 10) if place < 10 else " "
        reward = "" if tile.effect == "wall" else signed(tile.reward)
        left = [(f"{digit} ", f"bold {YOU}"), (picture.center(3), role), (f" {tile.name}", "")]
        rows.append(Row(left, [(reward, "muted")]))
    return Listing(rows, chosen)


def shows_price(level: GridLevel, symbol: str, width: int, height: int) -> bool:
    tile = level.tiles[symbol]
    is_priced = tile.reward != (0 if tile.ends else level.spec.step_reward) and tile.effect != "ghost"
    return is_priced and height > 1 and len(signed(tile.reward)) < width


class CellPainter:
    def __init__(
        self,
        scene: Scene,
        level: GridLevel,
        rows: range,
        columns: range,
        size: tuple[int, int],
        canvas: Canvas,
    ) -> None:
        self.scene, self.level, self._flash = scene, level, scene.flashes(canvas.effects)
        width, height = size
        self._gaps = int(height >= 4 or (width > FOUR_VALUES_WIDTH and height == 3)), int(height >= 4)
        self.width, self.height = width - self._gaps[0], height - self._gaps[1]
        self._held = level.held(scene.focus)
        self._corner = rows.start, columns.start
        part = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        self._states: list[list[int]] = level.states_like(scene.focus, *part).tolist()
        self._you, self._rival, self._lit, self._copycat = (
            None if state is None else level.cell(state)
            for state in (scene.you, scene.rival, scene.lit, scene.copycat)
        )
        self._trail = {level.cell(state): FOOTPRINTS[-1] for state in scene.trail}
        steps = [*zip(reversed(scene.moves), FOOTPRINTS, strict=False)]
        self._trail |= {level.cell(move.state): footprint for move, footprint in reversed(steps)}
        self._slips = {level.cell(m.state): f"{ARROWS[m.action]}?" for m in scene.moves[-1:] if m.slipped}
        self._things, self._ghosts = things_of(level), _ghosts_in_sight(scene, level)
        self._middle = (self.height - 1) // 2
        self._shows_four = self.height >= 3 and self.width >= FOUR_VALUES_WIDTH
        self._range = walked_range(scene.agent, level) if scene.agent else (0.0, 0.0)
        room = min(self.width - 1 - (self.width > 5), 6)
        has_figures = scene.agent and self.height > 1 and all(_figure(end, room) for end in self._range)
        self._figure_width = room if has_figures else 0  # every cell shows its value, or none does
        self._occupied = {self._you, self._rival, self._lit, self._copycat, scene.cursor}
        self._occupied |= {*self._trail, *self._slips, *self._ghosts}
        ground = (level, size, self._corner, self._states, self._held, scene.agent, scene.cursor is None)
        self._empty_cells: dict[Cell, list[Line]] = canvas.kept(
            "cells", (ground, scene.known, scene.paid, dict(scene.patches))
        )

    def paint(self, cell: Cell) -> list[Line]:
        """A move changes few cells, so those that nothing stands on are painted once."""
        if cell in self._occupied:
            return self._with_gaps(cell)
        if cell not in self._empty_cells:
            self._empty_cells[cell] = self._with_gaps(cell)
        return self._empty_cells[cell]

    def _with_gaps(self, cell: Cell) -> list[Line]:
        across, down = self._gaps
        lines = self._paint(cell) + [[(" " * self.width, "")]] * down
        return [[*line, (" ", "")] for line in lines] if across else lines

    def _paint(self, cell: Cell) -> list[Line]:
        scene, level, (row, column) = self.scene, self.level, cell
        if cell in self._ghosts and cell not in (self._you, self._rival, scene.cursor):
            ghost = GHOST.drawn(self.width, self.height)
            return [[(text.center(self.width), self._ghosts[cell])] for text in ghost]
        if scene.known is not None and cell not in scene.known:
            return [[("░" * self.width, "faint")]] * self.height
        symbol = "." if self._held and level.is_gone(cell, self._held) else level.rows[row][column]
        if level.tiles[symbol].effect == "ghost" and cell != scene.cursor:
            symbol = "."
        thing, agent = self._things[symbol], scene.agent
        if thing == WALL:
            role = "bold reverse text" if cell == scene.cursor else "wall on wall"
            return [[(self._wall(cell), role)]] * self.height
        state = self._states[row - self._corner[0]][column - self._corner[1]]
        is_bare, paper = thing in (FLOOR, ICE), thing.paper or "floor"
        if paper in ("floor", "ice"):
            paper += str((row + column) % 2)
        patch, marker, ink = scene.patches.get(state), self._marker(cell), thing.ink
        is_valued = bool(agent and state >= 0 and agent.seen[state] and not level.tiles[symbol].ends)

        if patch:
            texts, ink, paper = self._alone(patch.text[: self.width]), "bold background", patch.colour
            if patch.amount is not None and (figure := _figure(patch.amount, min(self.width - 1, 5))):
                texts[min(self._middle + 1, self.height - 1)] = figure
            if patch.stands_out:
                ink, paper = f"bold reverse {patch.colour}", "background"
        elif agent and is_valued:
            is_start = symbol == "S" and not scene.cursor
            texts = self._learned(agent, state, "" if is_bare or is_start else thing.glyph)
            paper = heat(agent.values[state], *self._range)
            ink = f"{paper}-ink"
        elif marker and marker[0]:
            texts = self._robot()
        elif is_bare and agent and state < 0:
            texts = self._alone("")  # nobody can get here, so it is not "unseen"
        elif is_bare and cell in self._trail:
            texts, ink = self._alone(self._trail[cell][0]), self._trail[cell][1]
        else:
            texts = self._picture(cell, symbol)

        if marker:
            # Reverse video marks the cell where there is no colour, too.
            texts[self._middle] = self._with_marker(texts[self._middle], marker[0])
            ink, paper = marker[1], "background" if "reverse" in marker[1] else paper
        lines = [[(text.center(self.width), f"{ink} on {paper}")] for text in texts]
        if cell in self._slips and not (marker and marker[0]):
            lines[self._middle] = overlaid(
                lines[self._middle], (self.width - 2) // 2, (self._slips[cell], SLIP)
            )
        elif is_valued and not marker and cell in self._trail and texts[0].center(self.width)[:2] == "  ":
            ((text, role),), (footprint, shade) = lines[0], self._trail[cell]
            lines[0] = [(footprint, f"{shade} on {paper}"), (text[1:], role)]
        return lines

    def _alone(self, text: str) -> list[str]:
        return [text if row == self._middle else "" for row in range(self.height)]

    def _set_apart(self, figure: str) -> str:
        """A blank always follows a number, so that it cannot run into the next."""
        return figure.center(self.width) if len(figure) + 2 <= self.width else figure.ljust(self.width)

    def _wall(self, cell: Cell) -> str:
        """Its sides are blank where a value may be next to it, which shows only without colour."""
        row, column = cell
        beside = [
            not self._figure_width
            or any(self._gaps)
            or not 0 <= at < self.level.width
            or self.level.tile((row, at)).effect == "wall"
            or (self.scene.known is not None and (row, at) not in self.scene.known)
            for at in (column - 1, column + 1)
        ]
        left, right = ("#" if is_joined else " " for is_joined in beside)
        return left + "#" * (self.width - 2) + right

    def _robot(self) -> list[str]:
        """All but the face."""
        texts = self._alone("")
        if self.height >= 2 and self.width >= 3:
            texts[self._middle + 1] = LEGS
            if self._middle:
                texts[self._middle - 1] = HAT
        return texts

    def _picture(self, cell: Cell, symbol: str) -> list[str]:
        """With its reward under it. A stretch of one texture says that once."""
        tile, thing, scene, (row, column) = self.level.tiles[symbol], self._things[symbol], self.scene, cell
        phase = column * self.width + row * self.height
        is_repeat = thing.texture and column and self.level.rows[row][column - 1] == symbol
        is_known = scene.known is None or (symbol in scene.paid)
        if (
            (is_repeat and scene.known is None)
            or not is_known
            or not shows_price(self.level, symbol, self.width, self.height)
        ):
            return thing.drawn(self.width, self.height, phase)
        price = signed(tile.reward)
        if tile.effect == "exit" and len(price) + 7 <= self.width:
            price = f"exit {price}"
        rows = [*filter(None, thing.drawn(self.width, self.height - 1, phase)), self._set_apart(price)]
        return [*[""] * ((self.height - len(rows) + 1) // 2), *rows, *[""] * ((self.height - len(rows)) // 2)]

    def _marker(self, cell: Cell) -> tuple[str, str] | None:
        """A face, or nothing to leave the cell's own text, and its role."""
        is_flashing = self._flash and cell == self._lit
        if cell == self._copycat:
            others = ("@" if cell == self._you else "") + ("Q" if cell == self._rival else "")
            return f"{others}&"[: self.width], "bold reverse teal"
        if cell == self._you:
            face = FACES.get(self.scene.ending, "[@]") if self.width >= 3 else "@"
            if cell in self._slips and not self.scene.ending:
                face = f"@{self._slips[cell]}"[: self.width]
            return "@Q" if cell == self._rival else face, FLASH if is_flashing else f"bold reverse {YOU}"
        if cell == self._rival:
            return "[Q]" if self.width >= 3 else "Q", f"bold reverse {AGENT}"
        if cell in (self._lit, self.scene.cursor):
            return "", FLASH if is_flashing else "bold reverse text"
        return None

    def _with_marker(self, text: str, marker: str) -> str:
        if not marker or len(text) < FOUR_VALUES_WIDTH:
            return marker or text
        side = (self.width - 1) // 2
        return text[:side] + marker.strip("[]\\/x")[0] + text[side + 1 :]

    def _learned(self, agent: Agent, state: int, glyph: str) -> list[str]:
        values = agent.q[state].tolist()
        top = max(values)
        arrows = "".join(
            arrow for arrow, value in zip(ARROWS, values, strict=True) if value >= top - agent.tie(top)
        )
        arrows = ARROWS[agent.policy[state]] if agent.follows_policy else arrows
        if self._shows_four and agent.worth is None:
            side = (self.width - 1) // 2
            up, right, down, left = (_figure(value, min(side - 2, 6)) for value in values)
            centre = arrows if len(arrows) == 1 else "+"
            texts = self._alone(f" {left:<{side - 1}}{centre}{right:>{self.width - side - 2}} ")
            texts[0], texts[-1] = f"{glyph} {up}  " if glyph else up, down
            return texts
        texts = self._alone(
            glyph + (arrows if len(arrows) == 1 or len(glyph + arrows) == 2 < self.width else "+")
        )
        if self._figure_width:
            texts[self._middle + 1] = self._set_apart(_figure(float(agent.values[state]), self._figure_width))
        return texts


def _ghosts_in_sight(scene: Scene, level: GridLevel) -> dict[Cell, str]:
    """Their cells and roles. A rival plays a game of its own, with ghosts of its own."""
    row, column = level.cell(scene.focus)
    ghosts = {
        cell: GHOST.ink
        for cell in level.ghost_cells(scene.focus)
        if scene.known is None or cell in scene.known or abs(cell[0] - row) + abs(cell[1] - column) <= 1
    }
    if scene.rival is None or scene.known is not None:
        return ghosts
    return dict.fromkeys(level.ghost_cells(scene.rival), f"bold {AGENT} on panel") | ghosts


def _figure(value: float, width: int) -> str:
    """Nothing, if it cannot be told in this width. A leading zero gives way to one more digit."""
    digits = fitted(value, width)
    if width < 5 and 0 < abs(value) < 1:
        digits = fitted(value, width + 1).replace("0.", ".")
    return digits if len(digits) <= width else ""
