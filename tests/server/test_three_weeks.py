"""The shipped course over real SSH, from the class list to the marks, with a restart and edits on the way."""

import asyncio
import csv
import shutil

from tests.helpers import cli, cli_json
from tests.lab.students import write
from tests.server.host import PASSWORD, serving
from tests.terminal import GAME, Terminal
from tui_explorer.lab.lab_file import LABS
from tui_explorer.lab.room import Room
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.planning.solver import Solver
from tui_explorer.play.coursework import Enrolment
from tui_explorer.world.game import Game

CLASS_LIST = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"Müller, Zoë",11,s11,zoe@uni.edu,A
王小明,12,s12,wang,B
"Way, Far A.",13,s13,away,B
"""


def best_keys(level, seed=0):
    game, player = Game(level, seed), PerfectPlayer(Solver(level))
    while not game.over:
        game.move(player.choose(game))
    return " ".join("wdsa"[action] for action in game.actions)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


async def say(student, keys, words):
    student.press(keys.replace("TAB", "\x1b[9u"))
    await student.wait_for(words)


async def test_three_weeks(tmp_path):
    data, labs = tmp_path / "server", shutil.copytree(LABS / "three-weeks", tmp_path / "labs")
    one, two, three = sorted(labs.iterdir())
    edit(two, "# opens = 2027-01-18", "opens = 2998-01-18")
    edit(three, "# opens = 2027-01-25", "opens = 2999-01-25")
    zoe, wang, _ = cli_json("roster", write(tmp_path, "list.csv", CLASS_LIST), "--data", data)

    with serving(data, "--lab", labs) as host:
        assert f"board --data {data}" in host.greeting
        async with host.student("zoe@uni.edu", zoe["password"], PASSWORD) as student:
            await student.wait_for("q Quit")
            own_maze = Enrolment.on_server(host.classroom, "zoe@uni.edu").lab.levels[1].level()
            await say(student, "d d s d d w d d", "Done:")
            await say(student, "c", f"{zoe['alias']} (you)")
            assert "wang" not in student.text and wang["alias"] in student.text
            await say(student, "down enter", "Your own maze")
            await say(student, best_keys(own_maze), "This maze is")
            edit(one, 'id = "first-steps"', 'id = "first-steps"\nlock = { gamma = 0.9 }')
            await student.wait_for("has changed this lab")
            edit(one, "points = 2", "points = two")
            await asyncio.to_thread(host.wait_for, "last good version")
            await say(student, "c", "3/10 points")
            edit(one, "points = two", "points = 2")

            edit(two, "opens = 2998-01-18", "opens = 2001-01-18")
            await student.wait_for("is open")
            await say(student, "TAB", "0 of 6 done")
            await say(student, "up up enter", "such as 3.75")
            await say(student, "0 . 6 enter", "Right.")

    edit(three, "opens = 2999-01-25", "due = 2002-02-01\nopens = 2002-01-25")
    with serving(data) as host:
        cli("student", "extend", "wang", "--lab", "week-3", "--until", "2999-01-01", "--data", data)
        logins = (("zoe@uni.edu", PASSWORD), ("wang", wang["password"], PASSWORD))
        async with host.student(*logins[0]) as first, host.student(*logins[1]) as second:
            for student in (first, second):
                await student.wait_for("Cliff")
                await say(student, "c", "Week 3")
                await say(student, "up enter", "its letter")
                await say(student, "a enter", "Right.")
            await in_the_room(host, first, second, (zoe["alias"], wang["alias"]))

    rows = [
        (row["name"], row["status"], row["points"], row["copy_of"])
        for row in cli_json("results", "--data", data)
    ]
    assert rows == [("away", "absent", 0, None), ("wang", "ok", 2, None), ("zoe@uni.edu", "late", 6, None)]
    heading, _, *exported = csv.reader(
        cli("results", "--format", "canvas", "--data", data).stdout.splitlines()
    )
    assert [title[:6] for title in heading[5:]] == ["Week 1", "Week 2", "Week 3"]
    assert [(row[0], *row[5:]) for row in exported] == [
        ("Müller, Zoë", "3", "1", "2"),
        ("王小明", "0", "0", "2"),
        ("Way, Far A.", "0", "0", "0"),
    ]


async def in_the_room(host, zoe, wang, aliases):
    async def see(keys, words):
        board.press(keys)
        await asyncio.to_thread(board.wait_for, words, 30)

    with Terminal(*GAME, "board", "--data", host.classroom.folder, size=(100, 30)) as board:
        await say(wang, "!", "hand up")
        await see("", f"{aliases[1]}  hand up")
        await see("i enter", "Due ")
        await wang.wait_for("instructor is watching")
        assert "hand up" not in wang.text
        await see("q", "Who needs you")
        await see("m", "To everyone")
        await see("[ b ] H i enter", "Sent:")
        await asyncio.gather(zoe.wait_for("[b]Hi"), wang.wait_for("[b]Hi"))
        assert "watching" not in wang.text

        await see("r", "to finish in")
        await see("right enter", "Get ready")
        round_ = host.classroom.load(Room).round
        await asyncio.gather(zoe.wait_for("@"), wang.wait_for("@"))
        zoe.press(best_keys(round_.level(), round_.seed))
        await say(wang, "w", "Move 1 of")
        await see("", "1 of 2 have finished")
        await see("enter", "a mistake in 1 game")
        assert f"1 {aliases[0]}" in board.text and "unfinished" in board.text
        await asyncio.gather(zoe.wait_for("1 " + aliases[0]), wang.wait_for("unfinished"))
