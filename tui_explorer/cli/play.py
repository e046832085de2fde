"""Opening the game."""

import gc
import random
import sys
from functools import partial

import click


@click.command()
@click.argument("level", required=False)
@click.option("--seed", help="Decides the dice and the training.  [default: a new one]", metavar="N")
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
@click.option("--fog", is_flag=True, help="Start as blind as the agent.")
@click.option("--agent", metavar="FILE", help="Bring a saved agent.")
def play(level: str | None, seed: str | None, ascii_only: bool, fog: bool, agent: str | None) -> None:
    """Open the game, on LEVEL or where you left off."""
    gc.disable()  # until the first frame: importing makes no garbage worth the search
    from tui_explorer.play.player import Player
    from tui_explorer.play.session import Session
    from tui_explorer.storage.agents import load_agent
    from tui_explorer.storage.catalogue import load_level
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.app import ExplorerApp
    from tui_explorer.ui.launch import launch, prepare_terminal
    from tui_explorer.ui.screens.play import PlayScreen
    from tui_explorer.world.options import Options

    player, chosen_seed = Player(Home.default()), Options.of(seed=seed).seed
    opened = load_level(level, player.home) if level else player.last_level()
    guest = load_agent(agent, opened) if agent else None
    prepare_terminal()
    player.prefer(fog=fog or (player.preferences.fog and not level))
    session = Session(player, opened, random.randrange(1, 10_000) if chosen_seed is None else chosen_seed)
    session.resume(only_seed=chosen_seed)
    ascii_only = ascii_only or "utf" not in sys.stderr.encoding.lower()
    launch(ExplorerApp(session, ascii_only, partial(PlayScreen, guest)))
