"""Tune."""

from functools import partial

from msgspec import UNSET

from tui_explorer.coaching.measured import episodes_to_reach
from tui_explorer.missions.kinds.tune import Tune
from tui_explorer.missions.trials import ENOUGH, SEEDS, Trial, greedy_game
from tui_explorer.text import counted, number, setting
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.screens.missions.base import ALWAYS, walk_in_words
from tui_explorer.ui.screens.missions.watched import RUN, WatchedMission
from tui_explorer.ui.views.canvas import AGENT, PAR, Line, View
from tui_explorer.ui.views.dial import PLAIN_WORDS, dial_line
from tui_explorer.ui.views.mission import Beside, robots
from tui_explorer.ui.views.plot import Mark, Plot, Series

TURN = Command("arrow", ARROWS, "Turn the dial", ALSO_LETTERS)


class TuneScreen(WatchedMission[Tune]):
    ABOUT = """
        The map shows a typical one of 20 robots, trained with the dial where it is, each with other dice. Enter
        judges them all, so that a lucky one earns nothing. Where you have only a few guesses, nothing shows
        until then.
    """
    OFFERS = (TURN, *ALWAYS)
    FOOT_ROWS = 3

    _place: int | None = None  # where the dial was left

    def reset(self) -> None:
        super().reset()
        self._trial: Trial | None = None
        if self._place is not None and self.play.spec.guesses is UNSET:
            self.play.place = self._place

    def prepared(self) -> None:
        if trial := self.play.previews.get(self.play.place):
            self._trial = trial
            self.act_out_trial(trial)
            self.skip_to_the_end()

    def picture(self) -> View:
        play = self.play
        if not (values := play.estimates.get(play.place)) or play.outcome:
            return super().picture()
        curve, truth = Series(range(1, len(values) + 1), values, AGENT), Mark(play.true_value, "truth", PAR)
        plot = Plot((curve,), (truth,), len(values), "% of its training")
        return Beside(super().picture(), plot, "What it takes the start to be worth")

    def foot(self) -> list[Line]:
        play, spec, trial = self.play, self.play.spec, self._trial
        label = f"{PLAIN_WORDS.get(spec.dial, '')} ({spec.dial.replace('_', ' ')})".strip()
        dial = dial_line(label, play.place / (len(spec.values) - 1), setting(play.value), 64)
        if spec.guesses is not UNSET:
            return [dial, *self._guesses(spec.guesses)]
        if not (trial and self.walk):
            return [dial]
        story = (
            walk_in_words(self.walk)
            if play.level.model.deterministic
            else f"It expects to score {number(trial.score, 2)}."
        )
        if trial.checkpoints and self.walk.succeeded:
            story += f" That took {counted(episodes_to_reach(list(trial.checkpoints), trial.score) or 0, 'episode')}."
        rule = "" if spec.want == "high-score" else f", and {ENOUGH} must pass"
        return [
            dial,
            [(f"This is a typical one of {SEEDS} robots. Enter judges them all{rule}.", "muted")],
            [(story, AGENT)],
        ]

    def _guesses(self, allowed: int) -> list[Line]:
        play = self.play
        marks: Line = [
            (
                f"{'✓' if works else '✗'} {setting(play.spec.values[place])}   ",
                "success" if works else "error",
            )
            for place, works in play.guessed.items()
        ]
        story = "It is learning." if self.is_acting else play.report
        return [[*marks, (f"Guesses left: {allowed - len(play.guessed)}", "muted")], [(story, AGENT)]]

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
        self._place = self.play.place
        if self.play.spec.guesses is UNSET:
            self.jobs.start(
                partial(self.play.preview, self.play.place), lambda _: self.prepared(), group="preview"
            )

    def confirm(self) -> None:
        play = self.play

        def judged() -> None:
            trial = play.previews.get(play.place)
            if trial and play.frames and not play.outcome:
                if stars := self.mission.stars(play.earned):
                    self.campaign.record(play)
                    self.message = f"That earns {'★' * stars}, which you keep. Can you do better?"
                self.act_out(play.frames, greedy_game(trial.agent))
            else:
                self.act_out_trial(trial)

        self.work(play.judge, judged)
