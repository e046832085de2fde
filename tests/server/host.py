"""A real server on loopback, and students who log in to it."""

import asyncio
import re
import shutil
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager

import asyncssh
import psutil
import pyte
import pytest

from tests.terminal import GAME, KEYS, Terminal
from tui_explorer.lab.classroom import Classroom

CODE, PASSWORD = "class-code", "open sesame"
AGAIN = "Type it again: "
needs_openssh = pytest.mark.skipif(not shutil.which("ssh"), reason="the OpenSSH client is not installed")


class Host:
    def __init__(self, folder, *flags, **options):
        self.classroom = Classroom.at(folder)
        command = [*GAME, "serve", "--port", "0", "--data", folder, *flags]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
        )
        self.greeting = ""
        self.wait_for("Ctrl+C")
        self.port = int(re.search(r"-p (\d+)", self.greeting)[1])

    def wait_for(self, words):
        while words not in self.greeting:
            line = self.process.stdout.readline()
            assert line, self.greeting
            self.greeting += line

    def family(self):
        return [parent := psutil.Process(self.process.pid), *parent.children(recursive=True)]

    def games(self):
        """The students' processes, which alone have terminals of their own."""
        return [each for helper in self.family()[0].children() for each in helper.children()]

    def connect(self, name, *answers):
        replies, asked = iter(answers or (CODE, PASSWORD)), []

        class Client(asyncssh.SSHClient):
            prompts = asked

            def kbdint_auth_requested(self):
                return None if asked else ""

            def kbdint_challenge_received(self, name, instructions, lang, prompts):
                asked.extend(label for label, _ in prompts)
                self.last = self.last if prompts[0][0] == AGAIN else next(replies, None)
                return None if self.last is None else [self.last]

        self.asked = asked
        options = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
        return asyncssh.connect("127.0.0.1", self.port, username=name, client_factory=Client, **options)

    @asynccontextmanager
    async def student(self, name, *answers, size=(80, 24), term="xterm-256color", env=()):
        async with self.connect(name, *answers) as connection:
            process = await connection.create_process(term_type=term, term_size=size, env=env, encoding=None)
            yield Student(connection, process, size)

    def openssh(self, name, *more, method=None, **options):
        flags = (
            "-F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o IdentityAgent=none"
        )
        if method:
            flags += f" -o PreferredAuthentications={method}"
        return Terminal("ssh", *flags.split(), "-p", self.port, f"{name}@127.0.0.1", *more, **options)


def choose_password(ssh):
    for prompt in ("Choose a password:", AGAIN.strip()):
        ssh.wait_for(prompt)
        ssh.child.sendline(PASSWORD)


class Student:
    def __init__(self, connection, process, size):
        self.connection, self.process, self.output = connection, process, b""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, keys):
        self.process.stdin.write("".join(KEYS.get(key, key) for key in keys.split()).encode())

    async def wait_for(self, words):
        deadline = time.monotonic() + 60  # a blinking cursor would otherwise keep it waiting for ever
        while words not in self.text:
            try:
                data = await asyncio.wait_for(self.process.stdout.read(1 << 16), deadline - time.monotonic())
            except TimeoutError:
                data = b""
            assert data, f"no {words!r} in:\n{self.text}"
            self.output += data
            self._stream.feed(data)


@contextmanager
def serving(folder, *flags, **options):
    host = Host(folder, *flags, **options)
    try:
        yield host
    finally:
        host.process.terminate()
        host.process.communicate(timeout=60)
