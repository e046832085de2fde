import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from textual import actions
from textual.binding import Binding

from tests.helpers import grid
from tests.ui.pilot import running
from tui_explorer.text import ascii_twin
from tui_explorer.ui import screens
from tui_explorer.ui.screens.page import Page


def pages(kind=Page):
    return [each for child in kind.__subclasses__() for each in (child, *pages(child))]


for module in pkgutil.walk_packages(screens.__path__, f"{screens.__name__}."):
    import_module(module.name)
PAGES = [page for page in pages() if page.OFFERS]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.__name__)
def test_a_screen_explains_itself_and_gives_each_key_one_command(page):
    keys = [key for binding in Binding.make_bindings(page.BINDINGS) for key in binding.key.split(",")]
    assert page.ABOUT
    assert len(keys) == len(set(keys))


WAYS_IN = ("n", "i", "E", "o", "e", "v enter", "X enter", "M", *[f"M {'down ' * n}enter" for n in range(4)])
FROM_HOME = ("H", "H down down down down enter", "H up enter")


async def test_every_command_reaches_an_action(player):
    seen = set()
    async with running(player, grid("S.G")) as app:
        await app.press("right right")
        for keys in ("", *WAYS_IN, *FROM_HOME):
            await app.press(keys)
            seen.add(type(page := app.app.screen))
            for command in page.OFFERS:
                part, name, _ = actions.parse(command.action)
                assert hasattr(vars(page)[part] if part else page, f"action_{name}"), command
            await app.press("q " * (len(app.app.pages()) - 1))
    unseen = {page.__name__ for page in set(PAGES) - seen if ".missions." not in page.__module__}
    assert unseen == {
        "LabScreen",
        "InstructorScreen",
        "RoundBoard",
        "RoundScreen",
    }  # the server's tests play these


def test_other_screens_load_on_first_use():
    code = "import sys, tui_explorer.ui.screens.play; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    loaded = {page.__name__ for page in PAGES if page.__module__ in imported}
    assert loaded == {"PlayScreen"}


def test_every_character_that_we_draw_has_an_ascii_twin():
    drawn = {
        char for path in Path(screens.__file__).parents[2].rglob("*.py") for char in path.read_text("utf-8")
    }
    assert {char for char in drawn if ascii_twin(char) == "?" != char} == set()
