"""The missions in which the player makes the moves."""

from functools import partial

from tui_explorer.missions.kinds.blind import Blind
from tui_explorer.missions.kinds.coach import Coach
from tui_explorer.missions.kinds.drive import Drive
from tui_explorer.missions.kinds.duel import Duel
from tui_explorer.play.fog import Fog
from tui_explorer.text import counted, number, signed
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.missions.base import ALWAYS, GO_ON, MissionScreen
from tui_explorer.ui.screens.review import ReviewScreen
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import AGENT, YOU, Line, View, bar
from tui_explorer.ui.views.ideas import spot_key, spot_patches
from tui_explorer.ui.views.mission import Room, ladder
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game

MOVE = Command("move", ARROWS, "Move", ALSO_LETTERS)
REVIEW = Command("review", "e", "Review", "Explain each move of the finished game")
REPLAY = Command("replay", "backspace,u", "Teach again", "Teach the latest move that has not been replayed")
FINAL = Command("final", "f", "Play the final", "Stop exploring, and play the game that counts")


def _last_move(game: Game) -> Line:
    last = f"   {presenter_for(game.level).last_move(game)}" if game.moves else ""
    return [*words.status(game), (last, "muted")]


class DriveScreen(MissionScreen[Drive]):
    ABOUT = """
        Steer the robot @ to the goal. A mistake is how much worse a move was than the best one, on average
        over the dice, so luck neither earns a star nor loses one.
    """
    OFFERS = (MOVE, REVIEW, *ALWAYS)

    def picture(self) -> View:
        return self.board(Scene(self.play.level), self.play.game)

    def foot(self) -> list[Line]:
        return [_last_move(self.play.game)]

    def keys(self) -> list[Command]:
        return [MOVE]

    def footer(self) -> list[Command]:
        return [*super().footer(), REVIEW] if self.play.outcome else super().footer()

    def action_move(self, direction: int) -> None:
        self.act(partial(self._move, direction))

    def _move(self, direction: int) -> None:
        self.play.move(direction)
        if self.play.game.over:
            self.work(self.play.judge)

    def action_review(self) -> None:
        if self.play.outcome:
            self.app.push_screen(ReviewScreen(self.play.game))


class CoachScreen(MissionScreen[Coach]):
    ABOUT = """
        Every move that you make is one lesson: the cell that you leave learns what the move paid, plus most
        of what the next cell is known to be worth. The mission ends when the arrows lead to the goal by a
        best way.
    """
    OFFERS = (MOVE, REPLAY, *ALWAYS)
    FOOT_ROWS = 2

    def picture(self) -> View:
        play, update = self.play, self.play.run.last_update()
        you = None if play.outcome else play.state
        patches = spot_patches(play.level, spots := [] if play.outcome else play.run.spots())
        return self.board(
            Scene(
                play.level,
                you=you,
                agent=play.run.agent(),
                lit=update.state if update else None,
                patches=patches,
                key=spot_key(play.run.settings, spots),
            )
        )

    def foot(self) -> list[Line]:
        play, limit = self.play, self.mission.spec.stars[0]
        count: Line = [
            ("lessons ", "muted"),
            *bar(play.run.steps / limit, 30, YOU),
            (f" {play.run.steps}", "bold"),
        ]
        if not (update := play.run.last_update()):
            return [count]
        if play.run.settings.method.picture:
            if update.target == update.old:
                return [count, [("No surprise, so nothing is learned. The trace behind you fades.", "muted")]]
            shared = f"A surprise of {signed(update.target - update.old)} is shared along the trace."
            return [count, [(shared, "success")]]
        move = f"Moving {play.level.model.actions[update.action]} from there"
        if update.new == update.old:
            return [count, [(f"Nothing new. {move} is still worth {number(update.new, 2)}.", "muted")]]
        source = (
            f"it paid {number(update.reward)}"
            if update.ended
            else f"the next cell is worth {number(update.future, 2)}"
        )
        return [count, [(f"{move} is now worth {number(update.new, 2)}, as {source}.", "success")]]

    def keys(self) -> list[Command]:
        return [MOVE, REPLAY] if self.mission.spec.replay else [MOVE]

    def action_move(self, direction: int) -> None:
        self.act(partial(self.play.move, direction))

    def action_replay(self) -> None:
        self.act(self.play.replay)


