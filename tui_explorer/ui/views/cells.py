"""One cell of a grid. Its glyphs carry all of its meaning, and colour only repeats it."""

from tui_explorer.text import fitted, signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import AGENT, FLASH, YOU, Line
from tui_explorer.ui.views.heat import heat, walked_range
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.things import FLOOR, ICE, WALL, Thing, things_of
from tui_explorer.world.grid import ARROWS, Cell, GridLevel
from tui_explorer.world.model import FAILS, SUCCEEDS

FACES = {SUCCEEDS: "\\@/", FAILS: "x@x"}
HAT, LEGS = "_o_", "╱ ╲"
FOOTPRINTS = [*[("●", f"bold {YOU}")] * 2, *[("•", YOU)] * 3, *[("•", "trail")] * 5]  # newest first
FOUR_VALUES_WIDTH = 15


def tile_palette(level: GridLevel, symbols: list[str], chosen: int) -> Listing:
    rows, things = [], things_of(level)
    for place, symbol in enumerate(symbols):
        (picture, role), tile = things[symbol].swatch, level.tiles[symbol]
        digit = str((place + 1) % 10) if place < 10 else " "
        reward = "" if tile.effect == "wall" else signed(tile.reward)
        left = [(f"{digit} ", f"bold {YOU}"), (picture.center(3), role), (f" {tile.name}", "")]
        rows.append(Row(left, [(reward, "muted")]))
    return Listing(rows, chosen)


class CellPainter:
    def __init__(
        self, scene: Scene, level: GridLevel, rows: range, columns: range, size: tuple[int, int], flash: bool
    ) -> None:
        """`flash` is whether the lit state's values have only just changed."""
        self.scene, self.level, self._flash = scene, level, flash
        width, height = size
        self._gaps = int(height >= 4 or (width > FOUR_VALUES_WIDTH and height == 3)), int(height >= 4)
        self.width, self.height = width - self._gaps[0], height - self._gaps[1]
        self._held = level.held(scene.focus)
        self._corner = rows.start, columns.start
        part = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        self._states: list[list[int]] = level.states_in(*part, self._held).tolist()
        self._you, self._rival, self._lit, self._copycat = (
            None if state is None else level.cell(state)
            for state in (scene.you, scene.rival, scene.lit, scene.copycat)
        )
        self._trail = {level.cell(state): FOOTPRINTS[-1] for state in scene.trail}
        steps = [*zip(reversed(scene.moves), FOOTPRINTS, strict=False)]
        self._trail |= {level.cell(move.state): footprint for move, footprint in reversed(steps)}
        self._slips = {level.cell(m.state): f"{ARROWS[m.action]}?" for m in scene.moves[-1:] if m.slipped}
        self._things = things_of(level)
        self._middle = (self.height - 1) // 2
        self._shows_four = self.height >= 3 and self.width >= FOUR_VALUES_WIDTH

    def paint(self, cell: Cell) -> list[Line]:
        across, down = self._gaps
        lines = self._paint(cell) + [[(" " * self.width, "")]] * down
        return [[*line, (" ", "")] for line in lines] if across else lines

    def _paint(self, cell: Cell) -> list[Line]:
        scene, level, (row, column) = self.scene, self.level, cell
        if scene.known is not None and cell not in scene.known:
            return [[("░" * self.width, "faint")]] * self.height
        symbol = "." if self._held and level.is_gone(cell, self._held) else level.rows[row][column]
        thing, agent = self._things[symbol], scene.agent
        if thing == WALL:
            return [[(self._wall(cell), "wall on wall")]] * self.height
        state = self._states[row - self._corner[0]][column - self._corner[1]]
        is_bare, paper = thing in (FLOOR, ICE), thing.paper or "floor"
        if paper in ("floor", "ice"):
            paper += str((row + column) % 2)
        patch, marker, ink = scene.patches.get(state), self._marker(cell), thing.ink
        is_valued = bool(agent and state >= 0 and agent.seen[state] and not level.tiles[symbol].ends)

        if patch:
            texts, ink, paper = self._alone(patch.text[: self.width]), "bold background", patch.colour
            if patch.stands_out:
                ink, paper = f"bold reverse {patch.colour}", "background"
        elif agent and is_valued:
            is_start = symbol == "S" and not scene.cursor
            texts = self._learned(agent, state, "" if is_bare or is_start else thing.glyph)
            paper = heat(agent.values[state], *walked_range(agent, level))
            ink = f"{paper}-ink"
        elif marker and marker[0]:
            texts = self._robot()
        elif is_bare and agent and state < 0:
            texts = self._alone("")  # nobody can get here, so it is not "unseen"
        elif is_bare and cell in self._trail:
            texts, ink = self._alone(self._trail[cell][0]), self._trail[cell][1]
        else:
            texts = self._picture(symbol, thing)

        if marker:
            # Reverse video marks the cell where there is no colour, too.
            texts[self._middle] = self._with_marker(texts[self._middle], marker[0])
            ink, paper = marker[1], "background" if "reverse" in marker[1] else paper
        lines = [[(text.center(self.width), f"{ink} on {paper}")] for text in texts]
        if cell in self._slips and not (marker and marker[0]):
            lines[self._middle] = [(self._slips[cell].center(self.width), "bold reverse warning")]
        elif is_valued and not marker and cell in self._trail and texts[0].center(self.width)[:2] == "  ":
            ((text, role),), (footprint, shade) = lines[0], self._trail[cell]
            lines[0] = [(footprint, f"{shade} on {paper}"), (text[1:], role)]
        return lines

    def _alone(self, text: str) -> list[str]:
        return [text if row == self._middle else "" for row in range(self.height)]

    def _wall(self, cell: Cell) -> str:
        """Its sides are blank where a value may be next to it, which shows only without colour."""
        row, column = cell
        beside = [
            self.width < 3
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

    def _picture(self, symbol: str, thing: Thing) -> list[str]:
        """With what an ending or a trap pays under it, where there is room."""
        tile, scene = self.level.tiles[symbol], self.scene
        is_priced = tile.ends or tile.effect in ("restart", "collect")
        is_known = scene.known is None or symbol in scene.paid
        price = signed(tile.reward) if is_priced and is_known and tile.reward else ""
        if not price or self.height == 1 or len(price) >= self.width:
            return thing.drawn(self.width, self.height)
        if tile.effect == "exit" and len(price) + 7 <= self.width:
            price = f"exit {price}"
        return [*thing.drawn(self.width, self.height - 1), price]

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
        if self._shows_four:
            side = (self.width - 1) // 2
            up, right, down, left = (_figure(value, min(side - 2, 6)) for value in values)
            centre = arrows if len(arrows) == 1 else "+"
            texts = self._alone(f" {left:<{side - 1}}{centre}{right:>{self.width - side - 2}} ")
            texts[0], texts[-1] = f"{glyph} {up}  " if glyph else up, down
            return texts
        texts = self._alone(
            glyph + (arrows if len(arrows) == 1 or len(glyph + arrows) == 2 < self.width else "+")
        )
        if self.height > 1 and (figure := _figure(top, min(self.width - 1 - (self.width > 5), 6))):
            # A blank always follows it, so that it cannot run into its neighbour.
            texts[self._middle + 1] = figure.center(self.width - 1) + " "
        return texts


def _figure(value: float, width: int) -> str:
    """Nothing, if it cannot be told in this width. A leading zero gives way to one more digit."""
    digits = fitted(value, width)
    if width < 5 and 0 < abs(value) < 1:
        digits = fitted(value, width + 1).replace("0.", ".")
    return digits if len(digits) <= width else ""
