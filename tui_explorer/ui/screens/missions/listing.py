"""The list of missions. Nothing is locked."""

from typing import Any

from tui_explorer.missions.mission import Mission
from tui_explorer.text import number, plain
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.missions.kinds import screen_for
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Stack
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.mission import star_line, stars
from tui_explorer.ui.views.scene import Scene


def open_mission(page: Page, mission: Mission[Any]) -> None:
    page.app.push_screen(screen_for(mission))


class MissionsScreen(Page):
    ABOUT = """
        Each mission is one idea, on a map made for it. Play them in any order. Your best stars are kept.
    """
    PANES = ("missions preview",)
    OFFERS = (
        Command("choose", ARROWS, "Choose", "↑↓ choose a mission, and ←→ a chapter"),
        Command("play", ENTER, "Play", "Open the mission"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.campaign = self.session.player.campaign
        self._missions = self.campaign.missions
        self._place = self._missions.index(self.campaign.next_mission() or self._missions[0])
        self._rows: list[int | None] = []  # the mission on each row; None for a chapter's heading

    def heading(self) -> TitleBar:
        return TitleBar(("Missions",), "{}/{} ★".format(*self.campaign.stars()))

    def hint(self) -> str:
        return (
            f"Skipped {self.campaign.problems[0]}"
            if self.campaign.problems
            else star_line(self._missions[self._place])
        )

    def draw(self) -> None:
        records, rows, self._rows = self.campaign.records, [], []
        for place, mission in enumerate(self._missions):
            if not place or mission.chapter != self._missions[place - 1].chapter:
                rows.append(Row([(mission.chapter, "bold primary")], []))
                self._rows.append(None)
            rows.append(Row([(f" {mission.title}", "")], stars(records.stars(mission))))
            self._rows.append(place)
        self.show("missions", Listing(rows, self._rows.index(self._place)), "Missions")

        mission = self._missions[self._place]
        notes: list[Line] = [[(plain(mission.spec.brief), "")]]
        if (best := records.best(mission)) is not None:
            notes.append([(f"Your best: {mission.measure.name} {number(best)}", "success")])
        is_secret = mission.kind == "blind" or getattr(mission.spec, "fog", False)
        scene = Scene(mission.level, known=frozenset() if is_secret else None, is_bare=True)
        self.show("preview", Stack(presenter_for(mission.level).board(scene), notes, rows=6), mission.title)

    def action_choose(self, direction: int) -> None:
        step, chapters = commands.forward(direction), [each.chapter for each in self._missions]
        if direction % 2 == 0:
            self._place = (self._place + step) % len(chapters)
        else:
            names = list(dict.fromkeys(chapters))
            self._place = chapters.index(names[(names.index(chapters[self._place]) + step) % len(names)])

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "missions" and (place := self._rows[message.target[0]]) is not None:
            self._place = place
            self.redraw()

    def action_play(self) -> None:
        open_mission(self, self._missions[self._place])
