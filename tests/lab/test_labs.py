import csv
import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import cli, cli_json, refusal, roughened
from tests.ui.pilot import running
from tui_explorer import ExplorerError
from tui_explorer.lab.hand_in import HandIn, read_hand_in
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.play.pace import FULL_SPEED
from tui_explorer.play.player import Enrolment, Player
from tui_explorer.play.race import perfect_opponent
from tui_explorer.play.session import Session
from tui_explorer.storage.home import Home
from tui_explorer.world.options import Options

LAB = """
hide_agent = true
[[level]]
id = "Mine.txt"
lock = { alpha = 0.5 }
[[level.task]]
kind = "skill"
at_least = 9
[[level.task]]
kind = "train"
at_least = 9
[[level.task]]
kind = "quiz"
questions = 2
"""
SOLUTIONS = {
    "first-steps": [{}],
    "near-and-far": [{"gamma": 0.5}, {"gamma": 0.85}],
    "cliff": [{"episodes": 50}, {"algorithm": "sarsa", "alpha": 0.1, "epsilon": 0.1}],
    "textbook": [{"alpha": 0.001}],
}


def write_lab(folder, text=LAB):
    (folder / "Mine.txt").write_text("S.G")
    (path := folder / "lab.toml").write_bytes(text.encode())
    return str(path)


def do_lab(lab, folder, name, solutions):
    """A scripted student, who plays perfectly and reads the quiz's working."""
    path = folder / "in" / f"{len(name)}.json"
    path.parent.mkdir(exist_ok=True)
    player = Player(Home.at(folder / path.stem), enrolment=Enrolment(lab, name, hand_in=path))
    for stop in lab.levels:
        session = Session(player, stop.level(), seed=1)
        while not session.game.over:
            session.move(perfect_opponent(session.solver).choose(session.game))
        session.results.rate(session.game)
        for options in solutions.get(stop.id, []):
            session.train(Options.of(**options), FULL_SPEED).wait()
        for _ in range(5):
            question = session.quiz.question(session.blank, 1)
            session.quiz.answer(
                question, question.best[0] if question.kind == "greedy" else f"{question.solution()[0]:f}"
            )
    player.writes.flush()
    return player, path


def test_the_shipped_lab_can_be_done_and_graded(tmp_path):
    player, path = do_lab(read_lab("two-hours"), tmp_path, "Zoë", SOLUTIONS)
    assert player.coursework.tasks_done == [True] * 11
    (row,) = cli_json("grade", "two-hours", path.parent)
    assert (row["name"], row["status"], row["tasks_done"]) == ("Zoë", "ok", 11)


def test_grading_reports_bad_files_and_goes_on(tmp_path):
    lab = write_lab(tmp_path)
    _, good = do_lab(read_lab(lab), tmp_path, "=1+1", {"mine": [{}]})
    good.with_name("cut.json").write_text(good.read_text()[:90])
    good.with_name("renamed.json").write_text(good.read_text().replace("=1+1", "Eve"))
    for name, forge in {
        "moves": lambda body: body.games[0].actions.insert(0, 0),
        "illegal": lambda body: body.games[0].actions.insert(0, 9),
        "run": lambda body: body.trainings.insert(0, msgspec.structs.replace(body.trainings[0], score=99.0)),
    }.items():
        forge(body := read_hand_in(good))
        good.with_name(f"{name}.json").write_bytes(msgspec.json.encode(HandIn(2, body, body.checksum)))
    good.write_bytes(
        b"\xef\xbb\xbf" + json.dumps(json.loads(good.read_text()), indent=2).replace("\n", "\r\n").encode()
    )
    cli("grade", lab, good.parent, "--csv", tmp_path / "marks.csv")
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert {row["name"]: (row["status"].split()[0], row["tasks_done"]) for row in rows} == {
        "'=1+1": ("ok", "3"),
        "cut.json": ("damaged", "0"),
        **{f"{name}.json": ("altered", "0") for name in ("renamed", "moves", "illegal", "run")},
    }


def test_a_hand_in_from_another_machine_is_not_overwritten(tmp_path):
    _, path = do_lab(read_lab(lab := write_lab(tmp_path)), tmp_path, "Al", {})
    assert "would be lost" in refusal("lab", lab, "--name", "Al", "--hand-in", path)
    assert read_hand_in(path).games


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("at_least = 9", "at_least = 9.5", "level 'Mine.txt', task 1, at_least: par is 9"),
        ('"quiz"', '"quizz"', "Did you mean 'quiz'?"),
        ("questions = 2", "at_least = 2", "a quiz task has no 'at_least'"),
        ("questions = 2", "", "no target"),
        ("Mine.txt", "clif", "Did you mean 'cliff'?"),
        (
            "alpha = 0.5 }",
            'steps = 9 }\n[[level.task]]\nkind = "train"\nat_most = 1\nup_to.episodes = 5',
            "the lock on episodes",
        ),
        ("0.5", "5", "lock, alpha: 5 is out of range"),
        ('"train"', '"train"\nusing = { alpha = 0.1 }', "the lock on alpha"),
    ],
)
def test_bad_labs(tmp_path, old, new, words):
    assert words in refusal("serve", "--lab", write_lab(tmp_path, LAB.replace(old, new, 1)))


def test_a_lab_as_windows_saves_it(tmp_path):
    clean = read_lab(write_lab(tmp_path))
    assert (
        read_lab(write_lab(tmp_path, "\ufeff" + LAB.replace("\n", "\r\n  ").replace("kind", "Kind"))) == clean
    )


@given(st.integers(0, len(LAB)), st.integers(0, 6), st.text(max_size=4))
def test_any_edit_gives_a_lab_or_a_message(tmp_path, start, cut, typed):
    assert read_lab(write_lab(tmp_path, roughened(LAB, start))) == read_lab(write_lab(tmp_path))
    with suppress(ExplorerError):
        assert read_lab(write_lab(tmp_path, LAB[:start] + typed + LAB[start + cut :])).levels


async def test_the_agent_is_hidden_until_a_game_is_played_and_locks_hold(tmp_path, home):
    lab = read_lab(write_lab(tmp_path))
    player = Player(home, enrolment=Enrolment(lab, "Al", hand_in=tmp_path / "al.json"))
    async with running(player, lab.levels[0].level()) as app:
        await app.press("t m")
        assert not app.session.workers.all
        assert "stays hidden" in app.text
        await app.press("right right T")
        assert "set by the lab" in app.text
        await app.press("enter")
        await app.finish_training()
        player.writes.flush()
        await app.press("c")
        assert "2 of 3 done" in app.text
        assert app.session.settings(Options(alpha=0.9)).alpha == 0.5
