"""The missions in which the player sets a learner up, and watches what it does."""

from collections.abc import Sequence
from functools import partial

from tui_explorer.coaching.measured import episodes_to_reach
from tui_explorer.missions.kinds.bait import SYMBOLS, Bait
from tui_explorer.missions.kinds.call import Call
from tui_explorer.missions.kinds.repair import Repair
from tui_explorer.missions.kinds.tune import Tune
from tui_explorer.missions.trials import Trial, greedy_game
from tui_explorer.text import counted, number, setting, signed
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command, forward
from tui_explorer.ui.screens.missions.base import ALWAYS, GO_ON, Kind, MissionScreen, walk_in_words
from tui_explorer.ui.views.canvas import AGENT, Line, View
from tui_explorer.ui.views.dial import PLAIN_WORDS, dial_line
from tui_explorer.ui.views.mission import menu, robots
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game
from tui_explorer.world.grid_rules import STEPS
from tui_explorer.world.options import all_settings

CHOOSE = Command("arrow", ARROWS, "Choose", ALSO_LETTERS)
DRAW = Command("arrow", ARROWS, "Draw", "Draw the route")
TURN = Command("arrow", ARROWS, "Turn the dial", ALSO_LETTERS)
CURSOR = Command("arrow", ARROWS, "Cursor", ALSO_LETTERS)
RUB_OUT = Command("rub_out", "backspace,u", "Rub out", "Take back the last move of a drawn route")
PLACE = Command("place", "space", "Token", "Place a token, change it, or take it back")
RUN = Command("enter", "enter", "Run it", "Train, and see what comes of it")
MEANINGS = {"episodes": "how many games it trains for", "steps": "how many moves it trains for"}
LONGEST_WALK = 30  # moves that are acted out


class WatchedMission(MissionScreen[Kind]):
    """It can show a table being learned, and then the robot walking by it."""

    def reset(self) -> None:
        self.cursor = 0
        self._scenes: list[Scene] = []
        self.walk: Game | None = None

    def act_out(self, frames: Sequence[Agent], walk: Game) -> None:
        states = [
            move.state for move in walk.moves[:LONGEST_WALK]
        ]  # it stops short, or it would hide its prize
        self._scenes = [Scene(walk.level, agent=frame) for frame in frames[:-1]]
        self._scenes += [Scene(walk.level, agent=frames[-1], rival=state) for state in states]
        self.walk = walk

        def advance(frames: int) -> bool:
            del self._scenes[: min(frames, len(self._scenes) - 1)]
            return len(self._scenes) > 1

        self.animation.start(advance)

    def act_out_trial(self, trial: Trial | None) -> None:
        if trial:
            self.act_out([trial.agent], greedy_game(trial.agent))

    @property
    def is_acting(self) -> bool:
        return len(self._scenes) > 1

    def skip_to_the_end(self) -> None:
        del self._scenes[:-1]

    def picture(self) -> View:
        return self.board(self._scenes[0] if self._scenes else Scene(self.play.level))


