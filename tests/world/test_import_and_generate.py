from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import cli, grid, refusal
from tui_explorer import ExplorerError, solve
from tui_explorer.imports import import_level
from tui_explorer.world.generators import GENERATORS, generate
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level_file import parse_level

FILES = {
    "cs188": 'class: "Test"\n\n# A comment\ngrid: """\n _ _ _  1\n _ # _ -1\n S _ _  _\n"""\n'
    'discount: "0.9"\nnoise: "0.2"\n',
    "cs50": "  ##B\nA\n█ x\n",
    "movingai": "type octile\nheight 2\nwidth 4\nmap\n.GT.\nS...\n",
}
FLAGS = {"movingai": ("--start", "0,0", "--goal", "0, 3")}


def imported(folder, kind, text=None):
    (path := folder / "in.map").write_bytes((text or FILES[kind]).encode())
    result = cli("import", path, "--from", kind, *FLAGS.get(kind, ()))
    assert result.exit_code == 0, result.stderr
    return parse_level(result.stdout)


def test_a_cs188_grid_gives_that_courses_values(tmp_path):
    values = solve(imported(tmp_path, "cs188")).agent.by_name()["values"]
    assert [round(value, 4) for value in values.values()] == [
        *(0.6450, 0.7444, 0.8478, 1, 0.5663, 0.5719, -1, 0.4907, 0.4308, 0.4755, 0.2773)
    ]


def test_cs188_exits_may_all_cost_and_may_be_many(tmp_path):
    level = imported(
        tmp_path, "cs188", 'grid: """\nS ' + "_ " * 39 + "\n" + " ".join(map(str, range(-40, 0))) + '\n"""'
    )
    assert [level.tile((1, column)).reward for column in range(40)] == list(range(-40, 0))


def test_cs50_counts_leading_spaces_and_pads_with_floor(tmp_path):
    assert imported(tmp_path, "cs50").rows == ["..##G", "S....", "#.#.."]


def test_in_movingai_g_and_s_are_only_ground(tmp_path):
    assert imported(tmp_path, "movingai").fingerprint == grid("S.#G/....").fingerprint


@pytest.mark.parametrize("kind", FILES)
def test_files_from_windows(tmp_path, kind):
    windows = "\ufeff" + FILES[kind].replace("\n", "\r\n") + "\r\n"
    assert imported(tmp_path, kind, windows).source == imported(tmp_path, kind).source


@pytest.mark.parametrize(
    ("kind", "other"), [(kind, other) for kind in FILES for other in FILES if kind != other]
)
def test_a_file_of_another_format(tmp_path, kind, other):
    (path := tmp_path / "in").write_text(FILES[other])
    assert "Check that --from" in refusal("import", path, "--from", kind)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "such as --start 0,0"),
        ("--start 0,2", "--start: 0,2 is not open"),
        ("--start 0,0 --goal 9,9", "off the map"),
    ],
)
def test_bad_places(tmp_path, flags, words):
    (path := tmp_path / "in").write_text(FILES["movingai"])
    assert words in refusal("import", path, "--from", "movingai", *flags.split())


@given(st.sampled_from(list(FILES)), st.integers(0, 90), st.integers(0, 5), st.text(max_size=4))
def test_any_edit_gives_a_level_or_a_message(tmp_path, kind, start, cut, typed):
    (path := tmp_path / "in").write_text(FILES[kind] + "\n" * cut)
    assert import_level(path, kind, *FLAGS.get(kind, ())[1::2])[0].model.has_goal
    path.write_text(FILES[kind][:start] + typed + FILES[kind][start + cut :])
    with suppress(ExplorerError):
        assert import_level(path, kind, *FLAGS.get(kind, ())[1::2])[0].model.has_goal


@given(st.sampled_from(list(GENERATORS)), st.integers(4, 30), st.integers(0, 10**6))
def test_generated_levels_are_seeded_and_solvable(kind, size, seed):
    level = GridLevel("made", generate(kind, size, seed))
    assert generate(kind, size, seed).map == level.spec.map
    assert (level.height, level.width, level.model.has_goal) == (size, size, True)


def test_the_generate_command():
    assert parse_level(cli("generate", "maze", "--size", 9, "--seed", 2).stdout).name == "Maze 9, seed 2"
    assert "size: 5000 is out of range" in refusal("generate", "lake", "--size", 5000)
