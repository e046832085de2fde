"""What the instructor opens from the board: a round on the big screen, and one student's screen."""

import os
import time
from collections import Counter, defaultdict
from contextlib import suppress

import msgspec
from msgspec.structs import replace
from textual.app import ComposeResult

from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.room import Member, Roll, Room
from tui_explorer.lab.rounds import Moves, Round
from tui_explorer.ui.commands import ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views import rounds
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Lines, Verbatim
from tui_explorer.ui.views.classroom import mistake_map
from tui_explorer.ui.views.scene import Patch, Scene
from tui_explorer.world.game import Game
from tui_explorer.world.model import FAILS

FRAME_SECONDS = 0.25
END = Command("end", ENTER, "End it", "End the round now")


def change_room(classroom: Classroom, **changes: object) -> None:
    classroom.save(replace(classroom.load(Room), **changes))


class RoundBoard(Page):
    ABOUT = """
        Each robot shows its student's initials, or how many share the cell. Q is the agent, which has had
        20,000 moves of practice on this map. The round ends when the time is up or everyone has finished.
    """
    PANES = ("board side",)
    OFFERS = (END,)

    def __init__(self, classroom: Classroom, round_: Round) -> None:
        super().__init__()
        self._classroom, self._round, self._moves = classroom, round_, Moves(classroom, round_)
        self._games: dict[str, Game] = {}
        self._names = classroom.load(Roll).shown_names()

    def on_mount(self) -> None:
        self.set_interval(FRAME_SECONDS, self._look)

    def _look(self) -> None:
        if self._round.placings is None:
            with self.attempt():
                roll, self._games = self._classroom.load(Roll), self._moves.games()
                playing = [self._games.get(member.login) for member in roll.members if member.since]
                self._names = roll.shown_names()
                if not self._round.is_on or (playing and all(game and game.over for game in playing)):
                    self.action_end()

    def action_end(self) -> None:
        if self._round.placings is None:
            placings, mistakes = self._moves.judged()
            ended = replace(self._round, placings=placings, mistakes=mistakes)
            change_room(self._classroom, round=ended)
            self._round = ended

    def footer(self) -> list[Command]:
        return [END] if self._round.placings is None else []

    def heading(self) -> TitleBar:
        return TitleBar(("Class against the agent",), rounds.clock(self._round))

    def hint(self) -> str:
        if self._round.placings is not None:
            return rounds.class_result(self._round)
        return f"{sum(game.over for game in self._games.values())} of {len(self._games)} have finished."

    def draw(self) -> None:
        round_, level = self._round, self._moves.level
        board = presenter_for(level).board
        if round_.placings is not None:
            self.show(
                "board", mistake_map(level, Counter(dict(round_.mistakes)), board), "Where most went wrong"
            )
            self.show("side", rounds.ranking(round_, self._names, ""), "Ranking by skill")
            return
        agent = round_.agent_game(level)
        if time.time() < round_.starts:
            self.show("board", rounds.countdown(round_), "Get ready")
        else:
            self.show("board", board(Scene(level, rival=agent.state, patches=self._robots())), level.name)
        self.show("side", rounds.runners(self._games, agent, self._names), "Playing")

    def _robots(self) -> dict[int, Patch]:
        there, fallen = (
            defaultdict(list),
            {game.state for game in self._games.values() if game.ending == FAILS},
        )
        for login, game in self._games.items():
            there[game.state].append(self._names.get(login, login))
        return {
            state: Patch(
                rounds.initials(names[0]) if len(names) == 1 else f"×{len(names)}",
                "error" if state in fallen else "accent",
                True,
            )
            for state, names in there.items()
        }


class WatchScreen(Page):
    ABOUT = "A copy of the student's screen. Your keys do not reach it, and they see that you are watching."

    def __init__(self, classroom: Classroom, member: Member, name: str) -> None:
        super().__init__()
        self._classroom, self._login, self._called = classroom, member.login, name
        self._lines: list[Line] = []

    def body(self) -> ComposeResult:
        yield Pane("mirror", classes="")

    def on_mount(self) -> None:
        with self.attempt():
            with suppress(OSError):
                self._classroom.screen(self._login).unlink(missing_ok=True)
                self._classroom.hand(self._login).unlink(missing_ok=True)
            change_room(self._classroom, watched=self._login, watcher=os.getpid())
        self.set_interval(FRAME_SECONDS, self._look)

    def _look(self) -> None:
        with suppress(OSError, msgspec.DecodeError):
            self._lines = msgspec.json.decode(
                self._classroom.screen(self._login).read_bytes(), type=list[Line]
            )
        self.redraw()

    def put_away(self) -> None:
        with self.attempt():
            change_room(self._classroom, watched="")

    def action_leave(self) -> None:
        self.put_away()
        super().action_leave()

    def heading(self) -> TitleBar:
        members = self._classroom.load(Roll).members
        is_there = any(each.since for each in members if each.login == self._login)
        return TitleBar((f"Watching {self._called}",), "read-only" if is_there else "not logged in")

    def draw(self) -> None:
        waiting = Lines([[], [("Waiting for their screen.", "muted")]])
        self.show("mirror", Verbatim(self._lines) if self._lines else waiting)