class CallScreen(WatchedMission[Call]):
    ABOUT = """
        Say what a robot will do once it has learned, and then watch it learn. The answer is read from that
        run. A drawn route is right if it ends where the robot's does, with the same score.
    """
    OFFERS = (CHOOSE, RUB_OUT, *ALWAYS)
    FOOT_ROWS = 2

    def brief(self) -> str:
        return self.play.text

    def picture(self) -> View:
        is_drawing = self.play.spec.ask == "route" and not self._scenes
        return self.board(Scene(self.play.level), self.play.route) if is_drawing else super().picture()

    def foot(self) -> list[Line]:
        play, reveal = self.play, self.play.reveal
        if not reveal and play.choices:
            return menu(play.choices, self.cursor, 74)
        if not reveal:
            return [
                [
                    (
                        "Enter calls this route." if play.route.over else "Draw its route with the arrows.",
                        "muted",
                    )
                ]
            ]
        call = (
            play.choices[self.cursor]
            if play.choices
            else f"{counted(len(play.route.moves), 'move')} for {number(play.route.score)}"
        )
        if self.is_acting:
            return [
                [(f"Your call: {call}.", "bold")],
                [("It is learning." if self._scenes[0].rival is None else "Now it walks.", AGENT)],
            ]
        verdict = (
            (" RIGHT ", "bold reverse success") if reveal.is_right else (" WRONG ", "bold reverse error")
        )
        truths = {
            "value": f"The start is worth {reveal.answer}.",
            "move": f"It sets off going {reveal.answer}.",
        }
        truth = truths.get(play.spec.ask) or walk_in_words(reveal.game)
        return [[verdict, (f"  Your call: {call}.", "bold")], [(truth, AGENT)]]

    def status(self) -> str:
        seen = self.play.reveals[: self.play.place] if self.is_acting else self.play.reveals
        marks = " ".join("✓" if each.is_right else "✗" for each in seen)
        return f"Round {self.play.place + 1} of {len(self.play.spec.rounds)}  {marks}"

    def keys(self) -> list[Command]:
        if self.play.reveal:
            return [GO_ON]
        return [CHOOSE, RUN] if self.play.choices else [DRAW, RUB_OUT, RUN]

    def action_arrow(self, direction: int) -> None:
        self.act(partial(self._arrow, direction))

    def _arrow(self, direction: int) -> None:
        if not self.play.choices:
            self.play.draw(direction)
        elif not self.play.reveal:
            next_one = (self.cursor + forward(direction)) % len(self.play.choices)
            self.cursor = direction if self.play.spec.ask == "move" else next_one

    def action_rub_out(self) -> None:
        self.act(self.play.rub_out)

    def confirm(self) -> None:
        play = self.play
        if self.is_acting:
            self.skip_to_the_end()
        elif play.reveal:
            play.go_on()
            if not play.outcome:
                self.reset()
        elif play.choices or play.route.over:
            self.work(
                partial(play.call, self.cursor),
                lambda: self.act_out(play.reveals[-1].frames, play.reveals[-1].game),
            )
        else:
            self.message = "Draw the route to its end first."


class TuneScreen(WatchedMission[Tune]):
    ABOUT = """
        The map shows one robot, trained with the dial where it is. Enter trains 20, each with other dice, so
        that a lucky one earns nothing.
    """
    OFFERS = (TURN, *ALWAYS)
    FOOT_ROWS = 3

    def reset(self) -> None:
        super().reset()
        self._trial: Trial | None = None

    def prepared(self) -> None:
        if trial := self.play.previews.get(self.play.place):
            self._trial = trial
            self.act_out_trial(trial)
            self.skip_to_the_end()

    def foot(self) -> list[Line]:
        play, spec, trial = self.play, self.play.spec, self._trial
        label = f"{PLAIN_WORDS.get(spec.dial, '')} ({spec.dial.replace('_', ' ')})".strip()
        dial = dial_line(label, play.place / (len(spec.values) - 1), setting(play.value), 64)
        if not (trial and self.walk):
            return [dial]
        story = (
            walk_in_words(self.walk)
            if play.level.model.deterministic
            else f"It expects to score {number(trial.score, 2)}."
        )
        if trial.checkpoints and self.walk.succeeded:
            story += f" That took {counted(episodes_to_reach(list(trial.checkpoints), trial.score) or 0, 'episode')}."
        return [dial, [], [(story, AGENT)]]

    def card_extra(self) -> list[Line]:
        return (
            [robots(self.play.verdict)] if self.play.verdict and self.play.spec.want != "high-score" else []
        )

    def keys(self) -> list[Command]:
        return [TURN, RUN]

    def action_arrow(self, direction: int) -> None:
        self.act(partial(self._turn, 1 if direction in (0, 1) else -1))

    def _turn(self, notches: int) -> None:
        self.play.turn(notches)
        self.jobs.start(
            partial(self.play.preview, self.play.place), lambda _: self.prepared(), group="preview"
        )

    def confirm(self) -> None:
        self.work(self.play.judge, lambda: self.act_out_trial(self.play.previews.get(self.play.place)))


