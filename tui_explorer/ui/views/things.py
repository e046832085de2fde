"""What tiles look like. Each has a shape of its own, in ASCII too, and colour only repeats it."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from tui_explorer.world.grid import GridLevel


class Thing(NamedTuple):
    glyph: str  # where there is room for one character
    ink: str
    paper: str = ""  # with none, it lies on the floor or the heat map
    icon: str = ""  # three characters
    art: tuple[str, ...] = ()  # three rows of five
    texture: str = ""  # repeated over the whole cell

    @property
    def swatch(self) -> tuple[str, str]:
        return self.icon or self.texture[:2] or self.glyph, f"{self.ink} on {self.paper or 'floor1'}"

    def drawn(self, width: int, height: int, phase: int = 0) -> list[str]:
        """Its largest picture that fits. A texture starts `phase` in, to meet its neighbour's."""
        if self.texture:
            starts = [(phase + row) % len(self.texture) for row in range(height)]
            return [(self.texture * (width + 1))[start : start + width] for start in starts]
        rows: tuple[str, ...] = (self.icon if self.icon and width >= 3 else self.glyph,)
        if self.art and width >= 5 and height >= 3:
            rows = self.art
        above = (height - len(rows)) // 2
        return [*[""] * above, *rows, *[""] * (height - above - len(rows))]


FLOOR = Thing("·", "faint")
ICE = Thing("·", "text", "ice")
WALL = Thing("#", "wall", "wall", texture="#")
GOAL = Thing("G", "bold black", "goal", "*G*", ("╲ │ ╱", "─ G ─", "╱ │ ╲"))
PIT = Thing("X", "white", "pit", texture="╱╲")
CLIFF = Thing("▼", "flame", "pit", texture="▼ ")
MUD = Thing("~", "white", "mud", texture="~ ")
WATER = Thing("≈", "foam", "water", texture="≈~")
LAVA = Thing("▲", "bold flame", "lava", texture="▲≈")
COIN = Thing("o", "bold accent", "", "(o)", (" .-. ", "( o )", " '-' "))
GEM = Thing("◆", "bold teal", "", "<◆>", (" ___ ", "╱_◆_╲", " ╲_╱ "))
KEY = Thing("K", "bold warning", "", "O─┬", ("╭╮   ", "││─┬┬", "╰╯   "))
DOOR = Thing("∩", "bold white", "door", "[∩]", ("╭───╮", "│  •│", "│___│"))
GHOST = Thing("Ω", "bold reverse error", "background", "(Ω)", (" .-. ", "(o o)", "|vvv|"))

BY_EFFECT = {"wall": WALL, "door": DOOR, "key": KEY, "collect": GEM, "restart": CLIFF, "ghost": GHOST}
BY_WORD = {"coin": COIN, "gem": GEM, "mud": MUD, "lava": LAVA, "fire": LAVA}
BY_WORD |= dict.fromkeys(("water", "lake", "river", "sea", "pond", "hole"), WATER)


@lru_cache(maxsize=1)
def things_of(level: GridLevel) -> dict[str, Thing]:
    """By symbol. Different tiles that would look alike on one map wear their own letters."""
    things = {symbol: _thing(level, symbol) for symbol in level.tiles}
    kinds: dict[Thing, set[object]] = {}
    for symbol in level.symbols:
        kinds.setdefault(things[symbol], set()).add(level.tiles[symbol])
    for symbol, thing in things.items():
        is_shared = len(kinds.get(thing, ())) > 1 and thing not in (WALL, FLOOR, ICE, GHOST)
        if is_shared and symbol != thing.glyph:
            letter = _letter(symbol)
            icon = f"{thing.icon[0]}{letter}{thing.icon[2]}" if thing.icon else ""
            texture = letter + thing.texture if thing.texture else ""
            things[symbol] = thing._replace(glyph=letter, icon=icon, art=(), texture=texture)
    return things


def _thing(level: GridLevel, symbol: str) -> Thing:
    tile = level.tiles[symbol]
    named = [BY_WORD[word] for word in tile.name.lower().split() if word in BY_WORD]
    if named and tile.effect not in ("wall", "door", "key", "ghost"):
        if named[0] == WATER and (tile.ends or tile.effect == "restart"):
            return WATER._replace(paper="black")  # too deep to wade, and unlike any shade of the heat map
        is_prize = symbol in level.goals and not named[0].paper  # green always means a way to win
        return named[0]._replace(ink=GOAL.ink, paper=GOAL.paper) if is_prize else named[0]
    if tile.effect in BY_EFFECT:
        return BY_EFFECT[tile.effect]
    if tile.ends and symbol not in level.goals:
        return PIT
    if tile.ends:
        return GOAL if symbol == "G" else Thing(_letter(symbol), GOAL.ink, GOAL.paper, f"*{_letter(symbol)}*")
    if tile.effect == "jump":
        return Thing(_letter(symbol), "bold primary", "", f"<{_letter(symbol)}>")
    if symbol in ".F":
        return ICE if symbol == "F" and level.spec.slip else FLOOR
    return Thing(_letter(symbol), "bold text", "mud" if tile.reward < level.spec.step_reward else "")


def _letter(symbol: str) -> str:
    return symbol if cell_len(symbol) == 1 else "?"
