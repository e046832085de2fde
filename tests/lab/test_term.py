"""Several labs, edits and deadlines, on a server's folder."""

import json
import os
from pathlib import Path

import pytest

from tests.helpers import cli, cli_json, refusal
from tests.lab.students import SKILL, at_home, on_server, play, right_answer, serve, session_of, train, write
from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.lab.personal import for_student
from tui_explorer.lab.room import Roll


@pytest.fixture
def data(tmp_path):
    return tmp_path / "server"


def marks(data, *flags):
    return {row["name"]: row for row in cli_json("results", "--data", data, *flags)}


def ticks(data, *flags):
    return [value for key, value in marks(data, *flags)["ann"].items() if key.startswith("task ")]


def save(registrar, path, text):
    Path(path).write_text(text)
    os.utime(path, ns=(0, len(text)))  # two saves can fall in one tick of the file system's clock
    registrar.follow_edits()
    registrar.publish({})


def test_a_new_week_starts_afresh_and_the_last_keeps_its_marks(tmp_path, data):
    serve(data, write(tmp_path, "one.toml", SKILL + "points = 2.5"))
    play(on_server(data, "ann"))
    serve(data, write(tmp_path, "two.toml", SKILL))
    assert on_server(data, "ann").coursework.tasks_done == [False]
    assert [marks(data, *flags)["ann"]["points"] for flags in ((), ("--lab", "ONE.toml"))] == [0, 2.5]
    assert "Not counted here: one" in cli("results", "--data", data).stdout
    play(on_server(data, "ann"))
    assert {"points": 3.5, "points one": 2.5, "points two": 1}.items() <= marks(data, "--lab", "all")[
        "ann"
    ].items()
    assert "Did you mean 'one'" in refusal("results", "--data", data, "--lab", "onee")


def test_each_lab_has_its_own_hand_in_and_ticks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    one, two = (write(tmp_path, f"{name}.toml", SKILL) for name in ("one", "two"))
    first = play(at_home(tmp_path, one, "Ann")).enrolment.hand_in
    kept, second = first.read_text(), at_home(tmp_path, two, "Ann")
    assert (first.name, second.enrolment.hand_in.name) == ("ann.handin.json", "ann.two.handin.json")
    assert (second.coursework.tasks_done, first.read_text()) == ([False], kept)
    assert at_home(tmp_path, one, "Ann").coursework.tasks_done == [True]
    assert "another lab" in cli_json("grade", two, first)[0]["status"]
    assert "would be lost" in refusal("lab", two, "--name", "Ann", "--hand-in", first)


def test_editing_a_level_keeps_ticks_and_a_restart_reads_the_file_again(tmp_path, data):
    level, news = write(tmp_path, "mine.txt", "S.G"), []
    serve(data, write(tmp_path, "lab.toml", SKILL.replace("first-steps", "mine.txt")))
    play(on_server(data, "ann"))
    Path(level).write_text("S...G")
    serve(data, tell=news.append)
    assert on_server(data, "bob").enrolment.lab.levels[0].par == 7
    assert [(row["name"], row["points"]) for row in marks(data).values()] == [("ann", 1), ("bob", 0)]
    assert news == ["lab has changed. Ticks that were earned are kept."]


def test_ticks_follow_their_tasks_through_edits(tmp_path, data):
    easy, hard = (f'[[level.task]]\nkind = "skill"\nat_least = {bound}\n' for bound in (0, 3))
    level = '[[level]]\nid = "first-steps"\n'
    registrar = serve(data, path := write(tmp_path, "lab.toml", level + easy))
    play(on_server(data, "ann"), moves="U")
    save(registrar, path, level + hard + easy)
    assert ticks(data) == [0, 1]
    save(registrar, path, 'name = "Renamed"\n' + level + hard + easy.replace("0", "2.5"))
    play(on_server(data, "bob"), moves="U")
    assert (ticks(data), marks(data)["bob"]["points"]) == (
        [0, 1],
        0,
    )  # only earlier work meets the earlier bound
    serve(data)
    assert ticks(data) == [0, 1]


