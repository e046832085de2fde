"""Call it."""

from functools import partial

from tui_explorer.missions.kinds.call import Call, route_in_words
from tui_explorer.ui.commands import ARROWS, Command, forward
from tui_explorer.ui.screens.missions.base import ALWAYS, GO_ON, walk_in_words
from tui_explorer.ui.screens.missions.watched import CHOOSE, RUN, WatchedMission
from tui_explorer.ui.views.canvas import AGENT, Line, View
from tui_explorer.ui.views.mission import menu
from tui_explorer.ui.views.scene import Scene

DRAW = Command("arrow", ARROWS, "Draw", "Draw the route")
RUB_OUT = Command("rub_out", "backspace,u", "Rub out", "Take back the last move of a drawn route")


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
        call = play.choices[self.cursor] if play.choices else route_in_words(play.route)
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
