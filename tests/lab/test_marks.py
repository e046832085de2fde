"""Class lists in, and marks out."""

import csv
import json
import zipfile

import msgspec
import pytest

from tests.helpers import cli, cli_json, refusal
from tests.lab.students import SKILL, at_home, on_server, play, serve, train, write
from tui_explorer.lab import submissions
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.hand_in import HandIn, read_hand_in
from tui_explorer.server.accounts import Accounts, is_password

PLAIN = "name,login,section\nZoë Müller,Zoe@uni.edu,A\n王小明,wang,B\n=SUM(1),sum,B\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (77),Essay (78),Final Score
    Points Possible,,,,,4.00,10.00,(read only)
"Müller, Zoë",11,s11,zoe@uni.edu,A,,9.50,95
"Wang, Xiaoming",12,s12,wang,B,,8.00,80
"Student, Test",99,,a1b2,A,,,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments
Participant 11,Zoë Müller,zoe@uni.edu,Submitted,,100.00,
Participant 12,Xiaoming Wang,wang@uni.edu,No submission,,100.00,
"""
LAB = f'name = "Week 1"\n{SKILL}[[level.task]]\nkind = "train"\nwithin = 0\n'


@pytest.fixture
def data(tmp_path):
    return tmp_path / "server"


@pytest.fixture
def lab(tmp_path):
    return write(tmp_path, "lab.toml", LAB)


def enrol(data, text):
    return cli_json("roster", write(data.parent, "list.csv", text), "--data", data)


def table(text, delimiter=","):
    return list(csv.reader(text.splitlines(), delimiter=delimiter))


def hand_in(folder, lab, name, **how):
    (folder / "in").mkdir(exist_ok=True)
    return play(at_home(folder, lab, name, folder / "in" / f"{name}.json"), **how).enrolment.hand_in


def forged(path, **changes):
    body = msgspec.structs.replace(read_hand_in(path), **changes)
    return msgspec.json.encode(HandIn(2, body, body.checksum))


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeffRL, autumn;;\r\n;;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n;;\r\n"),
        "Class list\n\n" + PLAIN.replace(",", "\t").replace("name", " Full Name ").replace("login", "E-mail"),
    ],
)
def test_a_list_enrols_the_same_people_however_it_was_saved(data, text):
    rows = enrol(data, text)
    assert [(row["login"], row["name"], row["section"]) for row in rows] == [
        ("zoe@uni.edu", "Zoë Müller", "A"),
        ("wang", "王小明", "B"),
        ("sum", "=SUM(1)", "B"),
    ]
    assert is_password(Accounts(Classroom.at(data)).record("wang"), rows[1]["password"])
    assert [(row["password"], row["alias"]) for row in enrol(data, text)] == [
        (None, row["alias"]) for row in rows
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PLAIN + "Another,WANG,A\n", "line 5: Another (wang) is on line 3 too"),
        ('name\nAnn Lee\n"Lee, Ann"\n', "(ann.lee) is on line 2 too"),
        ("name,login\nLee, Ann,ann\n", "more cells"),
        (PLAIN + "Eve,../eve,A\n", "line 5, login '../eve'"),
        ("Ann,ann\nBob,bob\n", "no row has the headings"),
        ("name,login\n", "lists nobody"),
        (PLAIN + "3 students\n", "line 5: '3 students' has no login"),
    ],
)
def test_a_bad_list_is_reported_and_none_of_it_is_applied(data, text, words):
    assert words in refusal("roster", write(data.parent, "list.csv", text), "--data", data)
    assert not data.exists()


def test_a_list_that_cannot_be_stored_leaves_no_account(data):
    (data / "accounts").mkdir(parents=True)
    (data / "roster.json").symlink_to(data / "nowhere" / "roster.json")
    assert "cannot write" in refusal("roster", write(data.parent, "list.csv", PLAIN), "--data", data)
    assert Classroom.at(data).names() == []


def test_two_sites_lists_of_one_class_make_one_account_each(data):
    for text in (CANVAS, MOODLE, MOODLE, CANVAS):
        enrol(data, text)
        assert Classroom.at(data).names() == ["wang", "zoe@uni.edu"]
    assert "enrolled already" in refusal(
        "roster", write(data, "x.csv", "name,login\nZoë Müller,zm"), "--data", data
    )


def test_correcting_a_name_loses_no_work_even_on_a_map_of_ones_own(tmp_path, data):
    enrol(data, CANVAS.replace("zoe@", "zeo@"))
    serve(data, write(tmp_path, "lab.toml", SKILL.replace('"first-steps"', '"own"\ngenerate = "maze"')))
    play(on_server(data, "zeo@uni.edu"))
    assert enrol(data, CANVAS)[0]["password"] is None
    cli("student", "rename", "zoe@uni.edu", "--login", "zm", "--name", "Zoë Miller", "--data", data)
    rows = [
        (row["name"], row["full_name"], row["status"], row["points"])
        for row in cli_json("results", "--data", data)
    ]
    assert rows == [("wang", "Wang, Xiaoming", "absent", 0), ("zm", "Zoë Miller", "ok", 1)]


@pytest.mark.parametrize(("delimiter", "point"), [(",", "."), (";", ",")])
def test_canvas_gets_its_own_identity_columns_and_scale_back(data, lab, delimiter, point):
    rows = table(CANVAS.replace("4.00", "5.00"))
    enrol(
        data,
        "\n".join(
            delimiter.join(f'"{cell.replace(".0", point + "0").replace(".5", point + "5")}"' for cell in row)
            for row in rows
        ),
    )
    serve(data, lab)
    play(on_server(data, "zoe@uni.edu"))
    heading, possible, *students = table(
        cli("results", "--format", "canvas", "--data", data).stdout, delimiter
    )
    assert (heading, possible[0], possible[-1]) == (rows[0][:6], "Points Possible", f"5{point}00")
    assert students == [[*rows[2][:5], f"2{point}5"], [*rows[3][:5], "0"]]


def test_moodle_changes_only_the_grade_and_the_feedback(tmp_path, lab):
    work = hand_in(tmp_path, lab, "Zoe").read_bytes()
    sent = zipped(
        tmp_path / "all.zip",
        {
            "Zoë Müller_11_assignsubmission_file/a.json": work,
            "Zoë Müller_11_assignsubmission_file/a.pdf": "%",
        },
    )
    result = cli("grade", lab, sent, "--roster", write(tmp_path, "list.csv", MOODLE), "--format", "moodle")
    heading, zoe, wang = table(MOODLE)
    assert table(result.stdout) == [
        heading,
        [*zoe[:4], "50", zoe[5], "Week 1: 1 of 2"],
        [*wang[:4], "0", wang[5], "Week 1: 0 of 2 (absent)"],
    ]
    assert table(cli("grade", lab, sent, "--format", "moodle").stdout)[1][:4] == [
        "Participant 11",
        "Zoë Müller",
        "",
        "1",
    ]


def test_every_submission_gets_a_row(tmp_path, lab):
    works = {name: hand_in(tmp_path, lab, name, seed=len(name)).read_bytes() for name in ("A", "Bo", "Cyd")}
    sent = zipped(
        tmp_path / "submissions.zip",
        {
            "a_1_101_a.handin.json.txt": works["A"],
            "bo_LATE_2_102_bo.handin-1.json": works["Bo"],
            "cyd_3_103_work.zip": zipped(
                tmp_path / "inner.zip", {"x/c.json": works["Cyd"], "__MACOSX/._c": ""}
            ).read_bytes(),
            "di_4_104_report.docx": b"\xff\xfe",
            "ed_5_105_broken.zip": b"PK",
        },
    )
    rows = cli_json("grade", lab, sent)
    assert [(row["status"].split()[0], row["points"], row["copy_of"]) for row in rows] == [
        *[(status, 1, None) for status in ("ok", "late", "ok")],
        *[("unreadable", 0, None)] * 2,
    ]
    assert [row[1::4] for row in table(cli("grade", lab, sent, "--format", "canvas").stdout)[2:4]] == [
        ["1", "1"],
        ["2", "1"],
    ]


def test_a_zip_past_the_limits_is_refused_unread(tmp_path, lab, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 10**6)
    monkeypatch.setattr(zipfile.ZipFile, "read", None)
    assert "Grade it in parts" in refusal(
        "grade", lab, zipped(tmp_path / "big.zip", {"a.json": b"0" * 2 * 10**6})
    )


def test_copies_are_flagged_and_the_same_best_route_is_not(tmp_path, lab):
    for name in ("Ann", "Bob"):  # with the same dice, too
        hand_in(tmp_path, lab, name)
    original = train(at_home(tmp_path, lab, "Cy", tmp_path / "in" / "Cy.json")).enrolment.hand_in
    original.with_name("Di.json").write_bytes(forged(original, name="Di"))
    for name in ("Ed", "Flo"):
        hand_in(tmp_path, lab, name, moves="URURUDUL", seed=9)
    copies = {row["name"]: row["copy_of"] for row in cli_json("grade", lab, original.parent)}
    assert copies == {"Ann": None, "Bob": None, "Cy": "Di", "Di": "Cy", "Ed": "Flo", "Flo": "Ed"}


def test_a_copy_is_flagged_under_its_senders_name_whatever_else_was_sent(tmp_path, lab):
    work = hand_in(tmp_path, lab, "Zoë Müller").read_bytes()
    other = play(at_home(tmp_path, write(tmp_path, "two.toml", SKILL), "Zoë Müller", tmp_path / "two.json"))
    files = {
        "m_11_1_a.json": work,
        "m_11_2_b.json": other.enrolment.hand_in.read_bytes(),
        "w_12_3_a.json": work,
    }
    rows = cli_json(
        "grade", lab, zipped(tmp_path / "s.zip", files), "--roster", write(tmp_path, "list.csv", CANVAS)
    )
    assert [(row["name"], row["copy_of"]) for row in rows[::2]] == [
        ("Zoë Müller", "Wang, Xiaoming"),
        ("Wang, Xiaoming", "Zoë Müller"),
    ]
    assert (rows[1]["copy_of"], rows[2]["status"]) == (None, "the name in it is Zoë Müller")


def test_names_are_matched_where_the_list_is_from_another_site(tmp_path, lab):
    sent = zipped(tmp_path / "s.zip", {"m_12_1_a.json": hand_in(tmp_path, lab, "Zoë Müller").read_bytes()})
    result = cli("grade", lab, sent, "--roster", write(tmp_path, "list.csv", MOODLE), "--format", "moodle")
    assert [row[4] for row in table(result.stdout)[1:]] == ["50", "0"]


def test_another_learners_work_is_not_called_altered(tmp_path, lab):
    path = hand_in(tmp_path, lab, "Ann")
    assert json.loads(path.read_text())["work"]["learner"] == 1
    path.write_bytes(forged(path, learner=2))
    assert cli_json("grade", lab, path)[0]["status"].startswith("a newer learner made it")


def test_gradescope(tmp_path, lab):
    path = hand_in(tmp_path, lab, "Ann")
    results = json.loads(cli("grade", lab, path.parent, "--format", "gradescope").stdout)
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(1, 1), (0, 1)]
    path.write_text("{")
    cli("grade", lab, path, "--format", "gradescope", "--output", out := tmp_path / "results.json")
    assert (json.loads(out.read_text())["score"], "damaged" in out.read_text()) == (0, True)


def test_names_stay_text_in_a_spreadsheet(tmp_path, data, lab):
    enrol(data, PLAIN)
    serve(data, lab)
    cli("results", "--data", data, "--csv", out := tmp_path / "marks.csv")
    assert "'=SUM(1)" in out.read_text("utf-8-sig")
