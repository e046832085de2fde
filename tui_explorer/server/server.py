"""Starting and stopping the server, and seating students."""

import asyncio
import fcntl
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.sharedctypes import RawArray
from typing import Any

import asyncssh

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.experiments.runners import all_cores
from tui_explorer.lab.classroom import OWNER_ONLY, Classroom
from tui_explorer.lab.room import Room
from tui_explorer.lab.roster import Roster
from tui_explorer.lab.term import Term
from tui_explorer.play.cpu import Budget, CpuShare
from tui_explorer.server.accounts import Accounts, readable_secret
from tui_explorer.server.connection import Connection
from tui_explorer.server.console import Console
from tui_explorer.server.descriptors import make_room
from tui_explorer.server.forks import ForkServer, Furnishing
from tui_explorer.server.log import start_log
from tui_explorer.server.login import Gate
from tui_explorer.server.registrar import Registrar
from tui_explorer.server.seat import Ticket
from tui_explorer.ui.remote import NEWS

log = logging.getLogger(__name__)

BUDGET_CORES = 0.6 * all_cores()  # a core that is much busier than this keeps keys waiting
ROUND_SECONDS, NEWS_SECONDS = 1.0, 0.2
SSH_OPTIONS: dict[str, Any] = {
    "encoding": None,
    "line_editor": False,
    "agent_forwarding": False,
    "x11_forwarding": False,
    "public_key_auth": False,
    "gss_host": None,
    "config": None,
    "compression_algs": None,
    "login_timeout": 0,  # a connection keeps its own, as a login may go on in the terminal
    "keepalive_interval": 10,
    "keepalive_count_max": 3,
    "max_startups": None,  # it would turn away part of a class that arrives together
    "backlog": 256,
}


@dataclass(frozen=True)
class Setup:
    host: str
    port: int
    code: str | None
    most_students: int
    idle_seconds: float
    most_desks: int


