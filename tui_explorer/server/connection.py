"""One SSH connection. It offers a login and a terminal, and asyncssh refuses all else by default."""

from collections.abc import Awaitable, Callable

import asyncssh

from tui_explorer.errors import ExplorerError
from tui_explorer.server.console import Console
from tui_explorer.server.login import Admitted, Dialogue, Gate, Prompt

Challenge = bool | tuple[str, str, str, list[tuple[str, bool]]]
MOST_LOGINS = 3  # restarts of the questions


class Connection(asyncssh.SSHServer):
    def __init__(
        self,
        gate: Gate,
        seat: Callable[[Console], Awaitable[None]],
        open_ones: dict["Connection", None],
        most: int,
    ) -> None:
        self._gate, self._seat, self._open, self._most = gate, seat, open_ones, most
        self._dialogue: Dialogue | None = None
        self._logins = 0
        self._student: Admitted | None = None
        self._console: Console | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.ssh = conn
        self._open[self] = None
        if len(self._open) > self._most:
            # The oldest that is not playing makes room, so silent connections cannot fill the server.
            idle = next(each for each in self._open if not each.is_playing)
            del self._open[idle]
            idle.ssh.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.pop(self, None)

    @property
    def is_playing(self) -> bool:
        return bool(self._console and self._console.task and not self._console.task.done())

    def kbdint_auth_supported(self) -> bool:
        return True

    async def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> Challenge:
        self._logins += 1
        if self._logins > MOST_LOGINS:
            self.ssh.close()
            return False
        self._dialogue = self._gate.dialogue(username, self.ssh.get_extra_info("peername", ("",))[0])
        return await self._challenge(anext(self._dialogue))

    async def validate_kbdint_response(
        self, username: str, responses: "asyncssh.auth.KbdIntResponse"
    ) -> Challenge:
        if self._dialogue is None or len(responses) != 1:
            return False
        return await self._challenge(self._dialogue.asend(responses[0]))

    async def _challenge(self, next_step: Awaitable[Prompt | Admitted]) -> Challenge:
        try:
            step = await next_step
        except ExplorerError as error:
            self.ssh.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, str(error))
            return False
        if isinstance(step, Admitted):
            self._student, self._dialogue = step, None
            return True
        return "", step.note, "", [(step.label, step.echo)]

    def session_requested(self) -> Console | bool:
        if self._student is None or self.is_playing:
            return False
        self._console = Console(self._student, self._seat)
        return self._console
