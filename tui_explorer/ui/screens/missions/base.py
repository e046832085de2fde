"""What every mission's screen does: the brief, hints, slow work, and the closing card."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar, cast

from tui_explorer.missions.mission import Attempt, Mission
from tui_explorer.missions.trials import ending_of
from tui_explorer.play.job import Job
from tui_explorer.play.session import next_seed
from tui_explorer.progress import Progress
from tui_explorer.text import counted, number, plain
from tui_explorer.ui.commands import Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, View
from tui_explorer.ui.views.mission import Stage, card, star_line, stars
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game

Kind = TypeVar("Kind", bound=Attempt[Any])

HINT = Command("give_hint", "i", "Hint", "Show a hint. They cost nothing")
RETRY = Command("retry", "r", "Try again", "Start this mission again")
GO_ON = Command("enter", "enter", "Go on", "After a mission: the next one, or another try")
ALWAYS = (HINT, RETRY, GO_ON)


class MissionScreen(Page, Generic[Kind]):
    needs_its_level = False
    PANES = ("stage",)
    FOOT_ROWS: ClassVar[int] = 0

    def __init__(self, mission: Mission[Any], screen_for: Callable[[Mission[Any]], Page]) -> None:
        super().__init__()
        self.mission, self._screen_for, self.campaign = mission, screen_for, self.session.player.campaign
        self.animation = Animation(self)
        self._job: Job | None = None
        self._begin(next_seed(self.session.seed, 100 * self.campaign.records.attempts(mission)))

    # What a kind fills in.

    def reset(self) -> None:
        """Called for each new attempt."""

    def picture(self) -> View:
        raise NotImplementedError

    def foot(self) -> list[Line]:
        return []

    def card_extra(self) -> list[Line]:
        return []

    def brief(self) -> str:
        return plain(self.mission.spec.brief)

    def status(self) -> str:
        return star_line(self.mission)

    def confirm(self) -> None:
        """Enter, before the mission is over."""

    def keys(self) -> list[Command]:
        """The footer, before the mission is over."""
        return [each for each in self.OFFERS if each not in ALWAYS]

    # What every mission does.

    def _begin(self, seed: int) -> None:
        self._hints, self._is_recorded, self._best = 0, False, self.campaign.records.best(self.mission)
        self._typed_ahead: list[Callable[[], object]] | None = []
        self.play = cast(Kind, self.mission.attempt(seed))
        self.reset()

    def on_mount(self) -> None:
        self._prepare()

    def _prepare(self) -> None:
        def ready(_: None) -> None:
            deeds, self._typed_ahead = self._typed_ahead or [], None
            self.prepared()
            for deed in deeds:
                self.act(deed)

        self.jobs.start(self.play.prepare, ready, group="mission")

    def prepared(self) -> None:
        """Called when the attempt is ready."""

    def act(self, deed: Callable[[], object]) -> None:
        """Keys wait for the preparation, and do nothing during other work or after the end."""
        if self._typed_ahead is not None:
            self._typed_ahead.append(deed)
        elif not self.play.outcome and not self.is_busy:
            deed()
            self._record()

    @property
    def is_busy(self) -> bool:
        return self._job in self.jobs.running

    def work(self, slow: Callable[[Progress], None], then: Callable[[], object] = lambda: None) -> None:
        def done(_: None) -> None:
            self._record()
            then()

        self._job = self.jobs.start(slow, done, group="mission")

    def _record(self) -> None:
        if self.play.outcome and not self._is_recorded:
            self._is_recorded = True
            self.campaign.record(self.play)

    def board(self, scene: Scene, game: Game | None = None) -> View:
        presenter, scene = presenter_for(scene.level), replace(scene, is_bare=self._is_recorded)
        return presenter.game_board(scene, game) if game else presenter.board(scene)

    def heading(self) -> TitleBar:
        earned, possible = self.campaign.stars()
        best = [("best ", "muted"), *stars(self.campaign.records.stars(self.mission))]
        return TitleBar((self.campaign.place(self.mission),), f"{earned}/{possible} ★", best)

    def draw(self) -> None:
        if self.play.outcome and self._is_recorded:
            stage = Stage(
                "", self.picture(), card(self.mission, self.play.outcome, self._best, self.card_extra())
            )
        else:
            hints = self.mission.spec.hints
            words = f"Hint: {plain(hints[self._hints - 1])}" if self._hints else self.brief()
            stage = Stage(words, self.picture(), self.foot(), self.FOOT_ROWS)
        self.show("stage", stage, self.mission.title)

    def hint(self) -> str:
        if self._is_recorded:
            return (
                f"Enter: {self._next.title}"
                if self._next
                else f"Enter: try again · {star_line(self.mission)}"
            )
        return "Working it out." if self.is_busy or self._typed_ahead is not None else self.status()

    def footer(self) -> list[Command]:
        if self._is_recorded:
            return [GO_ON, RETRY] if self._next else [RETRY]
        return [*self.keys(), HINT] if self.mission.spec.hints else self.keys()

    @property
    def _next(self) -> Mission[Any] | None:
        has_star = self.play.outcome and self.mission.stars(self.play.outcome.measure)
        return self.campaign.after(self.mission) if has_star else None

    def action_give_hint(self) -> None:
        """Each hint in turn, and then the brief again."""
        self._hints = (self._hints + 1) % (len(self.mission.spec.hints) + 1)

    def action_retry(self) -> None:
        self.animation.stop()
        self._begin(next_seed(self.play.seed, 100))
        self._prepare()

    def action_enter(self) -> None:
        if not self._is_recorded:
            self._hints = 0
            self.act(self.confirm)
        elif self._next:
            self.app.switch_screen(self._screen_for(self._next))
        else:
            self.action_retry()


def walk_in_words(game: Game) -> str:
    moves, score = counted(len(game.moves), "move"), number(game.score, 2)
    if name := ending_of(game):
        return f"It ends at the {name} in {moves}, and scores {score}."
    return f"It never arrives: {moves} go by, for {score}."
