import asyncio
import os
import re
import resource
import shutil
import signal
import stat
import sys
from contextlib import AsyncExitStack

import asyncssh
import pexpect
import psutil
import pytest

from tests.helpers import cli, cli_json, refusal
from tests.server.host import AGAIN, CODE, PASSWORD, choose_password, needs_openssh, serving
from tests.terminal import GAME, Terminal

BEST_WAY = "right right down right right up right right"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("class") / "server", "--code", CODE, "--lab", "two-hours"
    ) as running:
        yield running


async def gone(processes):
    while any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes):
        await asyncio.sleep(0.05)


@needs_openssh
def test_openssh_from_first_login_to_resumed_game(host):
    with host.openssh("Ada") as ssh:
        ssh.wait_for("Class code:")
        ssh.child.sendline(CODE.upper())
        choose_password(ssh)
        ssh.wait_for("You are @")
        ssh.press("right right")
        ssh.wait_for("Move 2 of")
    with host.openssh("ada") as ssh:
        ssh.wait_for("Password:")
        ssh.child.sendline(PASSWORD)
        ssh.wait_for("Move 2 of")
        ssh.resize(140, 40)
        ssh.wait_for("visits")
        ssh.press("q")
        ssh.child.expect(pexpect.EOF)
        assert ssh.child.wait() == 0


@needs_openssh
def test_openssh_cannot_run_a_command(host):
    with host.openssh("runner", "echo", "ran$((1+1))") as ssh:
        ssh.wait_for("Class code:")
        ssh.child.sendline(CODE)
        choose_password(ssh)
        ssh.wait_for("exec request failed")


async def test_only_the_game_is_offered(host):
    async with host.connect("nosy") as connection:
        assert host.asked == ["Class code: ", "Choose a password: ", AGAIN]
        for request in (
            connection.run("id"),
            connection.start_sftp_client(),
            connection.open_connection("127.0.0.1", host.port),
            connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", host.port),
        ):
            with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError)):
                await request
        assert "needs a terminal" in (await connection.run()).stdout


async def test_nobody_plays_under_anothers_name(host):
    async with host.connect("grace"):
        pass
    for name, answers in (
        ("GRACE", [CODE]),
        ("eve", ["guess"]),
        ("../grace", []),
        ("par", []),
        ("eve", [CODE, CODE]),
    ):
        with pytest.raises(asyncssh.Error):
            await host.connect(name, *answers)
    assert not {"eve", "par"} & set(host.classroom.names())


async def test_reset_and_remove(host):
    data = ("--data", host.classroom.folder)
    async with host.student("lin") as student:
        await student.wait_for("q Quit")
        student.press(BEST_WAY)
        await student.wait_for("GOAL")
        once = cli("student", "reset", "Lin", *data).stdout.split()[-1]
        await student.wait_for("has reset")
    async with host.connect("lin", once, "a new password"):
        assert host.asked == ["Password: ", "Choose a password: ", AGAIN]
    with pytest.raises(asyncssh.Error):
        await host.connect("lin", once)
    cli("student", "remove", "lin", *data)
    async with host.connect("lin"):
        assert [row["games"] for row in cli_json("results", *data) if row["name"] == "lin"] == [0]
    assert "no student 'nobody'" in refusal("student", "reset", "nobody", *data)


async def test_each_terminal_has_its_own_colours(host):
    async with (
        host.student("few", term="xterm") as few,
        host.student("none", env={"NO_COLOR": "1"}) as none,
        host.student("many") as many,
    ):
        await asyncio.gather(*[each.wait_for("q Quit") for each in (few, none, many)])
        assert [(b"38;5;" in each.output, b";40m" in each.output) for each in (few, none, many)] == [
            (False, True),
            (False, False),
            (True, False),
        ]


async def test_a_second_login_takes_over_and_a_dropped_one_leaves_no_process(host):
    async with host.student("twin") as first:
        await first.wait_for("q Quit")
        first.press("down")
        await first.wait_for("Move 1 of")
        async with host.student("twin", PASSWORD) as second:
            await second.wait_for("Move 1 of")
            await first.wait_for("logged in somewhere else")
            games = host.games()
            second.connection.abort()
            await asyncio.wait_for(gone(games), 30)
    assert games


async def test_a_process_that_dies_touches_nobody_else(host):
    async with host.student("calm") as calm:
        await calm.wait_for("q Quit")
        others = host.games()
        async with host.student("unlucky") as student:
            await student.wait_for("q Quit")
            (victim,) = set(host.games()) - set(others)
            victim.kill()
            await student.wait_for("The game stopped")
        assert "unlucky: killed by signal 9" in host.classroom.log.read_text()
        calm.press("down")
        await calm.wait_for("Move 1 of")


