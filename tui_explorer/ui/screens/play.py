"""The main screen: the board, the Q-table, the training curves and the scoreboard."""

from dataclasses import replace
from functools import partial

from textual.timer import Timer

from tui_explorer.errors import ExplorerError
from tui_explorer.play.pace import FULL_SPEED, speed_name
from tui_explorer.play.session import AUTOSAVE_SECONDS
from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Update
from tui_explorer.ui import commands
from tui_explorer.ui.commands import MOVE, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.hints import play_hint
from tui_explorer.ui.screens.navigation import LAB, LEVELS, RACE, REVIEW, STEP, TOOLS, Navigation
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts import training
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.homework import OUTPUT, Homework
from tui_explorer.ui.screens.parts.q_table import OVERLAY, SCROLLING, QTable
from tui_explorer.ui.screens.parts.steering import Steering
from tui_explorer.ui.screens.parts.training import WHILE_TRAINING, Training
from tui_explorer.ui.screens.play_keys import FOG, FOOTER_KEYS, PROCEED, RESTART, WATCH, keys_that_matter
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Stack
from tui_explorer.ui.views.finish import stars
from tui_explorer.ui.views.fog import attempts_view
from tui_explorer.ui.views.ideas import spot_key, spot_patches
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.ui.views.training import TrainingView
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridSpec


