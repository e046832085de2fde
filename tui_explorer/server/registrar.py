"""Keeping the class board up to date. One writer serves every screen that shows it."""

import logging
import os
from collections.abc import Collection

from msgspec.structs import replace

from tui_explorer.errors import ExplorerError
from tui_explorer.lab.classroom import Board, Classroom
from tui_explorer.lab.lab_file import Lab
from tui_explorer.lab.standing import Standing
from tui_explorer.play.cpu import CpuShare
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve

log = logging.getLogger(__name__)


class Registrar:
    def __init__(self, classroom: Classroom, lab: Lab) -> None:
        self._classroom, self._lab = classroom, lab
        self._known: dict[str, tuple[int, Standing]] = {}
        self._agent: dict[str, float] = {}
        self._published: Board | None = None
        self._problem = ""

    def train_agents(self, cpu: CpuShare) -> None:
        for lab_level in self._lab.levels:
            level = lab_level.level()
            run = Run(level, resolve(level, lab_level.lock)).finish(lambda share: cpu.rest_behind_all())
            self._agent = self._agent | {lab_level.id: lab_level.solver().evaluate(run.policy()).score}

    def publish(self, online: Collection[str], running: bool = True) -> None:
        standings = [replace(self._standing(name), online=name in online) for name in self._classroom.names()]
        board = Board(standings, self._agent, os.getpid() if running else 0)
        if board != self._published:
            try:
                self._classroom.save(board)
                self._published, self._problem = board, ""
            except ExplorerError as error:  # the next round tries again
                if str(error) != self._problem:
                    log.error("%s", error)
                self._problem = str(error)

    def _standing(self, name: str) -> Standing:
        try:
            changed = self._classroom.home(name).scorebook.stat().st_mtime_ns
        except OSError:
            changed = 0
        if name not in self._known or self._known[name][0] != changed:
            self._known[name] = (changed, self._classroom.standing(self._lab, name))
        return self._known[name][1]
