"""Reading a password from a student's terminal, before any game has it."""

import asyncio

from tui_explorer.errors import ExplorerError

ENTER, ERASE, ERASE_ALL, CANCEL = b"\r\n", b"\b\x7f", b"\x15", b"\x03\x04"
MOST_BYTES = 4096


class HiddenInput:
    """Nothing is echoed, and keys typed ahead are kept."""

    def __init__(self) -> None:
        self._keys: asyncio.Queue[int] = asyncio.Queue(MOST_BYTES)

    def feed(self, data: bytes) -> None:
        for byte in data[: MOST_BYTES - self._keys.qsize()]:
            self._keys.put_nowait(byte)

    async def line(self) -> str:
        typed = b""
        while (byte := await self._keys.get()) not in ENTER or not typed:  # Enter may be CR and LF
            if byte in CANCEL:
                raise ExplorerError("no password was chosen", "Log in again.")
            if byte in ERASE:
                typed = typed.decode(errors="surrogateescape")[:-1].encode(errors="surrogateescape")
            elif byte in ERASE_ALL:
                typed = b""
            elif byte not in ENTER and len(typed) < MOST_BYTES:
                typed += bytes([byte])
        return typed.decode(errors="replace")
