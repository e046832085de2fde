"""The questions asked at login."""

import asyncio
import hmac
import logging
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.roster import clean_login
from tui_explorer.server.accounts import (
    HASHER,
    TEMPORARY,
    UNREADABLE,
    Accounts,
    is_password,
    normalised,
)

log = logging.getLogger(__name__)

TRIES = 3  # for one connection
SHORTEST_PASSWORD, LONGEST_PASSWORD = 6, 200
FIRST_DELAY, LONGEST_DELAY = 1.0, 8.0
LONGEST_LINE = 8
FORGIVEN_AFTER = 300.0


class Prompt(NamedTuple):
    note: str
    label: str
    echo: bool = False
    is_trusted: bool = False  # the class code or a password has been given


class Admitted(NamedTuple):
    name: str
    record: str


Dialogue = AsyncGenerator[Prompt | Admitted, str]


@dataclass
class Login:
    """A dialogue, and how far it has got."""

    dialogue: Dialogue
    step: Prompt | Admitted

    async def answer(self, typed: str) -> None:
        self.step = await self.dialogue.asend(typed)


@dataclass
class Misses:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    delay: float = 0.0
    until: float = 0.0
    waiting: int = 0

    @asynccontextmanager
    async def in_line(self) -> AsyncIterator[None]:
        if self.waiting >= LONGEST_LINE:
            raise ExplorerError(
                "someone is guessing at this name", "Try again shortly, and tell your instructor."
            )
        self.waiting += 1
        try:
            async with self.turn:
                yield
        finally:
            self.waiting -= 1

    def add(self) -> None:
        is_fresh = time.monotonic() > self.until + FORGIVEN_AFTER
        self.delay = FIRST_DELAY if is_fresh or not self.delay else min(2 * self.delay, LONGEST_DELAY)
        self.until = time.monotonic() + self.delay

    async def wait(self) -> None:
        await asyncio.sleep(max(self.until - time.monotonic(), 0))


class Gate:
    """No address is ever slowed as a whole, because a class shares one."""

    def __init__(self, accounts: Accounts, code: str) -> None:
        self._accounts, self._code = accounts, code
        self._guesses: defaultdict[tuple[str, str], Misses] = defaultdict(Misses)
        self._wrong_codes = Misses()
        self._hashing = ThreadPoolExecutor(2, "hashing")

    async def dialogue(self, typed_name: str, address: str) -> Dialogue:
        """Yields prompts, is sent their answers, and ends by yielding Admitted or raising."""
        name = clean_login(typed_name)
        record, note = self._accounts.record(name), ""
        if record == UNREADABLE:
            log.error("%s: cannot read the account file", name)
            raise ExplorerError("the server cannot read this account", "Ask your instructor.")
        if record is None:
            prompt = Prompt(f"Welcome, {name}. You are new here.", "Class code: ", echo=True)
        else:
            prompt = Prompt(
                f"Welcome back, {name}. If that is not you, log in with another name.", "Password: "
            )
        for _ in range(TRIES):
            answer = yield prompt
            if await (
                self._check_code(answer) if record is None else self._check_password(address, record, answer)
            ):
                break
            log.info("%s: wrong %s", name, "class code" if record is None else "password")
            prompt = prompt._replace(note="That is not right.")
        else:
            raise ExplorerError("too many wrong answers", "Ask your instructor.")

        if record is None or record.startswith(TEMPORARY):
            for _ in range(TRIES):
                password = normalised((yield Prompt(note, "Choose a password: ", is_trusted=True)))
                is_known = self._is_code(password) or password == answer
                if not password.isprintable():  # the password method cannot carry it
                    note = "Use no arrow keys, Tab or Esc."
                elif is_known or not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
                    note = f"Use {SHORTEST_PASSWORD} characters or more, and not one that you were given."
                elif normalised((yield Prompt("", "Type it again: ", is_trusted=True))) != password:
                    note = "The two were not the same."
                else:
                    break
            else:
                raise ExplorerError("no password was chosen", "Log in again.")
            hashed = await asyncio.get_running_loop().run_in_executor(self._hashing, HASHER.hash, password)
            if record is None:
                self._accounts.create(name, hashed)
            elif self._accounts.record(name) == record:
                self._accounts.store(name, hashed)
            record = hashed
        if self._accounts.record(name) != record:
            raise ExplorerError("this name's password has just changed", "Log in again.")
        yield Admitted(name, record)

    def _is_code(self, typed: str) -> bool:
        return hmac.compare_digest(typed.strip().casefold().encode(), self._code.casefold().encode())

    async def _check_code(self, typed: str) -> bool:
        """The right code never waits, so guessing cannot keep a class out."""
        if self._is_code(typed):
            return True
        self._wrong_codes.add()
        await self._wrong_codes.wait()
        return False

    async def _check_password(self, address: str, record: str, password: str) -> bool:
        """Guesses at one password from one address take turns, so opening more connections gains nothing."""
        misses = self._guesses[record, address]
        async with misses.in_line():
            await misses.wait()
            misses.add()  # first, in case the guesser hangs up early
            if await asyncio.get_running_loop().run_in_executor(self._hashing, is_password, record, password):
                misses.delay = misses.until = 0.0
                return True
        await misses.wait()
        return False
