"""The manual's examples run, its links lead somewhere, and its commands exist."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from docs.algorithm_table import algorithm_table
from tests.helpers import cli
from tests.homework.learners import RIGHT
from tui_explorer.cli import main
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.missions.catalogue import read_mission
from tui_explorer.world.level_file import parse_level

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


@pytest.mark.parametrize("block", blocks("console solved"))
def test_commands_for_a_finished_learner(block, tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT)
    test_commands(block, tmp_path)


@pytest.mark.parametrize("block", blocks("console"))
def test_commands(block, tmp_path):
    script = f'tui-explorer() {{ {shlex.quote(sys.executable)} -m tui_explorer "$@"; }}\n' + block.replace(
        "$ ", ""
    )
    result = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, re.sub("Note: .*\n", "", result.stderr)) == (0, "")


@pytest.mark.parametrize("block", blocks("python"))
def test_python(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(block, {})
    (saved,) = tmp_path.glob("*.np?")
    assert cli("evaluate", re.search(r'level[(=]"(.+?)"', block)[1], saved).exit_code == 0


@pytest.mark.parametrize("block", blocks("toml"))
def test_files(block, tmp_path):
    (path := tmp_path / "example.toml").write_text(block)
    if "brief =" in block:
        assert read_mission(path, "example").attempt(0)
        return
    assert read_lab(str(path)).tasks if "[[level]]" in block else parse_level(block).model.states


@pytest.mark.parametrize("block", blocks("sh"))
def test_commands_that_do_not_end_are_at_least_well_formed(block):
    for line in re.findall(r"^tui-explorer (.*)", block, re.MULTILINE):
        name, *arguments = shlex.split(line, comments=True)
        name, arguments = (name, arguments) if name in main.commands else ("play", [name, *arguments])
        assert main.commands[name].make_context(name, arguments).params


def test_the_table_of_algorithms_is_the_registrys():
    assert algorithm_table() in (ROOT / "docs" / "learning.md").read_text(), "run `make docs`"


@each_page
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text().lower()
