"""Takes every picture here from the real program on a pty. The games in them are scripted.

`make screenshots`, or some with `make screenshots ARGS="play race"`. It needs the DejaVu Sans Mono font.
"""

import asyncio
import copy
import sys
import tempfile
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.homework.learners import with_max
from tests.server.host import CODE, serving
from tests.terminal import GAME, Terminal

HERE = Path(__file__).parent
WIDTH, HEIGHT = 10, 19
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))


class Shot(NamedTuple):
    arguments: str
    script: str  # keys, "@some_words" to wait until they show, and "~2" to wait 2 seconds
    size: tuple[int, int] = (80, 24)


MUD = "w w d d d d d s s d d d d d"
ROUTE = "d d s s d d w w d d d d s s"
FILM = (  # a game, an agent learning it, and two missions
    Shot("four-by-four --seed 3", "s s d s d d ~1 r t @done ~1"),
    Shot("mission just-patient-enough --seed 1", "@coin_in ~0.6" + " d" * 10 + " ~0.6 enter ~3"),
    Shot("mission the-lure --seed 1", "@Points ~0.5 w w d a s s d d d d d ~2.5"),
)
FRAME_SECONDS = 0.2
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
    "learner": Shot("first-steps --seed 7 --learner {home}/mine.py", "@tells n @Update_0 f @differ"),
    "quiz": Shot("textbook --seed 2", "f t @done z @answer 1/2 enter"),
    "sweep": Shot("cliff --seed 1", "X @algorithm enter @400_of right right"),
    "planning": Shot("textbook --seed 1", "i @best_moves down down left left left @Settled ~1"),
    "rooms": Shot("rooms --seed 2", "f t @done m", (100, 34)),
    "nim": Shot("nim --seed 1", "f t @done g down right"),
    "editor": Shot("textbook --seed 1", "E @Tiles - - - - right"),
    "generated": Shot(
        "first-steps --seed 3", "N @kind right right down 36 enter @Cave_36 f t @done", (140, 50)
    ),
    "copycat": Shot(
        "mud --seed 1",
        "up up right right right right down down"
        + " right" * 6
        + " @GOAL f t @done M @Choose enter @examples._F",
    ),
    "evaluation": Shot("cliff --seed 1", "M @Choose down enter @Test_accuracy"),
    "regions": Shot("frozen-lake-8 --seed 1", "M @Choose down down enter @Inertia"),
    "blackboard": Shot("cliff --seed 1", "M @Choose up enter @Euclidean" + " ]" * 7 + " @hard-margin n"),
    "home": Shot("mission stuck-in-the-mud --seed 1", f"{MUD} @points_lost H @Daily"),
    "missions": Shot(
        "mission stuck-in-the-mud --seed 1", f"{MUD} @points_lost H @Daily down down enter @Patience"
    ),
    "contest": Shot("mission first-to-know --seed 1", f"@Practice {ROUTE} enter f {ROUTE} @rival_with"),
    "diagnosis": Shot("near-and-far --seed 1", "f T @algorithm down down 0.7 enter @done"),
}
CLASS_GAMES = ("ddsddwdd", "sssddddddwww", "dddsddwdd", "ddsssddddwww", "ddsddwdd", "dddsddswwdd")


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


def save(screen, name):
    draw(screen).quantize(128).save(HERE / f"{name}.png", optimize=True)


def _arguments(shot, home):
    Path(home, "mine.py").write_text(with_max("np.argmax(q[next_state])"))
    return shot.arguments.format(home=home).split()


@contextmanager
def playing(shot, watch=Terminal.watch, key_seconds=0.08):
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(*GAME, *_arguments(shot, home), size=shot.size, TUI_EXPLORER_HOME=home) as terminal,
    ):
        terminal.wait_for("? Help")
        for word in shot.script.split():
            if word.startswith("@"):
                for _ in range(500):
                    if word[1:].replace("_", " ") in terminal.text:
                        break
                    watch(terminal, FRAME_SECONDS)
                else:
                    raise TimeoutError(f"no {word} in:\n{terminal.text}")
            elif word.startswith("~"):
                watch(terminal, float(word[1:]))
            else:
                terminal.press(word)
                watch(terminal, key_seconds)
        yield terminal


def take(name, shot):
    with playing(shot) as terminal:
        terminal.watch(0.6)
        save(terminal.screen, name)


def take_film():
    screens = []

    def record(terminal, seconds):
        for _ in range(round(seconds / FRAME_SECONDS)):
            terminal.watch(FRAME_SECONDS)
            screens.append(copy.deepcopy(terminal.screen.buffer))

    for shot in FILM:
        with playing(shot, record, FRAME_SECONDS):
            pass
    frames = [draw(SimpleNamespace(columns=80, lines=24, buffer=each)) for each in screens]
    swatch = Image.fromarray(np.vstack(frames[::8])).quantize(64)  # with one palette, only changes are stored
    first, *rest = (frame.quantize(palette=swatch, dither=Image.Dither.NONE) for frame in frames)
    first.save(HERE / "play.gif", save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)


async def take_class():
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), "--code", CODE, "--lab", "two-hours") as host,
    ):
        async with AsyncExitStack() as seats:
            students = []
            for count, moves in enumerate(CLASS_GAMES, 1):
                student = await seats.enter_async_context(host.student(f"script{count}"))
                students.append(student)
                await student.wait_for("? Help")
                student.press(" ".join(moves))
                await student.wait_for("GOAL")
            student.press("c")
            await student.wait_for("1 ● script")
            await asyncio.sleep(3)
            student.press("down")
            await student.wait_for("then get")
            save(student.screen, "class")
            with Terminal(*GAME, "board", "--data", folder, size=(100, 24)) as projector:
                projector.wait_for("a mistake in")
                projector.watch(0.5)
                student.press("!")
                await student.wait_for("hand up")
                projector.wait_for("hand up")
                save(projector.screen, "instructor")
                projector.press("r")
                projector.wait_for("to finish in")
                projector.press("enter")
                projector.wait_for("slip")
                for count, each in enumerate(students):
                    each.press(" ".join("dsdsdsds"[count % 2 : count + 2]))
                await asyncio.sleep(0.1)
                projector.watch(4)
                save(projector.screen, "round")


if __name__ == "__main__":
    for name in sys.argv[1:] or [*SHOTS, "class", "film"]:
        if name == "class":
            asyncio.run(take_class())
        elif name == "film":
            take_film()
        else:
            take(name, SHOTS[name])
        print(name)
