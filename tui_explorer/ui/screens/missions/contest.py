"""Choosing a contest."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from tui_explorer import forms
from tui_explorer.missions.contest import GROUNDS, contest_map, contest_on
from tui_explorer.missions.mission import Mission
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.missions.kinds import screen_for
from tui_explorer.ui.screens.missions.walking import DuelScreen
from tui_explorer.ui.screens.page import Page
from tui_explorer.world.options import Seed

THIS_LEVEL = "the open level"


class ContestScreen(DuelScreen):
    """For a map that is new to the player. It counts as seen from the first key, and the next try gets another."""

    def __init__(self, mission: Mission[Any], ground: str) -> None:
        super().__init__(mission, screen_for)
        self._ground = ground

    def act(self, deed: Callable[[], object]) -> None:
        if not self.campaign.records.attempts(self.mission):
            self.campaign.record(self.play)
        super().act(deed)

    def action_retry(self) -> None:
        self.app.switch_screen(ContestScreen(_unseen(self, self._ground, self.mission), self._ground))


def _unseen(page: Page, ground: str, other_than: Mission[Any] | None = None) -> Mission[Any]:
    records, open_one = page.session.player.campaign.records, other_than and other_than.fingerprint
    contests = (contest_on(contest_map(ground, number)) for number in count(1))
    return next(each for each in contests if not records.attempts(each) and each.fingerprint != open_one)


def open_contest(page: Page) -> None:
    def read(typed: dict[str, str]) -> Callable[[], Page]:
        if (ground := typed["ground"]) == THIS_LEVEL:
            return partial(screen_for, contest_on(page.session.level))
        if typed["map"]:
            number = forms.convert(typed["map"], Seed, "map")
            return partial(screen_for, contest_on(contest_map(ground, number)))
        return partial(ContestScreen, _unseen(page, ground), ground)

    grounds = GROUNDS if page.session.secret else (*GROUNDS, THIS_LEVEL)
    fields = [
        Field("ground", GROUNDS[0], choices=grounds),
        Field("map", "", "a number; empty: one new to you"),
    ]
    intro = "Explore a map. Then hold off five rivals, each with more experience than the last."
    page.ask(Form("Contest", fields, read, intro), lambda screen: page.app.push_screen(screen()))
