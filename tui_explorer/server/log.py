"""One log file for the server and all of its students' processes."""

import logging
from logging.handlers import WatchedFileHandler

from tui_explorer.lab.classroom import OWNER_ONLY, Classroom


def start_log(classroom: Classroom) -> None:
    classroom.log.touch(OWNER_ONLY)
    handler = WatchedFileHandler(classroom.log, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.raiseExceptions = False  # a full disk must not print on a student's screen
    logging.getLogger().addHandler(handler)
    logging.getLogger("tui_explorer").setLevel(logging.INFO)
