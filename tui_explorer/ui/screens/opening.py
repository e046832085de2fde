"""The opening's screen."""

from itertools import count

from textual.app import ComposeResult
from textual.containers import Center

from tui_explorer.play.opening import Opening, Step
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.narration import narration
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.ui.views.welcome import Caption, Logo

WALK = Command("walk", ARROWS, "Walk", ALSO_LETTERS)
GO_ON = Command("go_on", ENTER, "Go on", "Go to the next step, once this one is done")
TRAIN = Command("train", "t", "Train", "In the room: let the robot walk by itself")
SPEED_UP, TOP_SPEED = 1.35, 250  # in steps a second: the gain in each second, and the most


class OpeningScreen(Page):
    ABOUT = """
        Three minutes in which you do by hand what a learning robot does. Follow the two lines below the map.

        You can play it again from the home screen.
    """
    OFFERS = (WALK, GO_ON, TRAIN)
    LEAVE = Command("leave", "escape,q", "Skip", "Skip the rest of the opening")

    def __init__(self) -> None:
        super().__init__()
        self.opening = Opening()

    def body(self) -> ComposeResult:
        self._logo, self._table = Pane("logo", Logo(), classes=""), Center(Pane("numbers"))
        self._table.display = False
        yield from (self._logo, Pane("stage"), self._table, Pane("caption"))

    def heading(self) -> TitleBar:
        return TitleBar(
            ("The opening",), " ".join("●" if step <= self.opening.step else "○" for step in Step)
        )

    def draw(self) -> None:
        opening = self.opening
        level, game, written = opening.level, opening.game, opening.written
        presenter = presenter_for(level)
        self._logo.display, self._table.display = opening.step == Step.REWARD, opening.is_dark
        if opening.is_dark:
            agent, lit = opening.agent, (written.state, written.action) if written and written.new else None
            scene = Scene(level, agent=agent, known=opening.lit_cells, paid=frozenset("G"))
            table = TableView(agent, game.state, game.state, lit, corner="cell", starred=False)
            is_named = (opening.step, opening.is_step_done) >= (Step.Q, True)
            self.show("numbers", table, "The Q-table" if is_named else "What the robot knows")
            board = presenter.game_board(scene, game)
        elif opening.step == Step.EPSILON:
            odd = written.state if written and opening.is_step_done else None
            board = presenter.board(Scene(level, rival=opening.run.state, agent=opening.agent, lit=odd))
        else:
            rival = opening.rival.state if opening.rival else None
            board = presenter.game_board(Scene(level, rival=rival), game)
        self.show("stage", board, level.name)
        prompt = "Enter: your first mission" if opening.is_over else "Enter: go on"
        self.show("caption", Caption(narration(opening)), prompt if opening.is_step_done else "")

    def footer(self) -> list[Command]:
        opening = self.opening
        wanted = {WALK: opening.is_steered, GO_ON: opening.is_step_done, TRAIN: opening.awaits_training}
        return [command for command, is_wanted in wanted.items() if is_wanted]

    def action_walk(self, direction: int) -> None:
        self.opening.move(direction)

    def action_train(self) -> None:
        if not self.opening.awaits_training:
            return
        seconds = self.session.player.limits.frame_seconds
        clock = count(0, seconds)

        def tick() -> None:
            if not self.opening.train(round(seconds * min(25 * SPEED_UP ** next(clock), TOP_SPEED))):
                timer.stop()
            self.explorer.request_redraw()

        timer = self.set_interval(seconds, tick)
        tick()

    def action_go_on(self) -> None:
        if not self.opening.is_over:
            self.opening.go_on()
            return
        from tui_explorer.ui.screens.missions.listing import MissionsScreen, open_mission

        home = self.explorer.start_from_home()
        assert isinstance(home, Page)
        if mission := self.session.player.campaign.next_mission():
            open_mission(home, mission)
        else:
            self.explorer.push_screen(MissionsScreen())

    def action_leave(self) -> None:
        self.explorer.start_from_home()
