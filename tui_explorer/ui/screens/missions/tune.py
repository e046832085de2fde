"""Tune."""

from functools import partial

from tui_explorer.coaching.measured import episodes_to_reach
from tui_explorer.missions.kinds.tune import Tune
from tui_explorer.missions.trials import Trial
from tui_explorer.text import counted, number, setting
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, Command
from tui_explorer.ui.screens.missions.base import ALWAYS, walk_in_words
from tui_explorer.ui.screens.missions.watched import RUN, WatchedMission
from tui_explorer.ui.views.canvas import AGENT, Line
from tui_explorer.ui.views.dial import PLAIN_WORDS, dial_line
from tui_explorer.ui.views.mission import robots

TURN = Command("arrow", ARROWS, "Turn the dial", ALSO_LETTERS)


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