async def test_the_board_ranks_by_skill_for_students_and_the_instructor(host):
    async with host.student("zed") as best, host.student("amy") as second:
        await asyncio.gather(best.wait_for("q Quit"), second.wait_for("q Quit"))
        second.press(f"t up {BEST_WAY} c")
        await second.wait_for("Class · first-steps")
        best.press(BEST_WAY)
        await second.wait_for("1 ● zed")
        await second.wait_for("Agent")
        assert second.text.index("Par") < second.text.index("● zed") < second.text.rindex("● amy")
        with Terminal(*GAME, "board", "--data", host.classroom.folder, size=(120, 40)) as projector:
            await asyncio.to_thread(projector.wait_for, "0,0: a mistake in 1 game")
            assert "● zed" in projector.text


def test_secrets_are_private_and_hashed(host):
    assert "loopback" in host.greeting
    for path in (host.classroom.folder, *host.classroom.folder.rglob("*")):
        assert "instructor" in path.parts or not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    assert all(path.read_text().startswith("$argon2id$") for path in host.classroom.accounts.iterdir())
    assert "another server" in refusal("serve", "--data", host.classroom.folder)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
async def test_however_it_stops_no_process_is_left_and_no_game_is_lost(tmp_path, stop):
    with serving(tmp_path, "--code", CODE) as host:
        async with host.student("kim") as student:
            await student.wait_for("You are the robot")
            student.press("q")
            await student.wait_for("Daily map")
            student.press("enter")
            await student.wait_for("q Quit")
            student.press(BEST_WAY)
            await student.wait_for("GOAL")
            family = host.family()
            host.process.send_signal(stop)
            await asyncio.wait_for(gone(family), 30)
        assert host.process.wait() == (-stop if stop == signal.SIGKILL else 0)
    assert cli_json("results", "--data", tmp_path)[0]["skill first-steps"] == 3


async def test_limits_and_the_kept_key_code_and_lab(tmp_path):
    with serving(tmp_path, "--lab", "two-hours") as host:
        kept = host.greeting.split("Class code")[1]
    with serving(tmp_path, "--max-students", "1", "--idle-minutes", "0.04") as host:
        assert kept in host.greeting and "two hours" in host.greeting
        async with host.student("one", kept.split()[0], PASSWORD) as one:
            await one.wait_for("q Quit")
            async with host.student("two", kept.split()[0], PASSWORD) as two:
                await two.wait_for("server is full")
            await one.wait_for("You were idle")


@pytest.mark.parametrize(
    ("env", "is_ascii"),
    [
        ({}, False),
        ({"LANG": "en_IN"}, False),
        ({"LANG": "C", "LC_CTYPE": "UTF-8"}, False),
        ({"LANG": "en_GB.UTF-8", "LC_ALL": "C"}, True),
        ({"LANG": "de_DE.ISO-8859-15@euro"}, True),
    ],
)
async def test_the_clients_locale_chooses_ascii(host, env, is_ascii):
    async with host.student(f"locale{len(host.classroom.names())}", env=env) as student:
        await student.wait_for("q Quit")
        assert student.output.isascii() == student.text.isascii() == is_ascii


@needs_openssh
def test_a_terminal_without_unicode_gets_ascii_whatever_its_locale_says(host):
    with host.openssh("latin", utf8=False) as ssh:
        ssh.wait_for("Class code:")
        ssh.child.sendline(CODE)
        choose_password(ssh)
        while not ("q Quit" in ssh.text and ssh.text.isascii()):
            assert ssh.read(30)


async def test_a_session_that_the_server_ends_leaves_no_mode_on(host):
    async with host.student("modes") as student:
        await student.wait_for("q Quit")
        student.process.stdin.write(b"\x1b[?2048;2$y")  # an offer of resize and pixel reports
        student.press("down")
        await student.wait_for("Move 1 of")
        cli("student", "reset", "modes", "--data", host.classroom.folder)
        await student.wait_for("has reset")
    last = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", student.output))
    assert {mode for mode, state in last.items() if state == b"h"} == {b"7", b"25"}  # wrapping, the cursor


async def test_students_are_seated_after_a_cleaner_and_after_the_fork_server_dies(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    with serving(tmp_path / "class", "--code", CODE, env=os.environ | {"TMPDIR": str(temporary)}) as host:
        shutil.rmtree(temporary)
        async with host.student("ann") as student:
            await student.wait_for("Esc Skip")
            student.press("q")
            await student.wait_for("Daily map")
            student.press("enter")
            await student.wait_for("q Quit")
            student.press("down")
            await student.wait_for("Move 1 of")
            (game,) = host.games()
            game.parent().kill()
            await student.wait_for("The game stopped")
            await asyncio.wait_for(gone([game]), 30)
        async with host.student("ann", PASSWORD) as student:
            await student.wait_for("Move 1 of")


async def test_the_limit_on_open_files_is_raised_and_what_it_leaves_room_for_is_true(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (20, 48))

    with serving(tmp_path, "--code", CODE, preexec_fn=limit) as host:
        assert "room for 4 students" in host.greeting
        async with AsyncExitStack() as seated:
            for number, words in enumerate(["Esc Skip"] * 4 + ["server is full"]):
                student = await seated.enter_async_context(host.student(f"s{number}"))
                await student.wait_for(words)


def test_without_fcntl_the_server_says_what_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "fcntl", None)
    assert "needs Unix" in refusal("serve", "--port", 0)
