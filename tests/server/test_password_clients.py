"""Clients that know only SSH's password method."""

import asyncio
from contextlib import contextmanager
from functools import partial

import asyncssh
import paramiko
import pytest

from tests.helpers import cli
from tests.server.host import AGAIN, CODE, PASSWORD, choose_password, needs_openssh, serving
from tui_explorer.lab.classroom import Classroom
from tui_explorer.server import connection
from tui_explorer.server.accounts import HASHER, Accounts, is_password
from tui_explorer.server.login import Gate


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("class") / "server", "--code", CODE) as running:
        yield running


@contextmanager
def shell(host, name, password):
    with paramiko.SSHClient() as client:
        client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
        client.connect("127.0.0.1", host.port, name, password, allow_agent=False, look_for_keys=False)
        channel = client.invoke_shell("xterm")
        channel.settimeout(60)
        yield channel


def read_until(channel, words):
    output = b""
    while words.encode() not in output:
        data = channel.recv(1 << 16)
        assert data, output
        output += data
    return output


def test_a_new_name_a_known_one_and_a_one_time_password(host):
    with shell(host, "Ada", CODE) as channel:
        read_until(channel, "Choose a password: ")
        channel.send(f"{CODE}\r\n")
        read_until(channel, "not one that you were given")
        channel.send("open\x1b[Asesame\r")
        read_until(channel, "no arrow keys")
        channel.send(f"oops\x15{PASSWORD}é\x7f\r".encode())
        read_until(channel, AGAIN)
        channel.send(f"{PASSWORD}\r".encode())
        assert b"sesame" not in read_until(channel, "Help")
    with shell(host, "ada", PASSWORD) as channel:
        read_until(channel, "Help")
    once = cli("student", "reset", "ada", "--data", host.classroom.folder).stdout.split()[-1]
    with shell(host, "ada", once) as channel:
        channel.send("another one\r" * 2)
        read_until(channel, "Help")
    for spent in (once, CODE):
        with pytest.raises(paramiko.AuthenticationException), shell(host, "ada", spent):
            pass


def test_nobody_plays_or_takes_a_name_without_choosing_a_password(host):
    with shell(host, "eve", CODE) as channel:
        with pytest.raises(paramiko.ChannelException):
            channel.get_transport().open_session()
        channel.send("\x03")
        read_until(channel, "No password was chosen")
        assert channel.recv_exit_status() == 1
    assert "eve" not in host.classroom.names()


@needs_openssh
def test_openssh_is_told_to_give_the_class_code(host):
    with host.openssh("bob", method="password") as ssh:
        ssh.wait_for("password:")
        ssh.child.sendline("a guess")
        ssh.wait_for("give the class code")
        while ssh.text.count("password:") < 2:
            assert ssh.read(60)
        ssh.child.sendline(CODE)
        choose_password(ssh)
        ssh.wait_for("Help")


async def test_one_password_serves_with_both_methods(host):
    async with host.connect("zoe", CODE, typed := "E=mc² at the cafe\u0301"):
        pass
    with shell(host, "zoe", typed) as channel:
        read_until(channel, "Help")
    assert is_password(HASHER.hash(typed), typed)  # as it was stored before


@pytest.fixture
async def connect(tmp_path, monkeypatch):
    """To a server in this process, which seats nobody and does not delay wrong answers."""
    monkeypatch.setattr("tui_explorer.server.login.FIRST_DELAY", 0)
    factory = partial(connection.Connection, Gate(Accounts(Classroom.at(tmp_path)), CODE), None, {}, 10)
    key = asyncssh.generate_private_key("ssh-ed25519")
    async with asyncssh.listen("127.0.0.1", 0, server_factory=factory, server_host_keys=[key]) as server:
        options = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
        yield partial(
            asyncssh.connect,
            "127.0.0.1",
            server.get_port(),
            username="eve",
            preferred_auth="password",
            **options,
        )


async def test_a_connection_has_three_tries(connect):
    guesses = iter(["a", "b", "c", CODE])

    class Guesser(asyncssh.SSHClient):
        def password_auth_requested(self):
            return next(guesses)

    with pytest.raises(asyncssh.Error, match="too many wrong answers"):
        await connect(client_factory=Guesser)


async def test_a_login_that_is_left_half_done_is_ended(connect, monkeypatch):
    monkeypatch.setattr(connection, "LOGIN_SECONDS", 2)
    async with connect(password=CODE) as client:
        await asyncio.wait_for(client.wait_closed(), 60)
        assert client.is_closed()
