"""A round, as a student plays it."""

import time

from tui_explorer.lab.classroom import Classroom
from tui_explorer.lab.room import Roll
from tui_explorer.lab.rounds import Moves, Round
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views import rounds, words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines
from tui_explorer.ui.views.scene import Scene

RULES = (
    "One game, on a map that nobody has seen.",
    "Everyone has the same dice, and so has the agent, Q.",
    "Skill decides, and speed does not: think, but finish in time.",
)


class RoundScreen(Page):
    ABOUT = " ".join(RULES) + " Skill is par less what your mistakes cost, on average over the dice."
    needs_its_level = False
    PANES = ("board side",)
    OFFERS = (Command("move", ARROWS, "Move", ALSO_LETTERS),)

    def __init__(self, classroom: Classroom, login: str, round_: Round) -> None:
        super().__init__()
        self._classroom, self._login = classroom, login
        self._begin(round_)

    def _begin(self, round_: Round) -> None:
        self._round, self._moves = round_, Moves(self._classroom, round_)
        self._game = self._moves.game_of(self._login)
        self.session.player.writes.submit(lambda: self._moves.add(self._login))  # the board sees who is in

    def follow(self, round_: Round) -> None:
        if round_.starts != self._round.starts:
            self._begin(round_)
        self._round = round_
        self.redraw()

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def _tick(self) -> None:
        if self._round.placings is None and self.is_active:
            self.redraw()

    def heading(self) -> TitleBar:
        return TitleBar(("Round",), rounds.clock(self._round), words.status(self._game))

    def hint(self) -> str:
        if self._round.placings is not None:
            return rounds.own_result(self._round, self._login)
        if self._game.over or not self._round.is_on:
            return "The ranking comes when the round ends."
        return presenter_for(self._game.level).last_move(self._game) if self._game.moves else ""

    def draw(self) -> None:
        round_, level = self._round, self._moves.level
        if time.time() < round_.starts:
            self.show("board", rounds.countdown(round_), "Class against the agent")
        else:
            # The agent has the same dice, so its robot would give them away to anyone who waited.
            rival = round_.agent_game(level).state if self._game.over else None
            self.show(
                "board", presenter_for(level).game_board(Scene(level, rival=rival), self._game), level.name
            )
        if round_.placings is None:
            self.show("side", Lines([line for rule in RULES for line in ([], [(rule, "")])]), "How it goes")
        else:
            self.show(
                "side",
                rounds.ranking(round_, self._classroom.load(Roll).shown_names(), self._login),
                "Ranking",
            )

    def action_move(self, direction: int) -> None:
        if self._round.is_on and time.time() >= self._round.starts and not self._game.over:
            self._moves.add(self._login, direction)
            self._game.move(direction)
