import gymnasium
import numpy as np
import pytest

from tests.helpers import cli, cli_json, play, refusal, roughened
from tests.ui.pilot import running
from tui_explorer import load_level, solve, train

ROOMS = [[-1, -1, -1, -1, 0, -1], [-1, -1, -1, 0, -1, 100], [-1, -1, -1, 0, -1, -1]]
ROOMS += [[-1, 0, 0, -1, 0, -1], [0, -1, -1, 0, -1, 100], [-1, 0, -1, -1, 0, 100]]
TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi"))
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="theirs.txt"):
    with open(name, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        file.write(text)
    return name


def imported(source, kind, *flags):
    result = cli("import", source, "--from", kind, "--output", "level.toml", *flags)
    assert result.exit_code == 0, result.stderr
    return load_level("level.toml"), result.stderr


def sheet(rows, between=","):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def test_pacman_scores_as_in_the_course_and_says_what_differs():
    level, notes = imported(
        saved("\ufeff" + roughened("%%%%%%%\n%.P o.%\n%%%%%%%\n%G    %\n%%%%%%%\n", 9)), "pacman"
    )
    assert (play(level, "LRRRR").score, level.pickups, len(level.ghosts)) == (-5 + 20 + 500, 2, 1)
    assert "Capsules" in notes and "turn back" in notes
    assert "doubles the states" in refusal("import", saved("%P" + "." * 90 + "%"), "--from", "pacman")


@pytest.mark.parametrize(
    "text",
    [
        "0,0,3\n2,5,0\n",
        "003\r\n\r\n 250",
        "My world;;\n0;0;3\n2,0;5;0",
        "[[0 0 3]\n [2 5 0]]",
        "0.0 0.0 3.0\n2.0 5.0 0e0",
    ],
)
def test_digits(text):
    level, _ = imported(saved(text), "digits")
    assert (solve(level).par, play(level, "R").score) == (8, -100)


def test_a_bare_maze_needs_its_start_and_a_legend_changes_the_meanings():
    assert "--start" in refusal("import", saved("111\n009"), "--from", "digits", "--legend", "9=-4")
    assert "--legend 9=" in refusal("import", "theirs.txt", "--from", "digits")
    level, _ = imported("theirs.txt", "digits", "--legend", "0=wall,1=floor,9=goal", "--start", "0,0")
    assert level.rows == ["S..", "##G"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (sheet(ROOMS), "012345"),
        (f"R = np.matrix({ROOMS})", "012345"),
        (sheet(ROOMS, "  ").replace("-1", "−1"), "012345"),
        (sheet([["", *range(6)], *([at, *row] for at, row in enumerate(ROOMS))]), "012345"),
        (
            sheet(
                [["state", *"ABCDEF"], *([at, *row] for at, row in zip("ABCDEF", ROOMS, strict=True))], ";"
            ),
            "ABCDEF",
        ),
        (sheet([[*"ABCDEF"], *ROOMS]), "ABCDEF"),
    ],
)
def test_the_tutorials_matrix_gives_five_times_the_values_of_rooms(text, names):
    q = solve(imported(saved(text), "matrix")[0]).agent.by_name()["q"]
    assert [q[names[s]][names[t]] for s, t in ((1, 5), (0, 4), (2, 3), (3, 2), (5, 5))] == pytest.approx(
        [500, 400, 320, 256, 500]
    )


def test_a_matrix_can_be_given_a_goal_and_must_be_square():
    assert solve(imported(saved(sheet(ROOMS)), "matrix", "--goal", 5)[0]).agent.by_name()["q"]["3"][
        "2"
    ] == pytest.approx(51.2)
    assert "5 rows of 6" in refusal("import", saved(sheet(ROOMS[1:])), "--from", "matrix")
    assert "line 1" in refusal("import", saved(sheet(ROOMS).replace("-1", "n/a", 1)), "--from", "matrix")


@pytest.mark.parametrize("is_by_outcome", [False, True])
def test_mdptoolbox_s_forest(is_by_outcome):
    rewards = np.array([[0, 0], [0, 1], [4, 2]])
    np.savez(
        "forest.npz", P=FOREST.astype("f4"), R=rewards.T[..., None].repeat(3, 2) if is_by_outcome else rewards
    )
    values = solve(imported("forest.npz", "mdptoolbox")[0], 0.9).agent.values
    assert values == pytest.approx([26.244, 29.484, 33.484])


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"P": np.array([{}]), "R": 0}, "pickle is never read"),
        ({"P": FOREST}, "no array called R"),
        ({"P": FOREST / 2, "R": np.zeros(3)}, "P[0, 0]"),
        ({"P": FOREST, "R": np.zeros((2, 3))}, "3 × 2"),
        ({"P": FOREST, "R": np.full(3, np.nan)}, "out of range"),
        ({"P": np.full((1, 500, 500), 0.002), "R": np.zeros(500)}, "limit is 200,000"),
    ],
)
def test_bad_arrays(arrays, words):
    np.savez("bad.npz", **arrays)
    assert words in refusal("import", "bad.npz", "--from", "mdptoolbox")


@pytest.mark.parametrize("name", [TAXI, "FrozenLake8x8-v1", "CliffWalking-v1"])
def test_an_environment_keeps_its_numbers(name):
    level, table = imported(name, "gymnasium")[0], gymnasium.make(name).unwrapped.P
    q = np.zeros((len(table), len(table[0])))
    for _ in range(60):
        best = q.max(axis=1)
        q = np.array(
            [
                [
                    sum(p * (r + 0.6 * best[to] * (not ends)) for p, to, r, ends in move)
                    for move in moves.values()
                ]
                for moves in table.values()
            ]
        )
    playable = level.model.playable
    assert np.allclose(solve(level, 0.6).agent.q[playable], q[playable])


async def test_taxi_is_played_trained_and_scored(player):
    level, _ = imported(TAXI, "gymnasium")
    np.save("mine.npy", np.nan_to_num((trained := train(level)).agent.q, neginf=0))
    assert (
        cli_json("evaluate", "level.toml", "mine.npy")["expected_score"] == pytest.approx(7.93) == trained.par
    )
    async with running(player, level) as app:
        await app.press("enter")
        assert "The fare is at" in app.text and "chose south" in app.text


def test_options_reach_the_environment_and_one_with_no_table_is_refused():
    assert imported("FrozenLake-v1", "gymnasium", "--option", "is_slippery=False")[0].model.deterministic
    assert solve(imported("FrozenLake-v1", "gymnasium")[0]).par == pytest.approx(0.74419, abs=1e-5)
    assert "no transition table" in refusal("import", "CartPole-v1", "--from", "gymnasium")


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.lay", "%%%%\n%P.%\n%%%%", "pacman"),
        ("a.txt", "0010\n2003", "digits"),
        ("a.csv", sheet(ROOMS), "matrix"),
        ("a.txt", "###B#\n#   #\nA ###", "cs50"),
        ("a.map", "type octile\nheight 1\nwidth 2\nmap\n..", "movingai"),
        ("a.test", 'noise: "0"\ngrid: """\nS 1\n"""', "cs188"),
        ("a.npz", "", "mdptoolbox"),
    ],
)
def test_check_names_the_import_that_reads_another_tools_file(name, text, kind):
    assert f"import {name} --from {kind}" in refusal("check", saved(text, name))
