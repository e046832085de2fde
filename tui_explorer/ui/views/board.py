"""The board of any kind of level."""

from dataclasses import replace

from tui_explorer.ui.views.canvas import View
from tui_explorer.ui.views.graph import GraphView
from tui_explorer.ui.views.grid import GridView
from tui_explorer.ui.views.nim import NimView
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.words import banner
from tui_explorer.world.game import Game
from tui_explorer.world.graph import GraphLevel
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.nim import NimLevel

TRAIL = 60  # moves


def board(scene: Scene) -> View:
    if isinstance(scene.level, GraphLevel):
        return GraphView(scene, scene.level)
    if isinstance(scene.level, NimLevel):
        return NimView(scene, scene.level)
    assert isinstance(scene.level, GridLevel)
    return GridView(scene, scene.level)


def with_game(scene: Scene, game: Game) -> Scene:
    trail = frozenset(move.state for move in game.moves[-TRAIL:])
    return replace(
        scene, you=game.state, ending=game.ending, trail=trail, banner=scene.banner or banner(game)
    )