class PlayScreen(Page):
    ABOUT = """
        Steer the robot @ to the goal G. Your score is the sum of the rewards, and par is the best score
        that anyone can expect. Your moves fill the Q-table. Then press t: an agent that cannot see the map
        learns it by trial and error.

        Q(state, move) is the agent's estimate of the score to come, and * marks its best move. The map shows
        that move as an arrow, shaded by its value. The training score includes the random moves that the
        agent makes with chance ε; the greedy score is what it expects without them.
    """
    LEAVE = commands.QUIT
    OFFERS = (
        *(MOVE, training.TRAIN, LAB, RACE, STEP, RESTART, LEVELS, REVIEW, commands.QUIZ, FOG, WATCH),
        *(training.TUNE, OVERLAY, *TOOLS, *WHILE_TRAINING, training.TAKE_ADVICE, training.NEXT_WORKER),
        *(training.PREVIOUS_WORKER, PROCEED, commands.REPEAT, training.SAVE, training.LOAD, commands.EXPORT),
        *(OUTPUT, *SCROLLING),
    )

    def __init__(self, guest: Agent | None = None) -> None:
        super().__init__()
        self._guest = guest
        self._demo: Game | None = None
        self._autosave: Timer | None = None
        self.table = QTable(self, lambda: self.session.game.state)
        self.steering = Steering(self, lambda: self.session.game.state, self._play, self.table.follow_robot)
        self.training, self.navigation, self.animation = Training(self), Navigation(self), Animation(self)
        self.homework = Homework(self)

    def on_mount(self) -> None:
        self.homework.watch_the_file()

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
        self.homework.start_worker()
        snapshot = self.session.workers.snapshot
        has_rival = snapshot is not None and snapshot.status not in ("stopped", "loaded")
        if self.session.fog and not self.session.agent_hidden and not has_rival:
            self.session.train(speed=FULL_SPEED)
        is_resumed = self.session.has_just_resumed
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
        learned = snapshot.agent if snapshot else session.own_table.agent
        shown = self.table.on_the_board(learned)
        rival = demo.state if demo else snapshot.state if snapshot else None
        banner, update = self._banner(), self._own_update()
        lit = update.state if update and shown is learned else None
        scene = Scene(level, rival=rival, agent=shown, lit=lit, choice=self.steering.choice, banner=banner)
        if snapshot and snapshot.spots and shown is learned:
            scene = replace(
                scene,
                patches=spot_patches(level, snapshot.spots),
                key=spot_key(snapshot.agent.settings, snapshot.spots),
            )
        if fog:
            scene, shown = Scene(level, known=fog.known, paid=fog.paid, banner=banner), None
        remark = " · fog" if fog else " · optimal values" if shown and self.table.overlay == "optimal" else ""
        if game in session.helped:
            remark = words.HELPED + remark
        elif (finish := session.results.finish_of(game)) and finish.is_best:
            remark = " · personal best" + remark
        self.show("board", self.presenter.game_board(scene, game), level.name + remark)

        if fog:
            self.show("side", attempts_view(fog.scores, snapshot, session.par), "Attempts")
        else:
            # A table that was not learned is the solver's, or copied from it, and would give the moves away.
            theirs = session.rival.agent
            is_learned = theirs.chosen is None and theirs is not session.blank
            self._draw_table(theirs if is_learned else learned or session.blank)

        yours = session.results.best_score if level.model.deterministic else session.results.best_skill
        workers = tuple((worker.number, worker.snapshot) for worker in session.workers.all)
        selected = session.workers.selected.number if session.workers.selected else 0
        attempts, goal = fog.scores if fog else (), self.presenter.training_goal
        curves = TrainingView(workers, selected, session.par, yours, attempts, goal, session.agent_hidden)
        self.show("main", *self.homework.failure(snapshot) or (curves, "Training"))
        greedy = snapshot.greedy_score if snapshot else None
        scoreboard = self.presenter.scoreboard(session, greedy), "You vs agent"
        self.show("aside", *self.homework.news(snapshot) or scoreboard)

    def _own_update(self) -> Update | None:
        """What the player's last move changed, while their own table is the one in sight."""
        session = self.session
        is_shown = not session.workers.all and session.rival.agent is session.blank
        return session.own_table.update if is_shown else None

    def _banner(self) -> Line:
        if self._demo:
            return self.presenter.banner(self._demo, "The agent")
        finish = self.session.results.finish_of(self.session.game)
        return [*stars(finish.medal), *self.presenter.banner(finish.game)] if finish else []

    def _draw_table(self, agent: Agent) -> None:
        session, snapshot = self.session, self.session.workers.snapshot
        focus = here = (self._demo or session.game).state
        is_live = bool(snapshot and snapshot.active)
        update = snapshot.update if snapshot and is_live else self._own_update()
        is_own = agent is session.own_table.agent
        notes = words.brief_update(session.level, update) if update else []
        if snapshot and (snapshot.remark or snapshot.summary):
            notes = [[(snapshot.remark, "warning") if snapshot.remark else (snapshot.summary, "")]]
        elif not snapshot and not update and (is_own or agent is session.blank) and session.own_table.fits:
            notes = [[("Each move that you make changes one entry here.", "muted")]]
        if update and is_own and (session.game.over or not self.presenter.is_duel):
            focus = update.state  # a duel's pane is also its list of moves, so it stays with the player
        lit = update.changed if update else None
        table, title = self.table.view(
            TableView(agent, self.table.focus(focus), here, lit), self.steering.choice
        )
        if self.table.overlay == "learned" and is_own:
            title += " · from your moves"
        elif self.table.overlay == "learned" and snapshot and agent is snapshot.agent:
            title += f" · worker {self.training.worker.number}"
        self.show("side", Stack(table, notes, rows=3 if is_live else 2 if notes else 0), title)

    def hint(self) -> str:
        is_choosing = self.steering.choice is not None
        return self.homework.hint() or play_hint(self.session, self._demo, is_choosing, self.size.width - 2)

    def footer(self) -> list[Command]:
        wanted = keys_that_matter(self.session, is_choosing=self.steering.choice is not None)
        wanted = [OUTPUT, STEP, *wanted] if self.homework.is_in_sight else wanted
        return [each for each in wanted if self.check_action(each.name, ())][:FOOTER_KEYS]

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
        elif next_level := self.session.next_level:
            self.navigation.open_level(partial(self.session.player.levels.load, next_level))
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