class Server:
    def __init__(self, classroom: Classroom, registrar: Registrar, setup: Setup) -> None:
        self._classroom, self._registrar, self._setup = classroom, registrar, setup
        self._accounts = Accounts(classroom)
        self._seated: dict[str, Console] = {}
        self._connections: dict[Connection, None] = {}  # oldest first
        self._budget = Budget(RawArray("d", 2), BUDGET_CORES)
        self._forks = ForkServer(Furnishing(classroom, setup.most_desks, self._budget))
        self.capacity = make_room(setup.most_students)
        self._claim_folder()
        if setup.code:
            files.write_text(classroom.folder / "class_code", setup.code, OWNER_ONLY)
        self.code = self._secret("class_code", readable_secret).strip()
        if not self.code:
            raise ExplorerError(
                "the class code is empty", "Delete the file.", str(classroom.folder / "class_code")
            )
        made_key = self._secret(
            "host_key", lambda: asyncssh.generate_private_key("ssh-ed25519").export_private_key().decode()
        )
        try:
            self.key = asyncssh.import_private_key(made_key)
        except ValueError:
            cure = "Restore it, or delete it and warn the students that the key has changed."
            raise ExplorerError("the host key is damaged", cure, str(classroom.folder / "host_key")) from None

    def _claim_folder(self) -> None:
        folder = files.make_folder(self._classroom.folder, 0o700)
        with files.reporting("use", folder):
            os.umask(0o077)  # for the students' processes too
            try:
                fcntl.flock(
                    os.open(folder / "lock", os.O_CREAT | os.O_RDWR, OWNER_ONLY),
                    fcntl.LOCK_EX | fcntl.LOCK_NB,
                )
            except BlockingIOError:
                raise ExplorerError(
                    "another server is using it", "Stop that one, or give --data.", str(folder)
                ) from None
            start_log(self._classroom)

    def _secret(self, name: str, make: Callable[[], str]) -> str:
        if not (path := self._classroom.folder / name).exists():
            files.write_text(path, make(), OWNER_ONLY)
        return files.read_text(path)

    async def run(self, announce: Callable[[int], None]) -> None:
        with closing(self._forks):
            await self._serve(announce)

    async def _serve(self, announce: Callable[[int], None]) -> None:
        setup, stopping = self._setup, asyncio.Event()
        for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if (
                stop_signal != signal.SIGHUP or signal.getsignal(stop_signal) != signal.SIG_IGN
            ):  # as under nohup
                asyncio.get_running_loop().add_signal_handler(stop_signal, stopping.set)
        self._forks.warm_up()
        gate = Gate(self._accounts, self.code)
        factory = partial(Connection, gate, self._seat, self._connections, self.capacity.connections)
        try:
            listener = await asyncssh.listen(
                setup.host, setup.port, server_factory=factory, server_host_keys=[self.key], **SSH_OPTIONS
            )
        except (OSError, UnicodeError) as error:
            raise ExplorerError(
                f"cannot listen on {setup.host} port {setup.port} ({error})",
                "Choose another --host or --port.",
            ) from None
        self._classroom.save(self._registrar.term)
        self._registrar.publish({})
        spreading = asyncio.create_task(self._spread_news())
        cpu = CpuShare(self._budget)
        threading.Thread(target=self._registrar.train_agents, args=[cpu], daemon=True).start()
        announce(listener.get_port())
        while not stopping.is_set():
            cpu.charge()
            self._end_stale_sessions()
            await asyncio.to_thread(
                self._keep_the_books, {name: each.since for name, each in self._seated.items()}, cpu
            )
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), ROUND_SECONDS)
        spreading.cancel()
        listener.close()
        await self._send_everyone_home()

    def _keep_the_books(self, online: dict[str, float], cpu: CpuShare) -> None:
        try:
            self._registrar.follow_edits()
            self._registrar.publish(online)
        except Exception:  # the class plays on, and the next round tries again
            log.exception("the roll could not be kept")
        cpu.charge()

    async def _spread_news(self) -> None:
        """The server alone watches the folder. It tells each game when there is something new to read."""
        before = None
        while True:
            with suppress(ExplorerError):
                room, stamps = (
                    self._classroom.load(Room),
                    [self._classroom.stamp(each) for each in (Term, Roster)],
                )
                now = room, room.is_watching(room.watched), stamps, len(self._registrar.term.open_labs())
                for console in self._seated.values() if now != before else ():
                    console.nudge(NEWS)
                before = now
            await asyncio.sleep(NEWS_SECONDS)

    def _end_stale_sessions(self) -> None:
        for name, console in self._seated.items():
            if time.monotonic() > console.last_input + self._setup.idle_seconds:
                console.end("You were idle for a while. Log in again to go on.")
            elif self._accounts.record(name) != console.student.record:
                console.end("The instructor has reset, renamed or removed this name.")

    async def _send_everyone_home(self) -> None:
        consoles = list(self._seated.values())
        for console in consoles:
            console.end("The server is stopping. Your games are saved.")
        await asyncio.gather(*[console.task for console in consoles if console.task])
        await asyncio.sleep(0.1)  # lets the goodbyes go out
        for connection in list(self._connections):
            connection.ssh.close()
        self._registrar.publish({}, running=False)

    async def _seat(self, console: Console) -> None:
        name = console.student.name
        while (earlier := self._seated.get(name)) and earlier.task:  # it saves the game that this one resumes
            earlier.end("You have logged in somewhere else.")
            await asyncio.wait([earlier.task])
        if console.is_ending or self._accounts.record(name) != console.student.record:
            return console.say_goodbye("Please log in again.", status=1)
        if len(self._seated) >= self.capacity.students:
            return console.say_goodbye("The server is full. Try again in a moment.", status=1)
        self._seated[name] = console
        log.info("%s: logged in", name)
        try:
            await console.play(self._forks, partial(Ticket, self._classroom, name))
        except OSError:
            log.exception("%s: could not start", name)
            console.say_goodbye("The server could not start your game. Try again in a moment.", status=1)
        finally:
            del self._seated[name]
            log.info("%s: left", name)
