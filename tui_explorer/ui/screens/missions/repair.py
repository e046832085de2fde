"""Repair."""

from functools import partial

from msgspec import UNSET

from tui_explorer.missions.kinds.repair import Repair
from tui_explorer.text import number, percent
from tui_explorer.ui.commands import Command, forward
from tui_explorer.ui.screens.missions.base import ALWAYS, walk_in_words
from tui_explorer.ui.screens.missions.watched import CHOOSE, RUN, WatchedMission
from tui_explorer.ui.views.canvas import AGENT, Line, View
from tui_explorer.ui.views.mission import Beside, Guesses, menu
from tui_explorer.world.graph import GraphLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import SUCCEEDS
from tui_explorer.world.options import all_settings

MEANINGS = {
    "algorithm": "a different way to learn from the same moves",
    "episodes": "how many games it trains for",
    "steps": "how many moves it trains for",
}


class RepairScreen(WatchedMission[Repair]):
    ABOUT = """
        The map shows what a typical robot has learned. Choose the one change that cures it. Each is tried on
        20 robots, and each try counts.
    """
    OFFERS = (CHOOSE, *ALWAYS)
    FOOT_ROWS = 4

    def prepared(self) -> None:
        self.act_out_trial(self.play.trial)

    def picture(self) -> View:
        play, model = self.play, self.play.level.model
        if play.spec.show is UNSET or not play.trial:
            return super().picture()
        state = int(model.allowed.sum(axis=1).argmax())
        row = zip(model.actions, play.trial.agent.q[state].tolist(), model.allowed[state], strict=True)
        guesses = Guesses({name: value for name, value, is_allowed in row if is_allowed})
        return Beside(
            super().picture(), guesses, f"Its guesses for the moves at {play.level.state_label(state)}"
        )

    def foot(self) -> list[Line]:
        play, trial = self.play, self.play.trial
        choices = menu([play.wording(fix) for fix in play.fixes], self.cursor, 74, list(play.tried))
        if not (trial and self.walk):
            return choices
        seen = f"{int(trial.agent.seen.sum())} of {len(play.level.model.playable_states)} cells"
        life = f"In training it has moved from {seen}, and averaged {number(trial.training_score, 1)}."
        if play.spec.aim.training_success is not UNSET:
            share = percent(round(trial.training_success, 2))
            life = f"In training, this one reached the {_goal_of(play.level)} in {share} of its games."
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


def _goal_of(level: Level) -> str:
    goals = (level.ending == SUCCEEDS).nonzero()[0].tolist() if isinstance(level, GraphLevel) else []
    return level.state_label(goals[0]) if len(goals) == 1 else "goal"
