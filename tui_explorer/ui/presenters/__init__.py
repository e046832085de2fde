"""One presenter for each kind of world. Screens ask it, and never which kind the level is."""

from functools import singledispatch

from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.presenters.graph import GraphPresenter
from tui_explorer.ui.presenters.grid import GridPresenter
from tui_explorer.ui.presenters.nim import NimPresenter
from tui_explorer.world.graph import GraphLevel
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.nim import NimLevel


@singledispatch
def presenter_for(level: Level) -> Presenter:
    raise NotImplementedError(f"register a presenter for {type(level).__name__}")


presenter_for.register(GridLevel, GridPresenter)
presenter_for.register(GraphLevel, GraphPresenter)
presenter_for.register(NimLevel, NimPresenter)
