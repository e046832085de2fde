"""The board of any kind of level."""

from dataclasses import replace

from tui_explorer.ui.views.canvas import View
from tui_explorer.ui.views.grid import GridView
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.words import banner
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridLevel

TRAIL = 60  # moves


def board(scene: Scene) -> View:
    assert isinstance(scene.level, GridLevel)
    return GridView(scene, scene.level)


def with_game(scene: Scene, game: Game) -> Scene:
    trail = frozenset(move.state for move in game.moves[-TRAIL:])
    return replace(
        scene, you=game.state, ending=game.ending, trail=trail, banner=scene.banner or banner(game)
    )
