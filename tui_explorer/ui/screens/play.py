"""The main screen: the board, the Q-table, the training curves and the scoreboard."""

from functools import partial

from textual.timer import Timer

from tui_explorer.errors import ExplorerError
from tui_explorer.play.pace import FULL_SPEED, speed_name
from tui_explorer.play.session import AUTOSAVE_SECONDS
from tui_explorer.training.agent import Agent
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ENTER, MOVE, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.hints import play_hint
from tui_explorer.ui.screens.navigation import LAB, LEVELS, RACE, REVIEW, STEP, TOOLS, Navigation
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts import training
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.q_table import OVERLAY, SCROLLING, QTable
from tui_explorer.ui.screens.parts.steering import Steering
from tui_explorer.ui.screens.parts.training import WHILE_TRAINING, Training
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Stack
from tui_explorer.ui.views.fog import attempts_view
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.ui.views.training import TrainingView
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridSpec

RESTART = Command("restart", "r", "Restart", "Start a new game")
PROCEED = Command("proceed", ENTER, "Go on", "After a game: the next level, or another try")
FOG = Command("fog", "b", "Fog", "Play as blind as the agent, or lift the fog")
WATCH = Command("watch", "g", "Agent plays", "Watch the agent play this game", spoils=True)


class PlayScreen(Page):
    ABOUT = """
        Steer the robot @ to the goal G. Your score is the sum of the rewards, and par is the best score
        that anyone can expect. Then press t: an agent that cannot see the map learns it by trial and error.

        Q(state, move) is the agent's estimate of the score to come, and * marks its best move. The map shows
        that move as an arrow, shaded by its value. The training score includes the random moves that the
        agent makes with chance ε; the greedy score is what it expects without them.
    """
    LEAVE = commands.QUIT
    OFFERS = (
        *(MOVE, training.TRAIN, LAB, RACE, STEP, RESTART, LEVELS, REVIEW, commands.QUIZ, FOG, WATCH),
        *(training.TUNE, OVERLAY, *TOOLS, *WHILE_TRAINING, training.TAKE_ADVICE, training.NEXT_WORKER),
        *(training.PREVIOUS_WORKER, PROCEED, commands.REPEAT, training.SAVE, training.LOAD, commands.EXPORT),
        *SCROLLING,
    )

    def __init__(self, guest: Agent | None = None) -> None:
        super().__init__()
        self._guest = guest
        self._demo: Game | None = None
        self._autosave: Timer | None = None
        self.table = QTable(self, lambda: self.session.game.state)
        self.steering = Steering(self, lambda: self.session.game.state, self._play, self.table.follow_robot)
        self.training, self.navigation, self.animation = Training(self), Navigation(self), Animation(self)

    @property
    def shows_answer(self) -> bool:
        return self.table.shows_answer

    def on_pane_wheeled(self, message: Pane.Wheeled) -> None:
        self.table.wheeled(message)

    def session_opened(self) -> None:
        self._end_demo()
        self.table.follow_robot()
        self.table.overlay = "learned"
        if self._guest:
            self.training.adopt(self._guest)
            self._guest = None
        snapshot = self.session.workers.snapshot
        has_rival = snapshot is not None and snapshot.status not in ("stopped", "loaded")
        if self.session.fog and not self.session.agent_hidden and not has_rival:
            self.session.train(speed=FULL_SPEED)
        is_resumed = bool(self.session.game.moves)
        self.message = "Your unfinished game is back. Press r for a new one." if is_resumed else ""
        if self.session.unfinished.kept("draft", GridSpec):
            self.message = "You have a draft of this level in the editor. Press E to go on with it."
        self.navigation.resume_race()

    # Drawing.

    def heading(self) -> TitleBar:
        session, speed = self.session, f"speed {speed_name(self.session.workers.speed)}"
        solving = "" if (share := self.explorer.solving.share) is None else f"solving {share:.0%} (x stops)"
        status = words.status(self._demo, "Agent") if self._demo else words.status(session.game)
        return TitleBar((f"seed {session.seed}",), solving or speed, status)

    def draw(self) -> None:
        session, snapshot = self.session, self.session.workers.snapshot
        level, game, fog, demo = session.level, session.game, session.fog, self._demo
        learned = snapshot.agent if snapshot else None
        shown = self.table.on_the_board(learned)
        rival = demo.state if demo else snapshot.state if snapshot else None
        banner = self.presenter.banner(demo, "The agent") if demo else ()
        scene = Scene(level, rival=rival, agent=shown, choice=self.steering.choice, banner=banner)
        if fog:
            scene, shown = Scene(level, known=fog.known, paid=fog.paid), None
        remark = " · fog" if fog else " · optimal values" if shown and self.table.overlay == "optimal" else ""
        if game in session.helped:
            remark = words.HELPED + remark
        self.show("board", self.presenter.game_board(scene, game), level.name + remark)

        if fog:
            self.show("side", attempts_view(fog.scores, snapshot, session.par), "Attempts")
        else:
            # A table that was not learned is the solver's, or copied from it, and would give the moves away.
            theirs = session.rival.agent
            self._draw_table(theirs if theirs.chosen is None else learned or session.blank)

        yours = session.results.best_score if level.model.deterministic else session.results.best_skill
        workers = tuple((worker.number, worker.snapshot) for worker in session.workers.all)
        selected = session.workers.selected.number if session.workers.selected else 0
        attempts, goal = fog.scores if fog else (), self.presenter.training_goal
        self.show("main", TrainingView(workers, selected, session.par, yours, attempts, goal), "Training")
        greedy = snapshot.greedy_score if snapshot else None
        self.show("aside", self.presenter.scoreboard(session, greedy), "You vs agent")

    def _draw_table(self, agent: Agent) -> None:
        session, snapshot = self.session, self.session.workers.snapshot
        here = (self._demo or session.game).state
        notes: list[Line] = []
        lit = None
        if snapshot and snapshot.remark:
            notes = [[(snapshot.remark, "warning")]]
        elif snapshot and snapshot.active and snapshot.update:
            notes = words.brief_update(session.level, snapshot.update)
            lit = snapshot.update.state, snapshot.update.action
        table, title = self.table.view(
            TableView(agent, self.table.focus(here), here, lit), self.steering.choice
        )
        if snapshot and agent is snapshot.agent and self.table.overlay == "learned":
            title += f" · worker {self.training.worker.number}"
        self.show("side", Stack(table, notes, rows=3 if snapshot and snapshot.active else 0), title)

    def hint(self) -> str:
        return play_hint(self.session, self._demo, is_choosing=self.steering.choice is not None)

    def footer(self) -> list[Command]:
        """What matters now comes first."""
        workers, first = self.session.workers, list[Command]()
        if workers.snapshot and workers.snapshot.active:
            first = [*WHILE_TRAINING, training.NEXT_WORKER] if len(workers.all) > 1 else [*WHILE_TRAINING]
        elif workers.snapshot and workers.snapshot.advice:
            first = [training.TAKE_ADVICE, MOVE, LAB, WATCH, training.TUNE]
        elif workers.snapshot:
            first = [MOVE, LAB, WATCH, RACE, training.TRAIN, LEVELS]
        hidden = (*first, training.TAKE_ADVICE, *WHILE_TRAINING, *SCROLLING)
        listed = [*first, *(each for each in self.OFFERS if each not in hidden)]
        return [each for each in listed if self.check_action(each.name, ())]

    # Playing.

    def _play(self, action: int) -> None:
        session, game = self.session, self.session.game
        self._end_demo()
        if game.over:
            return
        if self.shows_answer:
            session.helped.add(game)
        session.move(action)
        if game.over:
            self.explorer.solving.start(partial(session.results.rate, game))
        elif self._autosave is None:
            self._autosave = self.set_timer(AUTOSAVE_SECONDS, self._save_game)

    def _save_game(self) -> None:
        self._autosave = None
        self.session.keep_unfinished()

    def action_restart(self) -> None:
        self._end_demo()
        self.table.follow_robot()
        self.session.restart()

    def action_proceed(self) -> None:
        if not self.session.game.over:
            self.steering.play_choice()
            return
        ids, here = self.session.player.levels.ids(), self.session.level.id
        if self.session.played_perfectly and here in ids[:-1] and not self.session.fog:
            self.navigation.open_level(partial(self.session.player.levels.load, ids[ids.index(here) + 1]))
        else:
            self.action_restart()

    def action_fog(self) -> None:
        self.session.player.prefer(fog=self.session.mode != "fog")
        self.explorer.open_level(self.session.level)
        if self.session.player.preferences.fog and not self.session.fog:
            self.message = "Fog is for grid levels."

    def action_watch(self) -> None:
        if self.presenter.is_duel:
            self.session.restart(second=not self.session.game.second)
            opener = "The agent moves" if self.session.game.second else "You move"
            self.message = f"{opener} first. Press g to swap."
            return
        policy = self.training.worker.snapshot.agent.policy
        demo = self._demo = Game(self.session.level, self.session.seed)

        def advance(moves: int) -> bool:
            for _ in range(moves):
                if not demo.over:
                    demo.move(int(policy[demo.state]))
            return not demo.over

        self.table.follow_robot()
        self.animation.start(advance)

    def _end_demo(self) -> None:
        self.animation.stop()
        self._demo = None

    # The shown worker's agent.

    def action_quiz(self) -> None:
        from tui_explorer.ui.screens.quiz import Quiz

        worker = self.training.worker
        self.app.push_screen(Quiz(self.session, lambda: worker.snapshot.agent))

    def action_repeat(self) -> None:
        if (settings := self.training.worker.snapshot.agent.settings) is None:
            raise ExplorerError("This table was not trained here", "Press t to train one.")
        self.show_command(settings.command)

    def action_export(self) -> None:
        from tui_explorer.experiments import reports

        snapshot = self.training.worker.snapshot
        self.export(table=reports.q_table(snapshot.agent), curve=reports.training_curve(snapshot.curve))