def test_a_broken_edit_leaves_the_last_good_lab_and_says_so(tmp_path, data):
    news, folder = [], tmp_path / "labs"
    path = write(folder, "one.toml", SKILL)
    write(folder, "a-level.toml", 'map = "SG"')
    registrar = serve(data, folder, news.append)
    save(registrar, path, SKILL.replace("within", "witin"))
    save(registrar, write(folder, "two.toml", ""), 'name = "one"\n' + SKILL)
    problems = Classroom.at(data).load(Roll).problems
    assert (registrar.term.served, problems) == (["one"], news)
    assert "Did you mean 'within'?" in problems[0] and "another lab is called 'one'" in problems[1]
    assert serve(data).term.served == ["one"]
    assert "within" in refusal("check", folder)


def test_opening_times_deadlines_and_extensions(tmp_path, data):
    folder = tmp_path / "labs"
    write(folder, "past.toml", "opens = 2001-01-01\ndue = 2001-01-08 17:00:00\n" + SKILL)
    future = write(folder, "future.toml", 'opens = "2999-01-01 09:00"\n' + SKILL)
    serve(data, folder)
    assert play(on_server(data, "ann", "future")).enrolment.lab.id == "past"
    assert {"status": "late", "points": 1, "late_points": 1}.items() <= marks(data)["ann"].items()
    cli("student", "extend", "Ann", "--lab", "past", "--until", "2998-01-01", "--data", data)
    assert {"status": "ok", "points": 1, "late": False}.items() <= marks(data)["ann"].items()
    assert "opens on" in refusal("lab", future, "--name", "Ann")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('due = "Friday"\n' + SKILL, "due: 'FRIDAY' is not a time"),
        ("opens = 2027-02-01\ndue = 2027-01-01\n" + SKILL, "before the lab opens"),
        ('[[task]]\nkind = "skill"\nwithin = 0', "needs a level"),
        ('[[task]]\nkind = "mission"\nmission = "itchy-foot"', "Did you mean 'itchy-feet'"),
        ('[[task]]\nkind = "number"\nanswer = 3', "has no text"),
        ('[[task]]\nkind = "number"\ntext = "?"\nanswer = "three"', "not a number"),
        (
            '[[task]]\nkind = "choice"\ntext = "?"\nanswer = "c"\nchoices = ["yes", "no"]',
            "not among the choices",
        ),
        (
            '[[level]]\nid = "m"\ngenerate = "maze"\n[[level.task]]\nkind = "skill"\nat_least = -99',
            "`within`",
        ),
    ],
)
def test_check_names_what_is_wrong_with_a_lab(tmp_path, text, words):
    assert words in refusal("check", write(tmp_path, "lab.toml", text))


def test_check_lists_the_shipped_course():
    assert [lab["points"] for lab in cli_json("check", "three-weeks")] == [10, 10, 10]
    assert "Reach the goal" in cli("check", "two-hours").stdout


@pytest.mark.parametrize(
    ("demand", "options", "is_done"),
    [
        ("using = { epsilon = 0 }", {"epsilon": 0}, True),
        ("using = { epsilon = 0 }", {"epsilon": 0, "epsilon_end": 1}, False),
        ("using = { epsilon = 0.3 }", {"epsilon": 0.3, "epsilon_end": 0}, False),
        ("up_to = { alpha = 0.1 }", {"alpha": 0.1, "alpha_end": 1}, False),
        ("up_to = { alpha = 0.1 }", {"alpha": 0.1, "alpha_end": 0.05}, True),
    ],
)
def test_a_rate_that_is_asked_for_holds_all_through_the_run(tmp_path, data, demand, options, is_done):
    serve(
        data,
        write(
            tmp_path, "lab.toml", SKILL.replace('"skill"\nwithin = 0', f'"train"\nat_least = -999\n{demand}')
        ),
    )
    assert train(on_server(data, "ann"), **options).coursework.tasks_done == [is_done]


