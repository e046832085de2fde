from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import grid, roughened
from tui_explorer import ExplorerError, load_level
from tui_explorer.forms import convert
from tui_explorer.storage.catalogue import COURSE, SHIPPED
from tui_explorer.world.graph import GraphLevel, GraphSpec
from tui_explorer.world.level_file import parse_level

CLEAN = 'slip = 0.1\nmap = """\nS.X\n..G\n"""\n[tiles.G]\nreward = 3\neffect = "exit"\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.lower(),
        CLEAN.upper(),
        CLEAN.replace("S.X", "S . X").replace("..G", ". . G"),
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (path := tmp_path / "Level.TOML").write_bytes(text.encode())
    assert load_level(path).fingerprint == parse_level(CLEAN).fingerprint


def test_a_bare_map_has_the_default_rules(tmp_path):
    (path := tmp_path / "bare.txt").write_bytes(b"\xef\xbb\xbf\r\n  s.x \r\n  ..g\r\n\r\n")
    assert load_level(path).fingerprint == grid("S.X/..G").fingerprint


def test_a_lower_case_letter_can_be_a_tile_of_its_own():
    assert grid("gSG", tables='[tiles.g]\nreward = 2\neffect = "end"').tile((0, 0)).reward == 2


@pytest.mark.parametrize(
    ("rows", "rules", "tables", "words"),
    [
        ("S..G/...", "", "", "map row 1: this row has 3 tiles, but row 0 has 4"),
        ("S.?G", "", "", "map row 0, column 2: unknown tile '?'"),
        ("..G", "", "", "there is no start"),
        ("S.X", "", "", "there is no goal"),
        ("S#G", "", "", "map row 0, column 2: the goal cannot be reached"),
        ("SXG", "", "", "the goal cannot be reached"),
        ("SDKG", "", "", "the goal cannot be reached"),
        ("", "", "", "the map is empty"),
        ("SG", "slipp = 0.1", "", "unknown key 'slipp'. Did you mean 'slip'?"),
        ("SG", "slip = 1.5", "", "slip: 1.5 is out of range. Give a number from 0 to 1."),
        ("SG", "slip = true", "", "slip: True is out of range"),
        ("SG", "slip = 0\nSLIP = 1", "", "given twice"),
        ("SG", "step_reward = nan", "", "step_reward: nan is out of range"),
        ("SG", "max_moves = 2.5", "", "Give a whole number"),
        ("SG", "wind = [1]", "", "wind: there are 1 numbers for 2 columns"),
        ("SG", "slip = ", "", "not valid TOML"),
        ("SG", "", "[tiles.G]\nreward = inf", "tiles, G, reward: inf is out of range"),
        ("SG", "", '[tiles.G]\neffect = "ends"', "Did you mean 'end'?"),
        ("SG", "", "[tiles.AB]", "one visible character"),
        ("SG", "", "[training]\nalpha = 0", "training, alpha: 0 is out of range"),
        ("S" + "$" * 20 + "G", "", "", "limit is 1,000,000"),
        ("S" + "$" * 20_000 + "G", "", "", "too many states"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_place_and_the_cure(rows, rules, tables, words):
    with pytest.raises(ExplorerError) as refusal:
        grid(rows, rules, tables)
    assert words in str(refusal.value)
    assert refusal.value.cure


def test_other_encodings_are_refused_by_name(tmp_path):
    (path := tmp_path / "wide.txt").write_text("S.G", encoding="utf-16")
    with pytest.raises(ExplorerError, match=r"wide\.txt: this is not UTF-8"):
        load_level(path)


def test_names_cannot_drive_the_terminal():
    assert grid("SG", r'name = "a\u001b[2Jb\nc"').name == "a?[2Jb c"


@given(st.sampled_from(COURSE), st.integers(0, 400), st.integers(0, 6), st.text(max_size=4))
def test_any_edit_gives_a_level_or_a_message(level_id, start, cut, typed):
    source = (SHIPPED / f"{level_id}.toml").read_text()
    assert parse_level(roughened(source, start)).fingerprint == load_level(level_id).fingerprint
    with suppress(ExplorerError):
        assert parse_level(source[:start] + typed + source[start + cut :]).model.states > 0


def test_the_course_lists_every_shipped_level_and_each_says_what_to_notice():
    assert {path.stem for path in SHIPPED.glob("*.toml")} == set(COURSE)
    assert all(20 < len(load_level(level_id).description) <= 78 for level_id in COURSE)


EDGE = st.sampled_from(["a", "b", "end"])
MOVE = (
    EDGE
    | st.builds(dict, to=EDGE)
    | st.lists(st.builds(dict, to=EDGE, reward=st.integers(0, 9)), min_size=1, max_size=6)
)
STATES = st.fixed_dictionaries(
    {name: st.dictionaries(st.sampled_from("zxy"), MOVE, min_size=1) for name in "ba"}
)


@given(st.sampled_from(COURSE).map(load_level) | STATES)
def test_the_stored_source_gives_the_very_same_table(level):
    if isinstance(level, dict):
        level = GraphLevel("graph", convert({"fail": "end", "states": level}, GraphSpec))
    again = parse_level(level.source)
    assert (again.fingerprint, again.model.actions) == (level.fingerprint, level.model.actions)
    assert all(map(np.array_equal, again.model.outcomes, level.model.outcomes))
