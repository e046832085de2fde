import csv
import subprocess
import sys

import pytest

from tests.helpers import cli, cli_json, play, refusal
from tui_explorer import load_level
from tui_explorer.storage.scorebook import Scorebook


def test_one_broken_level_hides_no_other(home):
    home.levels.mkdir(parents=True)
    for name, text in {"broken.txt": "S?", "Mine.txt": "S.G", "cliff.txt": "SG"}.items():
        (home.levels / name).write_text(text)
    assert cli_json("levels")[-2:] == [
        {"id": "mine", "name": "mine", "states": 3},
        {"id": "cliff.txt", "name": "cliff", "states": 2},
    ]
    assert "broken.txt, map row 0, column 1" in cli("levels").stderr
    assert cli_json("check", "MINE")["par"] == 9


def test_solve():
    solved = cli_json("solve", "cliff", "--gamma", 1)
    assert (solved["par"], solved["values"]["3,0"], solved["policy"]["3,0"]) == (-13, -13, "up")
    assert solved["q"]["2,3"] == {"up": -11, "right": -9, "down": -113, "left": -11}
    assert "↑ C C C C C C C C C C G" in cli("solve", "cliff").stdout


def test_the_printed_command_repeats_a_run():
    first = cli_json("train", "textbook", "--episodes", 50, "--epsilon", 0.2, "--seed", 3)
    assert first["episodes"] == 50
    assert cli_json(*first["command"].split()[1:])["q"] == first["q"]


def test_a_saved_agent_scores_the_same(tmp_path):
    trained = cli_json("train", "frozen-lake", "--steps", 9999, "--save", tmp_path / "a")
    assert cli_json("evaluate", "frozen-lake", tmp_path / "a")["expected_score"] == trained["expected_score"]
    assert "under other rules" in refusal("evaluate", "cliff", tmp_path / "a")


def test_review():
    result = cli_json("review", "cliff", "--moves", "r, Up RRRRRRRRRRRD")
    assert [result[key] for key in ("score", "par", "mistakes", "luck")] == [-113, -13, 100, 0]
    assert result["moves"][0]["best"] == "up"


def test_scores_in_each_form(home):
    level = load_level("first-steps")
    level.id = "=cmd()"
    Scorebook(home.scorebook).add(play(level, "RRDRRURR"), "play")
    assert cli_json("scores")[0]["medal"] == "gold"
    assert next(csv.DictReader(cli("scores", "--csv").stdout.splitlines()))["level"] == "'=cmd()"
    assert "gold" in cli("scores").stdout
    assert cli_json("review", "--game", 1)["score"] == 3


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("check clif", "Did you mean 'cliff'?"),
        ("trian cliff", "Did you mean 'train'?"),
        ("clif", "Did you mean 'cliff'?"),
        ("check nowhere/x.toml", "nowhere/x.toml: cannot read"),
        ("train cliff --alpha 2", "alpha: 2 is out of range"),
        ("train cliff --steps 5 --episodes 5", "only one"),
        ("train cliff --algorithm sarza", "Did you mean 'sarsa'?"),
        ("train cliff --save nowhere/a", "cannot write there"),
        ("solve cliff --gamma nan", "gamma: nan is out of range"),
        ("review cliff --moves URX", "move 3: unknown move 'X'"),
        ("review --game 4", "no game 4"),
    ],
)
def test_bad_input_exits_2(args, words):
    assert words in refusal(*args.split())


def test_the_first_frame_waits_for_no_heavy_import():
    code = "import sys, tui_explorer.cli, tui_explorer.ui.launch, tui_explorer.ui.screens.play; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numba", "sklearn", "asyncssh", "dask"}.isdisjoint(imported)


@pytest.mark.parametrize("flag", ["--save", "--csv", "--curve"])
def test_a_mistyped_name_destroys_no_level(tmp_path, flag):
    (level := tmp_path / "mine.txt").write_text("S.G")
    assert "another kind" in refusal("train", level, flag, level)
    assert level.read_text() == "S.G"
    for _ in range(2):
        assert cli("train", level, flag, tmp_path / "out.csv").exit_code == 0
