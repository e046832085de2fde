"""One cell of a grid. Its glyphs carry all of its meaning, and colour only repeats it."""

from rich.cells import cell_len

from tui_explorer.text import fitted, signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import AGENT, YOU, Line
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.grid import ARROWS, Cell, GridLevel
from tui_explorer.world.model import FAILS, SUCCEEDS

HEAT_LEVELS = 6
FACES = {SUCCEEDS: "\\@/", FAILS: "x@x"}
FOUR_VALUES_WIDTH = 13


def tile_look(level: GridLevel, symbol: str) -> tuple[str, str, str]:
    """A tile's glyph, ink and paper. With no paper of its own, it takes the floor's or the heat map's."""
    tile = level.tiles[symbol]
    glyph = symbol if cell_len(symbol) == 1 else "?"
    if tile.effect == "wall":
        return "#", "wall", "mortar"
    if tile.ends:
        return (glyph, "bold black", "goal") if symbol in level.goals else (glyph, "bold white", "pit")
    if tile.effect == "restart":
        return glyph, "white", "pit"
    if tile.effect == "door":
        return glyph, "bold white", "door"
    if tile.effect in ("collect", "key"):
        return glyph, "bold warning" if tile.effect == "key" else "bold teal", ""
    if symbol in ".F":
        return "·", "faint", ""
    return (glyph, "white", "mud") if tile.reward < level.spec.step_reward else (glyph, "bold text", "")


def heat(agent: Agent, value: float) -> str:
    low, high = agent.value_range
    share = (value - low) / (high - low) if high > low else 0.5
    return f"heat{min(int(share * HEAT_LEVELS), HEAT_LEVELS - 1)}"


def heat_legend(agent: Agent) -> list[Line]:
    low, high = agent.value_range
    ramp = [(".", f"heat{level} on heat{level}") for level in range(HEAT_LEVELS)]
    return [
        [(f"value {fitted(low, 4)} ", "muted"), *ramp, (f" {fitted(high, 4)}", "muted")],
        [("+", ""), (" tie", "muted")],
        *([] if agent.visits is None else [[("·", ""), (" unseen", "muted")]]),
    ]


def tile_palette(level: GridLevel, symbols: list[str], chosen: int) -> Listing:
    rows = []
    for place, symbol in enumerate(symbols):
        (glyph, ink, paper), tile = tile_look(level, symbol), level.tiles[symbol]
        digit = str((place + 1) % 10) if place < 10 else " "
        reward = "" if tile.effect == "wall" else signed(tile.reward)
        swatch = (f" {glyph} ", f"{ink} on {paper or 'floor1'}")
        rows.append(Row([(f"{digit} ", f"bold {YOU}"), swatch, (f" {tile.name}", "")], [(reward, "muted")]))
    return Listing(rows, chosen)


class CellPainter:
    def __init__(
        self, scene: Scene, level: GridLevel, rows: range, columns: range, width: int, height: int
    ) -> None:
        self.scene, self.level = scene, level
        is_large = height >= 4 or (width > FOUR_VALUES_WIDTH and height == 3)
        self._gaps = int(is_large), int(height >= 4)  # between cells, across and down
        self.width, self.height = width - self._gaps[0], height - self._gaps[1]
        self._held = level.held(scene.focus)
        self._corner = rows.start, columns.start
        part = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        self._states: list[list[int]] = level.states_in(*part, self._held).tolist()
        self._you, self._rival, self._lit = (
            None if state is None else level.cell(state) for state in (scene.you, scene.rival, scene.lit)
        )
        self._copycat = None if scene.copycat is None else level.cell(scene.copycat)
        self._trail = {(row, column) for row, column in level.cells[list(scene.trail)].tolist()}
        self._looks = {symbol: tile_look(level, symbol) for symbol in level.tiles}
        self._middle = (self.height - 1) // 2

    def paint(self, cell: Cell) -> list[Line]:
        across, down = self._gaps
        lines = self._paint(cell) + [[(" " * self.width, "")]] * down
        return [[*line, (" ", "")] for line in lines] if across else lines

    def _paint(self, cell: Cell) -> list[Line]:
        scene, level, (row, column) = self.scene, self.level, cell
        if scene.known is not None and cell not in scene.known:
            return [[("░" * self.width, "faint")]] * self.height
        symbol = level.rows[row][column]
        tile = level.tiles[symbol]
        if self._held and level.is_gone(cell, self._held):
            symbol, tile = ".", level.tiles["."]
        glyph, ink, paper = self._looks[symbol]
        state = self._states[row - self._corner[0]][column - self._corner[1]]
        texts = [glyph * self.width if tile.effect == "wall" else ""] * self.height
        roles = [ink] * self.height
        if tile.effect != "wall":
            texts[self._middle] = glyph

        if patch := scene.patches.get(state):
            texts[self._middle], roles = patch.text[: self.width], ["bold background"] * self.height
            paper = patch.colour
            if patch.stands_out:
                roles, paper = [f"bold reverse {patch.colour}"] * self.height, "background"
        elif scene.agent and state >= 0 and scene.agent.seen[state] and not tile.ends:
            paper = heat(scene.agent, scene.agent.values[state])
            texts = self._learned(
                scene.agent, state, "" if symbol in (".F" if scene.cursor else ".FS") else glyph
            )
            roles = [f"{paper}-ink"] * self.height
            roles[self._middle] = f"bold {paper}-ink"
        elif scene.agent and state < 0 and glyph == "·":
            texts[self._middle] = ""  # nobody can get here, so it is not "unseen"
        elif cell in self._trail and glyph == "·":
            texts[self._middle], roles = "•", [YOU] * self.height
        elif (
            self.height > 1
            and paper
            and tile.effect not in ("wall", "door")
            and (scene.known is None or symbol in scene.paid)
        ):
            texts[self._middle + 1] = signed(tile.reward) if len(signed(tile.reward)) < self.width else ""

        paper = paper or f"floor{(row + column) % 2}"
        if marker := self._marker(cell):
            # Reverse video marks the cell where there is no colour, too.
            texts[self._middle] = self._with_marker(texts[self._middle], marker[0])
            roles, paper = [f"bold reverse {marker[1]}"] * self.height, "background"
        return [
            [(text.center(self.width), f"{role} on {paper}")] for text, role in zip(texts, roles, strict=True)
        ]

    def _marker(self, cell: Cell) -> tuple[str, str] | None:
        if cell == self._copycat:
            others = ("@" if cell == self._you else "") + ("Q" if cell == self._rival else "")
            return f"{others}&"[: self.width], "teal"
        if cell == self._you:
            face = FACES.get(self.scene.ending, "[@]") if self.width >= 3 else "@"
            return "@Q" if cell == self._rival else face, YOU
        if cell == self._rival:
            return "[Q]" if self.width >= 3 else "Q", AGENT
        if cell in (self._lit, self.scene.cursor):
            return "", "text"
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
        texts = [""] * self.height
        if self.height >= 3 and self.width >= FOUR_VALUES_WIDTH:
            side = (self.width - 1) // 2
            up, right, down, left = (fitted(value, min(side - 1, 6)) for value in values)
            texts[0], texts[-1] = up, down
            centre = arrows if len(arrows) == 1 else "+"
            texts[self._middle] = f"{left:<{side}.{side}}{centre}{right:>{self.width - side - 1}.{side}}"
        else:
            mark = glyph + (arrows if len(arrows) == 1 or len(glyph + arrows) == 2 < self.width else "+")
            texts[self._middle] = mark
            if self.height > 1 and len(value := fitted(top, min(self.width - 1, 6))) < self.width:
                texts[self._middle + 1] = value
        return texts
