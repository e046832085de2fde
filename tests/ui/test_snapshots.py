"""The main screens, as text at 80x24. After a change that is meant, run with UPDATE_SNAPSHOTS=1."""

import os
from pathlib import Path

import pytest

from tests.ui.pilot import running

SCENES = {
    "grid": ("first-steps", "right right down"),
    "graph": ("rooms", "right"),
    "nim": ("nim", "down right"),
    "levels": ("first-steps", "o down"),
    "step": ("first-steps", "n right right"),
    "review": ("textbook", "right right up up right e right right"),
    "editor": ("textbook", "E minus right"),
    "help": ("cliff", "question_mark"),
}


@pytest.mark.parametrize("name", SCENES)
async def test_a_screen_is_as_it_was(player, name):
    level, keys = SCENES[name]
    async with running(player, level, seed=4) as app:
        await app.press(keys)
        shown = "".join(f"{line.rstrip()}\n" for line in app.text.splitlines())
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(shown, "utf-8")
    assert shown == path.read_text("utf-8")
