"""The pages that a player's app is given. All but the first are imported on first use."""

from tui_explorer.ui.screens.page import Page


def home_page() -> Page:
    from tui_explorer.ui.screens.home import HomeScreen

    return HomeScreen()


def opening_page() -> Page:
    from tui_explorer.ui.screens.opening import OpeningScreen

    return OpeningScreen()