class RepairScreen(WatchedMission[Repair]):
    ABOUT = """
        The map shows what a typical robot has learned. Choose the one change that cures it. Each is tried on
        20 robots, and each try counts.
    """
    OFFERS = (CHOOSE, *ALWAYS)
    FOOT_ROWS = 4

    def prepared(self) -> None:
        self.act_out_trial(self.play.trial)

    def foot(self) -> list[Line]:
        play, trial = self.play, self.play.trial
        choices = menu([play.wording(fix) for fix in play.fixes], self.cursor, 64, list(play.tried))
        if not (trial and self.walk):
            return choices
        seen = f"{int(trial.agent.seen.sum())} of {len(play.level.model.playable_states)} cells"
        life = f"In training it has moved from {seen}, and averaged {number(trial.training_score, 1)}."
        return [[(walk_in_words(self.walk), AGENT)], [(life, AGENT)], *choices]

    def status(self) -> str:
        meanings = [
            f"{name}: {MEANINGS.get(name) or all_settings()[name].hint}"
            for name in self.play.fixes[self.cursor]
        ]
        return f"Try {len(self.play.tried) + 1} of {number(self.play.spec.stars[0])} · {'; '.join(meanings)}"

    def keys(self) -> list[Command]:
        return [CHOOSE, RUN]

    def action_arrow(self, direction: int) -> None:
        self.cursor = (self.cursor + forward(direction)) % len(self.play.fixes)

    def confirm(self) -> None:
        def tried() -> None:
            self.prepared()
            self.message = (
                "" if self.play.outcome else "This is what that did: no cure. The next try starts afresh."
            )

        self.work(partial(self.play.try_fix, self.cursor), tried)


class BaitScreen(WatchedMission[Bait]):
    ABOUT = """
        A token pays its reward, in place of the floor's, every time that it is landed on. 20 robots learn
        with the tokens down, and are then scored on the map without them.
    """
    OFFERS = (CURSOR, PLACE, *ALWAYS)
    FOOT_ROWS = 3

    def reset(self) -> None:
        super().reset()
        self._cell, self._is_placing = self.play.level.cell(int(self.play.level.model.starts[0])), False

    def prepared(self) -> None:
        self._is_placing = False
        self.act_out_trial(self.play.trial)

    def picture(self) -> View:
        return (
            self.board(Scene(self.play.baited, cursor=self._cell)) if self._is_placing else super().picture()
        )

    def foot(self) -> list[Line]:
        play = self.play
        kinds = ", ".join(
            f"{symbol} pays {signed(reward)}"
            for symbol, reward in zip(SYMBOLS, play.spec.tokens, strict=False)
        )
        left = counted(play.spec.runs + 1 - max(len(play.verdicts), 1), "run")
        stock: Line = [(f"{len(play.placed)} placed", "bold"), (f"   {kinds}   {left} left", "muted")]
        if self._is_placing or not (self.walk and play.verdicts):
            return [stock, [("Space places a token, and again changes it.", "muted")]]
        return [stock, [(walk_in_words(self.walk), AGENT)], robots(play.verdicts[-1])]

    def card_extra(self) -> list[Line]:
        return [robots(self.play.verdicts[-1])]

    def keys(self) -> list[Command]:
        return [CURSOR, PLACE, RUN]

    def action_arrow(self, direction: int) -> None:
        self.act(partial(self._move_cursor, direction))

    def _move_cursor(self, direction: int) -> None:
        level, (row, column) = self.play.level, (STEPS[direction] + self._cell).tolist()
        self._cell, self._is_placing = (
            (min(max(row, 0), level.height - 1), min(max(column, 0), level.width - 1)),
            True,
        )

    def action_place(self) -> None:
        self._is_placing = not self.play.outcome
        self.act(partial(self.play.toggle, self._cell))

    def confirm(self) -> None:
        if self.play.is_as_run:
            self.prepared()
            self.message = "That is the same run. Place or move a token to change it."
        else:
            self.work(self.play.run, self.prepared)
