"""The main screen: the board, the Q-table, the training curves and the scoreboard."""

from functools import partial

from textual.timer import Timer

from tui_explorer.coaching.review import Review
from tui_explorer.play.pace import FULL_SPEED, speed_name
from tui_explorer.play.session import AUTOSAVE_SECONDS
from tui_explorer.text import signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui import commands
from tui_explorer.ui.commands import Command
from tui_explorer.ui.screens.arena import SCROLLING
from tui_explorer.ui.screens.doors import Doors
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.board import board, with_game
from tui_explorer.ui.views.canvas import Line, Stack, View
from tui_explorer.ui.views.fog import attempts_view
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.score import ScoreView, duel_view
from tui_explorer.ui.views.training import TrainingView
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridSpec

WHILE_TRAINING = (commands.PAUSE, commands.STOP, commands.SLOWER, commands.FASTER, commands.FULL_SPEED)


class PlayScreen(Doors):
    ABOUT = """
        Steer the robot @ to the goal G. Your score is the sum of the rewards, and par is the best score
        that anyone can expect. Then press t: an agent that cannot see the map learns it by trial and error.

        Q(state, move) is the agent's estimate of the score to come, and * marks its best move. The map shows
        that move as an arrow, shaded by its value. The training score includes the random moves that the
        agent makes with chance ε; the greedy score is what it expects without them.
    """
    LEAVE = commands.QUIT
    OFFERS = (
        *(
            commands.MOVE,
            commands.TRAIN,
            commands.LAB,
            commands.RACE,
            commands.STEP,
            commands.RESTART,
            commands.LEVELS,
        ),
        *(commands.REVIEW, commands.QUIZ, commands.FOG, commands.WATCH, commands.TUNE, commands.OVERLAY),
        *(commands.SWEEP, commands.ITERATE, commands.EDIT, commands.GENERATE, commands.EXAMPLES),
        *WHILE_TRAINING,
        *(commands.TAKE_ADVICE, commands.NEXT, commands.PREVIOUS, commands.PROCEED, commands.REPEAT),
        *(commands.SAVE_AGENT, commands.LOAD_AGENT, commands.EXPORT),
        *SCROLLING,
    )

    def __init__(self, guest: Agent | None = None) -> None:
        super().__init__()
        self._guest = guest
        self._demo: Game | None = None
        self._autosave: Timer | None = None

    @property
    def state(self) -> int:
        return self.session.game.state

    def session_opened(self) -> None:
        self.stop_animating()
        self._demo, self._browsing, self.lens = None, None, "learned"
        if self._guest:
            self.adopt(self._guest)
            self._guest = None
        snapshot = self.session.team.snapshot
        has_rival = snapshot is not None and snapshot.status not in ("stopped", "loaded")
        if self.session.fog and not self.session.agent_hidden and not has_rival:
            self.session.train(speed=FULL_SPEED)
        self.message = "Your unfinished game is back. Press r for a new one." * bool(self.session.game.moves)
        if self.session.kept("draft", GridSpec):
            self.message = "You have a draft of this level in the editor. Press E to go on with it."
        self.resume_race()

    # Drawing.

    def heading(self) -> TitleBar:
        session, speed = self.session, f"speed {speed_name(self.session.team.speed)}"
        solving = "" if (share := session.solving.share) is None else f"solving {share:.0%} (x stops)"
        status = words.status(self._demo, "Agent") if self._demo else words.status(session.game)
        return TitleBar((f"seed {session.seed}",), solving or speed, status)

    def draw(self) -> None:
        session, snapshot = self.session, self.session.team.snapshot
        level, game, fog, demo = session.level, session.game, session.fog, self._demo
        learned = snapshot.agent if snapshot else None
        shown = self.on_the_board(learned)
        rival = demo.state if demo else snapshot.state if snapshot else None
        banner = words.banner(demo, "The agent") if demo else ()
        scene = Scene(level, rival=rival, agent=shown, choice=self.choice, banner=banner)
        if fog:
            scene, shown = Scene(level, known=fog.known, paid=fog.paid), None
        remark = " · fog" if fog else " · optimal values" if shown and self.lens == "optimal" else ""
        if game in session.helped:
            remark = words.HELPED + remark
        self.show("board", board(with_game(scene, game)), level.name + remark)

        if fog:
            self.show("side", attempts_view(fog.scores, snapshot, session.par), "Attempts")
        else:
            # A table that was not learned is the solver's, or copied from it, and would give the moves away.
            theirs = session.rival.agent
            self._draw_table(theirs if theirs.chosen is None else learned or session.blank)

        team = session.team
        yours = session.best_score if level.model.deterministic else session.best_skill
        workers = tuple((worker.number, worker.snapshot) for worker in team.workers)
        selected = team.selected.number if team.selected else 0
        training = TrainingView(workers, selected, session.par, yours, fog.scores if fog else ())
        self.show("main", training, "Training")
        self.show("aside", self._scoreboard(), "You vs agent")

    def _scoreboard(self) -> View:
        session, snapshot = self.session, self.session.team.snapshot
        model, greedy = session.level.model, snapshot.greedy_score if snapshot else None
        if not model.two_player:
            scores = (session.best_score, session.best_skill, greedy, session.par)
            return ScoreView(*scores, slippery=not model.deterministic, can_race=not session.secret)
        last = session.reviewed[0] if session.reviewed else None
        return duel_view(last, session.rival.name, greedy)

    def _draw_table(self, agent: Agent) -> None:
        session, snapshot = self.session, self.session.team.snapshot
        here = (self._demo or session.game).state
        notes: list[Line] = []
        lit = None
        if snapshot and snapshot.remark:
            notes = [[(snapshot.remark, "warning")]]
        elif snapshot and snapshot.active and snapshot.update:
            notes = words.brief_update(session.level, snapshot.update)
            lit = snapshot.update.state, snapshot.update.action
        table, title = self.table(agent, self.table_focus(here), here, lit)
        if snapshot and agent is snapshot.agent and self.lens == "learned":
            title += f" · worker {self.worker.number}"
        self.show("side", Stack(table, notes, rows=3 if snapshot and snapshot.active else 0), title)

    def advice(self) -> str:
        session, game, snapshot = self.session, self._demo or self.session.game, self.session.team.snapshot
        task = session.player.next_task(session.stop) if session.stop else None
        is_new = not session.player.preferences.has_trained
        if snapshot and snapshot.status == "starting":
            return "Compiling the learner. This takes a few seconds, the first time only."
        if snapshot and snapshot.advice and (game.over or not game.moves):
            return "It fell short of par. Press A to train again as advised."
        if session.level.warning:
            return session.level.warning
        if game.over and not self._demo:
            last = f"{words.told(game.level, game.moves[-1]).capitalize()}. " * game.moves[-1].slipped
            if game in session.helped:
                prize = "medal or tick" if session.stop else "medal"
                return f"You saw the solver's answer during this game, so it earns no {prize}."
            if session.fog:
                return f"{last}Enter tries again, and what you have found stays found."
            if (review := self._review()) and review.wasted:
                return f"{words.waste(review)} Enter: try again · e: review"
            if task:
                return f"Task: {task.wording}"
            if is_new and not last:
                return "Now press t, and watch an agent learn this level from nothing."
            if self._played_perfectly():
                return f"{last}No mistakes! Enter: next level."
            return f"{last}Enter: try again · e: review your moves"
        if game.moves and game.level.model.two_player:
            return f"The agent {words.told(game.level, game.moves[-1])}."
        if game.moves:
            return f"{words.told(game.level, game.moves[-1])}: {signed(game.moves[-1].reward)}"
        if session.fog:
            return "You see only what you have touched. Press o for a map that you don't know."
        if self.choice is not None and not snapshot and session.best_score is None:
            return (
                "Arrows choose, and Enter moves."
                + " Press g to let it go first." * game.level.model.two_player
            )
        if is_new and session.best_score is None and not snapshot:
            return "You are @. Reach G with the arrow keys, then press t to train a rival."
        return f"Task: {task.wording}" if task else session.level.description

    def footer(self) -> list[Command]:
        snapshot, listed = self.session.team.snapshot, super().footer()
        first: tuple[Command, ...] = ()
        if snapshot and snapshot.active:
            first = (*WHILE_TRAINING, *[commands.NEXT] * (len(self.session.team.workers) > 1))
        elif snapshot and snapshot.advice:
            first = (commands.TAKE_ADVICE, commands.MOVE, commands.LAB, commands.WATCH, commands.TUNE)
        elif snapshot:
            first = (
                commands.MOVE,
                commands.LAB,
                commands.WATCH,
                commands.RACE,
                commands.TRAIN,
                commands.LEVELS,
            )
        first = tuple(each for each in first if each in listed)
        listed = [
            *first,
            *[
                each
                for each in listed
                if each not in (*first, commands.TAKE_ADVICE, *WHILE_TRAINING, *SCROLLING)
            ],
        ]
        return [each for each in listed if not (each.spoils and self.session.secret)]

    def _review(self) -> Review | None:
        """Of the game on the board."""
        reviewed = self.session.reviewed
        return reviewed[1] if reviewed and reviewed[0] is self.session.game else None

    def _played_perfectly(self) -> bool:
        review = self._review()
        if review is None or self.session.game in self.session.helped:
            return False
        return review.mistakes < 1e-6 and not review.wasted

    # Playing.

    def play(self, action: int) -> None:
        session, game = self.session, self.session.game
        self._end_demo()
        if game.over:
            return
        if self.shows_answer:
            session.helped.add(game)
        session.move(action)
        if game.over:
            self.explorer.in_background(partial(session.rate, game))
        elif self._autosave is None:
            self._autosave = self.set_timer(AUTOSAVE_SECONDS, self._save_game)

    def _save_game(self) -> None:
        self._autosave = None
        self.session.keep_unfinished()

    def do_restart(self) -> None:
        self._end_demo()
        self._browsing = None
        self.session.restart()

    def do_proceed(self) -> None:
        if not self.session.game.over:
            self.play_choice()
            return
        paths, here = self.session.player.level_ids(), self.session.level.id
        if self._played_perfectly() and here in paths[:-1] and not self.session.fog:
            self.open_level(paths[paths.index(here) + 1])
        else:
            self.do_restart()

    def do_fog(self) -> None:
        self.session.player.prefer(fog=self.session.mode != "fog")
        self.explorer.open_level(self.session.level)
        if self.session.player.preferences.fog and not self.session.fog:
            self.message = "Fog is for grid levels."

    def do_watch(self) -> None:
        if self.session.level.model.two_player:
            self.session.restart(second=not self.session.game.second)
            self.message = (
                f"{'The agent moves' if self.session.game.second else 'You move'} first. Press g to swap."
            )
            return
        policy = self.worker.snapshot.agent.policy
        demo = self._demo = Game(self.session.level, self.session.seed)

        def advance(moves: int) -> bool:
            for _ in range(moves):
                if not demo.over:
                    demo.move(int(policy[demo.state]))
            return not demo.over

        self._browsing = None
        self.animate_moves(advance)

    def _end_demo(self) -> None:
        self.stop_animating()
        self._demo = None
