"""Running the app as a whole process."""

import gc
import os
import signal
import sys
import threading
from typing import NoReturn

from tui_explorer.errors import ExplorerError
from tui_explorer.locales import takes_unicode
from tui_explorer.ui.app import ExplorerApp


def prepare_terminal() -> bool:
    """Call before the app is made. Returns whether the terminal's locale has Unicode."""
    if not (os.isatty(0) and os.isatty(2)):
        raise ExplorerError("the game needs a terminal", "Run it in one; over SSH, use ssh -t.")
    for name in ("COLUMNS", "LINES"):  # if exported, they would freeze the size
        os.environ.pop(name, None)
    return takes_unicode(sys.stderr)


def collect_rarely() -> None:
    gc.freeze()
    gc.enable()
    gc.set_threshold(5000, 20, 500)


def launch(app: ExplorerApp) -> NoReturn:
    """Ends the process without waiting for a compile or a solver that is still at work."""

    def leave(*_: object) -> NoReturn:
        app.put_away()
        os._exit(app.return_code or 0)

    def stop(*_: object) -> None:
        stopping.set()
        app.exit_from_signal()

    stopping = threading.Event()
    sys.setswitchinterval(0.0005)  # compiling is Python code on another thread: have it yield to keys
    collect_rarely()
    if sys.platform != "win32":
        from tui_explorer.ui.terminal import LocalDriver, watch_for_hang_up, watch_for_stall

        app.driver_class = LocalDriver
        signal.signal(signal.SIGHUP, leave)
        watch_for_hang_up(leave)
        watch_for_stall(stopping, leave)
    for polite in (signal.SIGTERM, signal.SIGINT):
        signal.signal(polite, stop)
    app.run()
    app.put_away()
    if problem := app.player.writes.problem:
        print(problem, file=sys.stderr, flush=True)
    elif app.player.enrolment and app.player.enrolment.hand_in:
        print(f"Your work is in {app.player.enrolment.hand_in}", file=sys.stderr, flush=True)
    leave()
