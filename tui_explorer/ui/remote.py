"""Running the app on a pty that is not the process's own, so that one process can serve several."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from textual import events
from textual.geometry import Size

from tui_explorer.ui.app import ExplorerApp
from tui_explorer.ui.terminal import ThriftyDriver

RESIZED, NEWS = b"\xff", b"\xfe"  # typed into the pty in place of signals; neither is ever part of UTF-8
MODES = (1000, 1003, 1006, 1015, 1004, 2004)  # mouse reports of each kind, focus and pasting
# Around them: the other screen, the cursor, wrapping, and the keyboard protocol.
TAKE_TERMINAL = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[>25u" + "".join(f"\x1b[?{mode}h" for mode in MODES)
RESTORE_TERMINAL = "".join(f"\x1b[?{mode}l" for mode in MODES) + "\x1b[<u\x1b[?1049l\x1b[?25h\x1b[?7h\x1b[0m"


def run_on_pty(app: ExplorerApp, pty: TextIO, catch_up: Callable[[], None]) -> None:
    """The pty must be in raw mode. It returns when the player leaves, or the far end closes."""

    class PtyDriver(ThriftyDriver):
        def start_application_mode(self) -> None:
            self.write(TAKE_TERMINAL)
            self.listen(pty.fileno(), pty)
            self._report_size()
            app.call_later(catch_up)

        def heard(self, data: bytes) -> None:
            if not data:
                app.put_away_and_exit()
            if RESIZED in data:
                self._report_size()
            if NEWS in data:
                app.call_later(catch_up)

        def _report_size(self) -> None:
            with suppress(OSError):
                size = Size(*os.get_terminal_size(pty.fileno()))
                self.send_message(events.Resize(size, size))

        def disable_input(self) -> None:
            self.stop_listening()

        def stop_application_mode(self) -> None:
            self.stop_listening()
            self.write(RESTORE_TERMINAL)
            self.flush()

    try:
        columns, rows = os.get_terminal_size(pty.fileno())
    except OSError:  # it has closed already
        return
    app.driver_class = PtyDriver
    app.run(size=(columns, rows))
