"""The pages that a player's app is given. All but the play screen are imported on first use."""

from tui_explorer.ui.app import Landmarks
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.play import PlayScreen


def home_page() -> Page:
    from tui_explorer.ui.screens.home import HomeScreen

    return HomeScreen()


def opening_page() -> Page:
    from tui_explorer.ui.screens.opening import OpeningScreen

    return OpeningScreen()


LANDMARKS = Landmarks(PlayScreen, home_page)
