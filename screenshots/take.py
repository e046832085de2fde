"""Takes every picture here from the real program on a pty. The games in them are scripted.

`make screenshots`, or some with `make screenshots ARGS="play race"`. It needs the DejaVu Sans Mono font.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tests.terminal import GAME, Terminal

HERE = Path(__file__).parent
WIDTH, HEIGHT = 10, 19
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


class Shot(NamedTuple):
    arguments: str
    script: str  # keys, and "@word" to wait until that word shows
    size: tuple[int, int] = (80, 24)


SHOTS = {
    "play": Shot("cliff --seed 7", "up up" + " right" * 11 + " down down enter t @done up right right right"),
    "wide": Shot(
        "textbook --seed 7", "up up right right right right right enter f t @done f t @30%", (140, 40)
    ),
    "levels": Shot(
        "first-steps --seed 7", "right right down right right up right right @Now o down down down"
    ),
    "race": Shot(
        "bridge --seed 3", "v left left enter @Your right right right right right right right right @Enter:"
    ),
    "review": Shot("textbook --seed 4", "right right up up right e @mistakes right right"),
    "fog": Shot(
        "four-by-four --fog --seed 2", "right down enter down down down enter down down right right @done"
    ),
    "step": Shot("first-steps --seed 7", "n @steer f n n"),
    "quiz": Shot("textbook --seed 2", "f t @done z @answer 1/2 enter"),
    "diagnosis": Shot("near-and-far --seed 1", "f T @algorithm down down down down 0.7 enter @done"),
}


def draw(screen):
    def colour(name, default):
        return default if name == "default" else f"#{name}"

    regular, bold = (ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 16) for weight in ("", "-Bold"))
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell, x, y = screen.buffer[row][column], column * WIDTH, row * HEIGHT
            ink, paper = (colour(cell.fg, "white"), colour(cell.bg, "black"))[:: -1 if cell.reverse else 1]
            pen.rectangle((x, y, x + WIDTH, y + HEIGHT), paper)
            if "\u2800" <= cell.data <= "\u28ff":  # the font has no braille
                for bit, (across, down) in enumerate(BRAILLE_DOTS):
                    if ord(cell.data) >> bit & 1:
                        left, top = x + 1 + 5 * across, y + 1 + 5 * down
                        pen.rectangle((left, top, left + 2, top + 2), ink)
            else:
                pen.text((x, y), cell.data, ink, bold if cell.bold else regular)
    return image


def take(name, shot):
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(*GAME, *shot.arguments.split(), size=shot.size, TUI_EXPLORER_HOME=home) as terminal,
    ):
        terminal.wait_for("? Help")
        for word in shot.script.split():
            if word.startswith("@"):
                terminal.wait_for(word[1:])
            else:
                terminal.press(word)
                terminal.watch(0.08)
        terminal.watch(0.5)
        draw(terminal.screen).quantize(128).save(HERE / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SHOTS:
        take(name, SHOTS[name])
        print(name)
