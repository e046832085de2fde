"""Choosing a contest."""

from typing import Any

from tui_explorer import forms
from tui_explorer.missions.contest import GROUNDS, contest_map, contest_on
from tui_explorer.missions.mission import Mission
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.missions.listing import open_mission
from tui_explorer.ui.screens.page import Page
from tui_explorer.world.options import Seed

THIS_LEVEL = "the open level"


def open_contest(page: Page) -> None:
    session, records = page.session, page.session.player.campaign.records

    def read(typed: dict[str, str]) -> Mission[Any]:
        if typed["ground"] == THIS_LEVEL:
            return contest_on(session.level)
        if typed["map"]:
            return contest_on(contest_map(typed["ground"], forms.convert(typed["map"], Seed, "map")))
        contests = (contest_on(contest_map(typed["ground"], number)) for number in range(1, 10**6))
        return next(each for each in contests if not records.attempts(each))

    grounds = GROUNDS if session.secret else (*GROUNDS, THIS_LEVEL)
    fields = [
        Field("ground", GROUNDS[0], choices=grounds),
        Field("map", "", "a number; empty: one new to you"),
    ]
    intro = "Explore a map. Then hold off five rivals, each with more experience than the last."
    page.ask(Form("Contest", fields, read, intro), lambda mission: open_mission(page, mission))