def test_a_quiz_question_cannot_be_skipped_and_every_kind_must_be_got_right(tmp_path, data):
    serve(data, write(tmp_path, "lab.toml", SKILL.replace('"skill"\nwithin = 0', '"quiz"\nquestions = 3')))

    def asked(login, seed=1):
        session = session_of(player := on_server(data, login))
        question = session.quiz.question(session.blank, seed)
        player.writes.flush()
        return session, question

    assert asked("ann")[1] == asked("ann", seed=2)[1] != asked("bob")[1]
    kinds = []
    for is_right in (False, False, True, True, True):
        session, question = asked("ann")
        assert session.player.coursework.tasks_done == [False]
        kinds.append(question.kind)
        session.quiz.answer(question, right_answer(question) if is_right else "99")
        session.player.writes.flush()
    assert (kinds, ticks(data)) == (["update"] * 3 + ["greedy", "chance"], [1])


def test_questions_allow_only_their_tries(tmp_path, data):
    serve(
        data, write(tmp_path, "lab.toml", '[[task]]\nkind = "number"\ntext = "?"\nanswer = "1/3"\ntries = 2')
    )
    for login, replies in {"ann": ("1", "0,333"), "bob": ("1", "2", "1/3")}.items():
        player = on_server(data, login)
        for typed in replies:
            player.coursework.reply(player.enrolment.lab.tasks[0][1], typed)
        player.writes.flush()
    assert [row["points"] for row in marks(data).values()] == [1, 0]


def test_a_corrected_answer_marks_again_and_a_passing_slip_gives_nothing(tmp_path, data):
    question = '[[task]]\nkind = "number"\ntext = "?"\nanswer = '
    registrar = serve(data, path := write(tmp_path, "lab.toml", question + "4"))
    for login, typed in {"ann": "3", "bob": "4", "cy": "5"}.items():
        (player := on_server(data, login)).coursework.reply(player.enrolment.lab.tasks[0][1], typed)
        player.writes.flush()
    for answer in ("3.0", "5.00"):
        save(registrar, path, question + answer)
    assert [row["points"] for row in marks(data).values()] == [0, 1, 1]


@pytest.mark.parametrize("kind", ["maze", "cave", "lake"])
def test_each_student_has_a_map_of_their_own_and_of_like_difficulty(tmp_path, kind):
    lab = read_lab(write(tmp_path, "lab.toml", SKILL.replace('"first-steps"', f'"own"\ngenerate = "{kind}"')))
    maps = [for_student(lab, f"student{number}").levels[0] for number in range(12)]
    assert len({each.fingerprint for each in maps}) >= 11
    assert all(each.par == pytest.approx(lab.levels[0].par, abs=0.03) for each in maps)
    assert all(each.tasks[0].at_least == each.par for each in maps)
    pinned = json.loads((Path(__file__).parents[1] / "samples" / "own-maps.json").read_text())
    assert maps[0].fingerprint == pinned[kind]  # or stored work would be on a map that no longer exists


def test_the_roll_says_who_is_stuck_and_on_what(tmp_path, data):
    registrar = serve(data, write(tmp_path, "lab.toml", SKILL.replace('"skill"', '"train"')))
    for episodes in (1, 2, 3):
        train(on_server(data, "ann"), episodes=episodes)
    train(on_server(data, "bob"))
    on_server(data, "cy")
    registrar.publish(dict.fromkeys(("ann", "bob", "cy"), 5.0))
    members, lab = Classroom.at(data).load(Roll).members, registrar.term.labs[0]
    assert [each.trouble(lab, 6) for each in members] == ["task 1 (first-steps train): 3 misses", "", ""]
    assert members[2].trouble(lab, 665).endswith("no tick for 11 minutes")
