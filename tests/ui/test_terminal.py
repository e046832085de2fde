import os
import re
import shutil
import signal
import termios

import pexpect
import psutil
import pytest

from tests.terminal import GAME, Terminal
from tui_explorer.ui.mouse import InputDecoder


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


def test_the_first_screen_is_sent_once():
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("q Quit")
        game.watch(0.5)
        assert game.output.count(b"Intelligent Explorer") == 1


def test_a_resize_redraws_everything():
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("q Quit")
        for size in ((120, 40), (80, 24)):
            game.screen.reset()
            game.resize(*size)
            while not (game.screen.display[1].endswith("╮") and game.screen.display[-3].endswith("╯")):
                assert game.read(60)
            game.wait_for("You vs agent")


@pytest.mark.parametrize(
    ("level", "keys", "env"),
    [
        ("cliff", "up right right down up right", {}),
        ("gems", "f t right down m ? q right m m down", {"NO_COLOR": "1"}),
        ("ghost-pincer", "f t up right H q up", {"LC_ALL": "C", "TERM": "xterm"}),
    ],
)
def test_printing_only_the_changes_leaves_what_a_whole_frame_would(level, keys, env):
    def settled():
        while game.watch(0.7):
            pass
        return [[game.screen.buffer[row][column] for column in range(80)] for row in range(24)]

    with Terminal(*GAME, level, "--seed", 1, **env) as game:
        game.wait_for("q Quit")
        for key in keys.split():
            game.press(key)
            game.wait_for("done") if key == "t" else game.watch(0.1)
        printed = settled()
        game.screen.reset()
        game.child.kill(signal.SIGWINCH)
        game.wait_for("q Quit")
        assert settled() == printed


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


@pytest.mark.parametrize(
    ("locale", "is_ascii"),
    [
        ({"LC_ALL": "C"}, True),
        ({"LANG": "POSIX"}, True),
        ({"LANG": "en_US.ISO-8859-1", "PYTHONUTF8": "1"}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, False),
        ({"LANG": ""}, False),
    ],
)
def test_the_locale_chooses_ascii(locale, is_ascii):
    with Terminal(*GAME, "cliff", **locale) as game:
        game.wait_for("q Quit")
        assert game.output.isascii() == game.text.isascii() == is_ascii


def test_a_late_answer_to_the_probe_redraws_in_ascii_and_loses_no_key():
    with Terminal(*GAME, "cliff") as game:
        game.screen.write_process_input = lambda answer: None
        game.wait_for("q Quit")
        assert not game.text.isascii()
        game.press("up \x1b[1;3R up")
        while not ("Move 2 of" in game.text and "q Quit" in game.text and game.text.isascii()):
            assert game.read(30)


@pytest.mark.skipif(not shutil.which("screen"), reason="GNU screen is not installed")
def test_gnu_screen_without_unicode(tmp_path):
    (sockets := tmp_path / "s").mkdir(0o700)
    screen = ("screen", "-c", os.devnull, "-S", "s", "env", "LC_ALL=C.UTF-8")
    with Terminal(*screen, *GAME, "cliff", LC_ALL="C", SCREENDIR=str(sockets)) as game:
        try:
            while not ("q Quit" in game.text and "+--" in game.text and game.text.isascii()):
                assert game.read(60)
        finally:
            game.press("q")
            game.child.expect(pexpect.EOF)


def test_no_mode_is_queried_and_keypad_keys_work():
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("q Quit")
        assert b"$p" not in game.output
        game.press("\x1b[57413;129u")  # with Num Lock on
        game.wait_for("speed ×4")
        game.press("\x1b[57412u")
        game.wait_for("speed ×1 ")


def test_an_old_mouse_report_is_no_key():
    with Terminal(*GAME, "cliff", size=(140, 40)) as game:
        game.wait_for("q Quit")
        game.child.send(b"\x1b[MC\x90\x30w")
        game.wait_for("Move 1 of", timeout=30)


@pytest.mark.parametrize("size", [1, 2, 5, 100])
def test_old_mouse_reports_are_rewritten_wherever_a_read_ends(size):
    data = b"M\x1b[M \xc3\xa9\x1b[M#\xc3\xa9\x1b[M`!!\x1b[<0;1;1M" + "é".encode()
    decode = InputDecoder().decode
    text = "".join(decode(data[start : start + size]) for start in range(0, len(data), size))
    assert text == "M\x1b[<0;163;137M\x1b[<0;163;137m\x1b[<64;1;1M\x1b[<0;1;1Mé"


def test_sigterm_ends_the_game_though_its_output_is_unread():
    with Terminal(*GAME, "cliff") as game:
        game.wait_for("q Quit")
        game.press("up")
        game.wait_for("Move 1 of")
        process = psutil.Process(game.child.pid)
        pty = os.open(process.terminal(), os.O_RDWR | os.O_NOCTTY)
        termios.tcflow(pty, termios.TCOOFF)
        process.terminate()
        assert process.wait(30) == 0
        assert termios.tcgetattr(game.child.child_fd)[3] & termios.ECHO
        os.close(pty)
        game.child.ptyproc.terminated = True
    with Terminal(*GAME) as game:
        game.wait_for("Move 1 of")
