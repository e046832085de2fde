import pkgutil
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from tui_explorer.text import ascii_twin
from tui_explorer.ui import commands, screens
from tui_explorer.ui.screens.page import Page


def pages(kind=Page):
    return [each for child in kind.__subclasses__() for each in (child, *pages(child))]


for module in pkgutil.walk_packages(screens.__path__, f"{screens.__name__}."):
    import_module(module.name)
PAGES = [page for page in pages() if page.OFFERS]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.__name__)
def test_a_screen_explains_itself_and_has_all_of_its_commands(page):
    keys = [key for binding in page.BINDINGS for key in binding.key.split(",")]
    assert page.ABOUT
    assert len(keys) == len(set(keys))
    assert all(hasattr(page, f"do_{command.name}") for command in page.OFFERS)


def test_a_key_is_the_same_command_everywhere():
    meanings = defaultdict(set)
    for command in (*commands.EVERYWHERE, *[command for page in PAGES for command in page.OFFERS]):
        for key in filter(None, command.keys.split(",")):
            meanings[key].add(command.name)
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {}


def test_every_character_that_we_draw_has_an_ascii_twin():
    drawn = {
        char for path in Path(screens.__file__).parents[2].rglob("*.py") for char in path.read_text("utf-8")
    }
    assert {char for char in drawn if ascii_twin(char) == "?" != char} == set()
