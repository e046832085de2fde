"""A program on a real pty with an emulated screen, for tests, benchmarks and screenshots."""

import os
import sys
import time

import pexpect
import pyte

GAME = (sys.executable, "-m", "tui_explorer")
KEYS = {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "enter": "\r", "space": " "}
UNINHERITED = ("COLORTERM", "LC_ALL", "LC_CTYPE")


class Terminal:
    def __init__(self, *command, size=(80, 24), ignore_sighup=False, utf8=True, **env):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._stream.use_utf8 = utf8
        self.screen.write_process_input = lambda answer: self.child.send(answer)
        self.output = b""
        inherited = {name: value for name, value in os.environ.items() if name not in UNINHERITED}
        env = inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | env
        words = [str(word) for word in command]
        self.child = pexpect.spawn(
            words[0], words[1:], dimensions=size[::-1], env=env, ignore_sighup=ignore_sighup
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, timeout):
        try:
            data = self.child.read_nonblocking(1 << 16, timeout)
        except pexpect.TIMEOUT:
            return 0
        self.output += data
        self._stream.feed(data)
        return len(data)

    def wait_for(self, words, timeout=90):
        deadline = time.monotonic() + timeout
        while words not in self.text:
            assert time.monotonic() < deadline, f"no {words!r} in:\n{self.text}"
            self.read(0.1)

    def watch(self, seconds):
        """The bytes written meanwhile."""
        deadline, written = time.monotonic() + seconds, 0
        while (left := deadline - time.monotonic()) > 0:
            written += self.read(left)
        return written

    def press(self, keys):
        for key in keys.split():
            self.child.send(KEYS.get(key, key))

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.child.setwinsize(height, width)
