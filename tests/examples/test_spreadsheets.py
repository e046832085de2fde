import pytest

from tests.helpers import cli_json, refusal

# Quinlan's weather table, from "Induction of Decision Trees" (1986).
DAYS = """sunny hot high weak no/sunny hot high strong no/overcast hot high weak yes/rain mild high weak yes
/rain cool normal weak yes/rain cool normal strong no/overcast cool normal strong yes/sunny mild high weak no
/sunny cool normal weak yes/rain mild normal weak yes/sunny mild normal strong yes/overcast mild high strong yes
/overcast hot normal weak yes/rain mild high strong no"""
WEATHER = "day,outlook,temperature,humidity,wind,play\n" + "".join(
    f"{day},{','.join(row.split())}\n" for day, row in enumerate(DAYS.split("/"), 1)
)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "mine.csv").write_text(text, "utf-8", newline="")
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        WEATHER,
        "\ufeffWeather;;;;;\r\n\r\n"
        + WEATHER.replace(",", "; ").replace("\n", "\r\n").replace("14; rain", "14; RAIN"),
    ],
)
def test_a_lectures_table_grows_its_tree(saved, text):
    report = cli_json("classify", saved(text), "--model", "tree", "--predict", "Sunny,cool,high,strong")
    assert report["predicted"] == "no" and "'day' is left out" in report["notes"][0]
    assert (
        "0.940 bits" in report["notes"][1]
        and "outlook 0.247, humidity 0.152, wind 0.048" in report["notes"][1]
    )
    assert [line for line in report["notes"] if line[0] in "├└"] == [
        "├ sunny: humidity?  gain 0.971 bits",
        "├ overcast: yes (4 examples)",
        "└ rain: wind?  gain 0.971 bits",
    ]


def test_numbers_with_decimal_commas_and_the_label_first(saved):
    path = saved(
        "sky;humidity;pressure\nrain;93;999,7\nrain;65;984,9\nrain;90;975,2\ndry;49;1015,5\ndry;79;1031,1\n"
    )
    assert (
        "pressure <= 1008?  gain 0.971 bits"
        in cli_json("classify", path, "--model", "tree", "--label", "SKY")["notes"]
    )
    assert "--label" in refusal("classify", path)


@pytest.mark.parametrize(
    ("day", "play"), [("sunny,cool,normal,strong", "yes"), ("sunny,cool,high,strong", "no")]
)
def test_naive_bayes_counts_categories(saved, day, play):
    assert cli_json("classify", saved(WEATHER), "--model", "bayes", "--predict", day)["predicted"] == play


def test_with_no_headings(saved):
    assert cli_json("cluster", saved("5\n7\n10\n12\n13"), "--centers", "3;15")["labels"] == [0, 0, 1, 1, 1]
    assert (
        cli_json("classify", saved("7,7,bad\n7,4,bad\n3,4,good\n1,4,good"), "-k", 3, "--predict", "3,7")[
            "predicted"
        ]
        == "good"
    )
    assert sorted(cli_json("cluster", saved("5\n7\n10\n12\n13"), "-k", 2)["centers"]) == [
        [6],
        [pytest.approx(35 / 3)],
    ]


@pytest.mark.parametrize("model", ["knn", "perceptron", "svm", "tree", "bayes", "vote"])
def test_every_model_takes_text_columns(saved, model):
    assert cli_json("classify", saved(WEATHER), "--model", model, "--folds", 2)["train_accuracy"] > 0.5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            WEATHER.replace("3,overcast,hot", "3,overcast,", 1),
            "row 4 (example 3): the value of 'temperature' is missing",
        ),
        (WEATHER.replace("weak,no", "?,no", 1), "row 2"),
        ("x,c\n1.5,a\n2.5,b\nabout 3,a\n4,b", "row 4: 'about 3' is not a plain number"),
    ],
    ids=range(3),
)
def test_a_missing_value_names_its_row(saved, text, words):
    assert words in refusal("classify", saved(text))
