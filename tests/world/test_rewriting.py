import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ui.pilot import running
from tui_explorer import load_level
from tui_explorer.play.draft import Draft
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.rewriting import rewritten

TABLES = '''# For week 3
name = "Mine"
Slip = "1/3"  # as on the lake
step_reward = -2  # steep
map = """
S..
..G
"""  # small

# The prize
[Tiles.g]
reward = 3  # not 10
'''
LISTED = 'map = [\n  "S..",  # top\n  "..G",  # bottom\n]\ntiles = { G = { reward = 3 } }  # inline'
DOTTED = 'tiles.G.reward = 3  # dotted\nmap = "S.G"\ntraining.alpha = 0.5  # slow\nwind = [0, 0, 0]  # calm\n'
APART = 'map = "S~G"\n[tiles.G]  # one\nreward = 3\n[training]  # two\nalpha = 1\n[tiles."~"]  # three\n'
CHANGES = [
    {"name": 'A "new" name'},
    {"step_reward": -1},
    {"slip": 0.25},
    {"max_moves": 30},
    {"map": "S.~\n...\n..G"},
    {"map": "S$G"},
    {"wind": [0, 1, 0]},
    {"training": {"alpha": 0.5, "gamma": 0.9}},
    {"tiles": {"G": {"reward": 4}, "~": {"reward": -2}, "$": {"reward": 1}}},
]


@pytest.mark.parametrize("text", [TABLES, LISTED, DOTTED, APART], ids=["tables", "listed", "dotted", "apart"])
@given(changes=st.lists(st.sampled_from(CHANGES), max_size=5))
def test_the_file_gives_the_edited_level_and_keeps_its_comments(tmp_path, text, changes):
    (path := tmp_path / "mine.toml").write_text(text)
    draft = Draft(parse_level(text), 1000)
    for change in changes:
        draft.change(**change)
    after = rewritten(path, draft.level.spec)
    assert parse_level(after).spec == draft.level.spec
    lost = {comment for comment in re.findall("# .*", text) if comment not in after}
    assert lost <= ({"# bottom"} if draft.level.height == 1 else set())


async def test_the_editor_changes_only_what_was_edited(player, home):
    home.levels.mkdir(parents=True)
    (path := home.levels / "mine.toml").write_bytes(b"\xef\xbb\xbf" + TABLES.replace("\n", "\r\n").encode())
    async with running(player, "mine") as app:
        await app.press("E right 7 plus ctrl+s enter")
    assert path.read_text() == TABLES.replace("S..", "S~.").replace("-2", "-1.0")


def test_a_copy_under_a_new_name_has_the_comments_too(player, home):
    home.levels.mkdir(parents=True)
    (home.levels / "week3.toml").write_text(TABLES)
    player.levels.save(load_level("week3").spec, replacing="week3")
    assert (home.levels / "mine.toml").read_text() == TABLES


def test_a_file_that_was_damaged_meanwhile_does_not_cost_the_edits(tmp_path):
    (path := tmp_path / "mine.toml").write_text("map = ")
    spec = parse_level(TABLES).spec
    assert parse_level(rewritten(path, spec)).spec == spec
