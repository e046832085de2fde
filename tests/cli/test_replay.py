import pytest

from tests.helpers import ALGORITHM_NAMES, cli, cli_json, refusal

TWICE = "B,east,-1,C\nC,east,-1,D\nD,exit,10,\n" * 2
RATES = ("--alpha", 0.5, "--gamma", 1)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "episodes.csv").write_text(text, "utf-8", newline="")
        return path

    return save


def test_the_rooms_episodes(saved):
    path = saved("B,F,100,\nD,B,0,B\nB,F,100,\n")
    assert cli_json("replay", path, "--alpha", 1, "--gamma", 0.8)["q"] == {"B": {"F": 100}, "D": {"B": 80}}
    assert (
        "Q(D, B) ← 0 + 1×(0 + 0.8×100 - 0) = 80" in cli("replay", path, "--alpha", 1, "--gamma", 0.8).stdout
    )


@pytest.mark.parametrize(
    "text",
    [
        TWICE,
        "\ufeffExam 2;;;\r\n\r\nState;Action;Reward;Next state\r\n"
        + TWICE.replace(",", ";").replace("-1", "−1,0"),
        "s\ta\ts'\tr\n" + "B\teast\tC\t-1\nc\tEAST\tD\t-1\nD\texit\tx\t+10\n" * 2,
    ],
)
def test_any_way_of_saving_it_gives_the_same_updates(saved, text):
    updates = cli_json("replay", saved(text), *RATES)["updates"]
    assert [each["new"] for each in updates] == [-0.5, -0.5, 5, -1, 1.75, 7.5]


def test_an_action_that_comes_later_in_the_file_counts_from_the_start(saved):
    path = saved("B,a,-4,\nA,a,0,B\nB,b,-2,\n")
    assert cli_json("replay", path, *RATES)["q"]["A"]["a"] == 0
    assert (
        cli_json("replay", saved("B,a,-4,\nA,a,0,B\nB,a,0,\nB,b,-2,\n"), *RATES, "--algorithm", "sarsa")["q"][
            "A"
        ]["a"]
        == -1
    )


@pytest.mark.parametrize(
    ("flags", "value"),
    [("monte-carlo", 6), ("n-step-sarsa --n-steps 2", 1), ("sarsa-lambda --lambda 1", 6), ("sarsa", -1)],
)
def test_other_algorithms(saved, flags, value):
    assert cli_json("replay", saved(TWICE), *RATES, "--algorithm", *flags.split())["q"]["B"]["east"] == value


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES)
def test_every_algorithm_learns_the_exit(saved, algorithm):
    result = cli("replay", saved(TWICE), *RATES, "--epsilon", 0.1, "--algorithm", algorithm)
    assert result.exit_code == 0 and "(D, exit)" in result.stdout


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (TWICE, ("--alpha", 1), "--gamma is missing"),
        ("A,go,1,B\nB,go,C,1\n", RATES, "line 2: the reward 'C'"),
        ("A,go,1,B\nB,go,1,A\n", (*RATES, "--algorithm", "sarsa"), "line 2: sarsa needs the action"),
        ("1,go,2,0\n2,go,3,0\n3,go,4,9\n", RATES, "Head the columns"),
        ("A,go,1,A\n" * 10_001, RATES, "limit is 10,000"),
    ],
    ids=range(5),
)
def test_refusals(saved, text, flags, words):
    assert words in refusal("replay", saved(text), *flags)


def test_a_cells_name_is_not_taken_for_a_decimal(saved):
    assert cli_json("replay", saved("2,1;up;-0,5;1,1"), *RATES)["q"] == {"2,1": {"up": -0.25}}
