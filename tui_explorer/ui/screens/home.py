"""The home screen. It opens over whatever is under way, which is closed only if the player goes elsewhere."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_explorer.play.daily import ATTEMPTS, Daily
from tui_explorer.play.history import History, histories
from tui_explorer.play.race import SavedRace
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ALSO_LETTERS, ARROWS, ENTER, Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.daily import DailyScreen
from tui_explorer.ui.screens.missions.contest import open_contest
from tui_explorer.ui.screens.missions.listing import MissionsScreen, open_mission
from tui_explorer.ui.screens.opening import OpeningScreen
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Line, Lines, Stack, View, bar
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.welcome import Logo
from tui_explorer.world.daily import today
from tui_explorer.world.grid import GridSpec


class Entry(NamedTuple):
    title: str
    about: str
    opens: Callable[[Page], object] | str  # from the home screen, or else an action of the play screen's
    progress: str = ""
    picture: View | None = None
    spoils: bool = False
    heading: str = ""  # of the group that it begins


def _pushing(page: Callable[[], Page]) -> Callable[[Page], object]:
    return lambda home: home.explorer.push_screen(page())


class HomeScreen(Page):
    ABOUT = """
        H opens this screen from any other, and Continue goes back to it just as it was. If you go somewhere
        else instead, an unfinished game, race or draft is kept.
    """
    OFFERS = (
        Command("choose", ARROWS, "Choose", ALSO_LETTERS),
        Command("open", ENTER, "Open", "Open it"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._beneath = self.explorer.pages()[-1]
        self._place = 0
        self._places: list[int | None] = []  # the entry on each row
        self._entries: list[Entry] = []
        self._daily: Daily | None = None
        self._histories: dict[str, History] | None = None

    def body(self) -> ComposeResult:
        yield Pane("logo", Logo(), classes="")
        yield Horizontal(Pane("menu"), Pane("picture"))

    def on_screen_resume(self) -> None:
        """What was played meanwhile has changed the progress."""
        player = self.session.player

        def read(found: tuple[Daily, dict[str, History]]) -> None:
            self._daily, self._histories = found
            self._entries = []

        self._entries = []
        self.jobs.start(
            lambda progress: (Daily(player, today()), histories(player, progress)), read, "progress"
        )

    @property
    def entries(self) -> list[Entry]:
        if not self._entries:
            self._entries = [self._continue(), *self._games(), *self._workshop()]
        return self._entries

    def _board(self) -> View:
        level, fog = self.session.level, self.session.fog
        scene = Scene(level, known=fog.known, paid=fog.paid) if fog else Scene(level)
        return self.presenter.game_board(scene, self.session.game)

    def _continue(self) -> Entry:
        name, page = self.session.level.name, self._beneath
        if not isinstance(page, PlayScreen):
            return Entry("Continue", "Go back to the screen that you came from, just as you left it.", "")
        has_race = not self.session.secret and self.session.unfinished.kept("race", SavedRace)
        return Entry(
            "Continue", f"Go on with {'your race on ' if has_race else ''}{name}.", "", name, self._board()
        )

    def _games(self) -> list[Entry]:
        player = self.session.player
        (earned, possible), mission = player.campaign.stars(), player.campaign.next_mission()
        chapters = self._chapters()
        golds = sum(history.medal == "gold" for history in (self._histories or {}).values())
        entries = [
            Entry(
                "Missions",
                "Small puzzles, each with one surprise and three stars to win. Nothing is locked.",
                _pushing(MissionsScreen),
                f"{earned}/{possible} ★",
                chapters,
            ),
            Entry(
                "Contest",
                "You and a learner explore a map that neither has seen. How much practice does it need to beat you?",
                open_contest,
            ),
            self._daily_entry(),
            Entry(
                "Free play",
                "Choose a level. Play it, train an agent on it, and race.",
                "navigation.levels",
                "" if self._histories is None else f"{golds}/{len(player.levels.ids())} gold",
            ),
        ]
        if mission:
            title = "Next mission" if player.campaign.has_begun else "First mission"
            about = f"{mission.chapter}: {mission.title}"
            entries.insert(0, Entry(title, about, lambda home: open_mission(home, mission), "", chapters))
        return entries

    def _chapters(self) -> View:
        campaign, stars = self.session.player.campaign, defaultdict(list)
        for mission in campaign.missions:
            stars[mission.chapter].append(campaign.records.stars(mission))
        rows = []
        for chapter, won in stars.items():
            earned, possible = sum(won), 3 * len(won)
            tally = (f" {earned:>2}/{possible:<2} ★", "accent" if earned else "muted")
            rows.append([(f"{chapter:<21.20}", ""), *bar(earned / possible, 12, "accent"), tally])
        return Lines(rows)

    def _daily_entry(self) -> Entry:
        about = "One map for everyone today, in fog, and five attempts."
        entry = Entry("Daily map", about, _pushing(lambda: DailyScreen(today())))
        if not (daily := self._daily):
            return entry
        level, left = daily.puzzle.level, ATTEMPTS - len(daily.finished)
        progress = (
            f"done, {daily.tally}" if daily.is_over else f"{left} left" if daily.games[0].moves else "new!"
        )
        picture = presenter_for(level).board(Scene(level, known=daily.fog.known, paid=daily.fog.paid))
        return entry._replace(progress=progress, picture=picture)

    def _workshop(self) -> list[Entry]:
        session = self.session
        name, draft = session.level.name, "draft kept" if session.unfinished.kept("draft", GridSpec) else ""
        fog = Entry("Fog", f"Play {name} as blind as the agent.", "fog")
        tools = [
            Entry(
                "Editor",
                f"Paint a copy of {name}, and watch its best route change.",
                "navigation.edit",
                draft,
                heading="Workshop",
                spoils=True,
            ),
            Entry(
                "Experiments",
                f"Compare settings on {name}, over many seeds.",
                "navigation.sweep",
                spoils=True,
            ),
            Entry(
                "From examples",
                "A robot that copies you, classifiers and k-means.",
                "navigation.examples",
                spoils=True,
            ),
            Entry("New level", "Generate a maze, a lake or a cave.", "navigation.generate"),
            fog._replace(about="Lift the fog.", progress="on") if session.fog else fog,
        ]
        return [
            *(each._replace(picture=self._board()) for each in tools),
            Entry(
                "The opening",
                "Three minutes on reward, Q, gamma, alpha and epsilon.",
                _pushing(OpeningScreen),
            ),
        ]

    def heading(self) -> TitleBar:
        return TitleBar(("Home",))

    def _is_barred(self, entry: Entry) -> bool:
        return entry.spoils and bool(self.session.secret)

    def draw(self) -> None:
        self._place %= len(self.entries)
        rows, self._places = list[Row](), []
        for place, each in enumerate(self.entries):
            if each.heading:
                rows.append(Row([(f" {each.heading} ".center(28, "─"), "muted")], []))
                self._places.append(None)
            title = (f" {each.title}", "faint" if self._is_barred(each) else "")
            rows.append(Row([title], [(each.progress[:18], "accent")]))
            self._places.append(place)
        self.show("menu", Listing(rows, self._places.index(self._place)))
        entry = self.entries[self._place]
        about: list[Line] = [[(entry.about, "")]]
        self.show(
            "picture",
            Stack(entry.picture, about, rows=2) if entry.picture else Lines([[], *about]),
            entry.title,
        )

    def action_choose(self, direction: int) -> None:
        self._place = (self._place + commands.forward(direction)) % len(self.entries)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        if message.pane.id == "menu" and (place := self._places[message.target[0]]) is not None:
            self._place = place
            self.redraw()

    async def action_open(self) -> None:
        entry = self.entries[self._place]
        if self._is_barred(entry):
            self.message = self.session.secret.replace("Press b", "Choose Fog")
        elif not isinstance(entry.opens, str):
            is_alone = isinstance(self._beneath, PlayScreen)
            home = self if is_alone else self.explorer.start_from_home()
            assert isinstance(home, Page)
            with home.attempt():
                entry.opens(home)
        elif entry.opens:
            await self.explorer.back_to_play().run_action(entry.opens)
        else:
            self.dismiss()
            if isinstance(self._beneath, PlayScreen):
                self._beneath.navigation.resume_race()

    def action_home(self) -> None:
        """It is here already."""