class BlindScreen(MissionScreen[Blind]):
    ABOUT = """
        You are the agent. Each door shows its Q value: the score to come, as far as your own moves have
        shown. A star marks the highest. Taking a door corrects its value by what it paid and where it led.
    """
    OFFERS = (MOVE, *ALWAYS)
    FOOT_ROWS = 3

    def picture(self) -> View:
        play = self.play
        if play.outcome:  # at last, the map
            return self.board(Scene(play.level, agent=play.run.agent()))
        return Room(play.names[play.game.state], play.row())

    def foot(self) -> list[Line]:
        play, update = self.play, self.play.run.last_update()
        past = "  ".join(map(number, play.scores))
        lines: list[Line] = [
            [
                (f"Episode {len(play.scores) + 1}  ", "bold"),
                *words.status(play.game),
                (f"   before: {past}" if past else "", "muted"),
            ]
        ]
        if update:
            here, there = play.names[update.state], play.names[update.next_state]
            led = (
                "ended the episode"
                if update.ended
                else "led back here"
                if here == there
                else f"led to {there}"
            )
            lines.append(
                [
                    (
                        f"That door of {here} paid {signed(update.reward)} and {led}.",
                        "success" if update.ended else "",
                    )
                ]
            )
            lines.append(
                [(f"Its value went from {number(update.old, 2)} to {number(update.new, 2)}.", "muted")]
            )
        return lines

    def action_move(self, direction: int) -> None:
        self.act(partial(self.play.move, direction))


class DuelScreen(MissionScreen[Duel]):
    ABOUT = """
        First explore, with a fixed number of moves. Then play the final. Five rivals play it with the same
        dice: learners that have had as many moves as you, 10, 100 and 1,000 times as many, and perfect play.

        You climb a rung by reaching the goal with at least that rival's score, and the rungs go in order.
    """
    OFFERS = (MOVE, FINAL, *ALWAYS)
    FOOT_ROWS = 2

    def reset(self) -> None:
        self._fog = Fog(self.play.level)
        self._fog.see(self.play.game)

    def picture(self) -> View:
        play = self.play
        is_dark = self.mission.spec.fog and not play.outcome
        scene = (
            Scene(play.level, known=self._fog.known, paid=self._fog.paid) if is_dark else Scene(play.level)
        )
        return self.board(scene, play.game)

    def foot(self) -> list[Line]:
        play = self.play
        if play.is_final:
            return [
                [(" THE FINAL ", f"bold reverse {YOU}"), ("  This game counts.", "bold")],
                _last_move(play.game),
            ]
        left: Line = [("Practice ", "muted"), *bar(play.moves_left / play.spec.moves, 16, YOU)]
        goals = sum(game.succeeded for game in play.games)
        tally = [
            (f" {counted(play.moves_left, 'move')} left   goals: ", "muted"),
            (f"you {goals}", YOU),
            (f"  rival {play.beside.successes}", AGENT),
        ]
        return [[*left, *tally], _last_move(play.game)]

    def card_extra(self) -> list[Line]:
        return ladder(self.play.rivals, int(self.play.outcome.measure or 0) if self.play.outcome else 0)

    def status(self) -> str:
        if self.play.is_waiting:
            return (
                "Enter: another practice game"
                if self.play.moves_left
                else "Practice is over. Enter starts the final."
            )
        return super().status()

    def keys(self) -> list[Command]:
        if self.play.is_final:
            return [MOVE]
        return [GO_ON, FINAL] if self.play.is_waiting else [MOVE, FINAL]

    def action_move(self, direction: int) -> None:
        self.act(partial(self._move, direction))

    def _move(self, direction: int) -> None:
        self.play.move(direction)
        self._fog.see(self.play.game, last=1)
        if self.play.is_final and self.play.game.over:
            self.work(self.play.judge)

    def confirm(self) -> None:
        self.play.go_on()
        self._fog.see(self.play.game)

    def action_final(self) -> None:
        self.act(self.play.begin_final)
        self._fog.see(self.play.game)
