import os
import re
import signal

import pexpect
import psutil
import pytest

from tests.terminal import GAME, Terminal


def test_a_stray_byte_and_exported_sizes_do_no_harm():
    with Terminal(*GAME, "cliff", size=(100, 30), COLUMNS="40", LINES="10") as game:
        game.wait_for("You vs agent")
        game.child.send(b"\xe9")
        game.press("up")
        game.wait_for("Move 1 of")
        game.press("q")
        game.child.expect(pexpect.EOF)
        assert game.child.wait() == 0


@pytest.mark.parametrize("ending", ["closed pty", signal.SIGHUP, signal.SIGTERM])
def test_a_hang_up_ends_the_process_and_the_game_resumes(ending):
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("Move 0 of")
        game.press("t up right")
        game.wait_for("Move 2 of")
        process = psutil.Process(game.child.pid)
        if ending == "closed pty":
            with open(os.devnull) as null:  # noqa: PTH123
                os.dup2(null.fileno(), game.child.child_fd)
        else:
            process.send_signal(ending)
            game.child.expect(pexpect.EOF)
        assert process.wait(30) == 0
        game.child.ptyproc.terminated = True
    with Terminal(*GAME) as game:
        game.wait_for("Move 2 of 200")


def test_a_resize_redraws_everything():
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("q Quit")
        for size in ((120, 40), (80, 24)):
            game.screen.reset()
            game.resize(*size)
            while not (game.screen.display[1].endswith("╮") and game.screen.display[-3].endswith("╯")):
                assert game.read(60)
            game.wait_for("You vs agent")


def test_no_color_sends_no_colour():
    with Terminal(*GAME, "cliff", NO_COLOR="1") as game:
        game.wait_for("q Quit")
        codes = {code for style in re.findall(rb"\x1b\[([\d;]*)m", game.output) for code in style.split(b";")}
        assert codes <= {b"0", b"1", b"7"}


def test_a_move_writes_few_bytes():
    with Terminal(*GAME, "cliff", COLORTERM="truecolor") as game:
        game.wait_for("q Quit")
        game.press("f t")
        game.wait_for("done")
        game.watch(0.3)
        for count, key in enumerate(["up", "up", "right", "down"], 1):
            before = len(game.output)
            game.press(key)
            game.wait_for(f"Move {count} of")
            assert len(game.output) - before < 1500
