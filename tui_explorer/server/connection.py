"""One SSH connection. It offers a login and a terminal, and asyncssh refuses all else by default."""

import asyncio
from collections.abc import Awaitable, Callable

import asyncssh

from tui_explorer.errors import ExplorerError
from tui_explorer.server.console import Console
from tui_explorer.server.login import Admitted, Gate, Login, Prompt

Challenge = bool | tuple[str, str, str, list[tuple[str, bool]]]
MOST_LOGINS = 3  # restarts of the questions, or tries by the password method
LOGIN_SECONDS = 120
PASSWORD_HINT = "That is not right. If you are new here, give the class code as your password.\n"


class Connection(asyncssh.SSHServer):
    def __init__(
        self,
        gate: Gate,
        seat: Callable[[Console], Awaitable[None]],
        open_ones: dict["Connection", None],
        most: int,
    ) -> None:
        self._gate, self._seat, self._open, self._most = gate, seat, open_ones, most
        self._login: Login | None = None
        self._logins = 0
        self._console: Console | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.ssh = conn
        self._open[self] = None
        self._deadline = asyncio.get_running_loop().call_later(LOGIN_SECONDS, self._end_unfinished_login)
        if len(self._open) > self._most:
            # The oldest that is not playing makes room, so silent connections cannot fill the server.
            idle = next(each for each in self._open if not each.is_playing)
            del self._open[idle]
            idle.ssh.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.pop(self, None)
        self._deadline.cancel()

    def _end_unfinished_login(self) -> None:
        if not self._is_admitted:
            self._refuse("The login took too long. Log in again.")

    @property
    def _is_admitted(self) -> bool:
        return self._login is not None and isinstance(self._login.step, Admitted)

    @property
    def is_playing(self) -> bool:
        task = self._console and self._console.task
        return bool(self._is_admitted and task and not task.done())

    def kbdint_auth_supported(self) -> bool:
        return True

    async def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> Challenge:
        return _challenge(await self._begin(username))

    async def validate_kbdint_response(
        self, username: str, responses: "asyncssh.auth.KbdIntResponse"
    ) -> Challenge:
        return len(responses) == 1 and _challenge(await self._answer(responses[0]))

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        """This method carries one answer. If a password is then to be chosen, the console asks for it."""
        step = await self._begin(username) and await self._answer(password)
        if isinstance(step, Prompt) and not step.is_trusted:
            self.ssh.send_auth_banner(PASSWORD_HINT)
            return False
        return step is not None

    async def _begin(self, username: str) -> Prompt | Admitted | None:
        self._logins += 1
        self._login = None
        try:
            if self._logins > MOST_LOGINS:
                raise ExplorerError("too many wrong answers", "Ask your instructor.")
            dialogue = self._gate.dialogue(username, self.ssh.get_extra_info("peername", ("",))[0])
            self._login = Login(dialogue, await anext(dialogue))
        except ExplorerError as error:
            self._refuse(str(error))
        return self._login.step if self._login else None

    async def _answer(self, typed: str) -> Prompt | Admitted | None:
        if (login := self._login) is None:
            return None
        try:
            await login.answer(typed)
        except ExplorerError as error:
            self._refuse(str(error))
            return None
        return login.step

    def _refuse(self, reason: str) -> None:
        self.ssh.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, reason)

    def session_requested(self) -> Console | bool:
        is_choosing = self._console is not None and not self._is_admitted  # only one console may ask
        if self._login is None or self.is_playing or is_choosing:
            return False
        self._console = Console(self._login, self._seat)
        return self._console


def _challenge(step: Prompt | Admitted | None) -> Challenge:
    if isinstance(step, Prompt):
        return "", step.note, "", [(step.label, step.echo)]
    return step is not None
