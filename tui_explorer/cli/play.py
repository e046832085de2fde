"""Opening the game, alone or as part of a lab."""

import random
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_explorer.cli.homework import learner_options, named_learner
from tui_explorer.cli.learn import actions_option
from tui_explorer.cli.levels import output_option, put_level
from tui_explorer.errors import ExplorerError
from tui_explorer.text import plain, slug

if TYPE_CHECKING:
    from tui_explorer.play.player import Player
    from tui_explorer.training.agent import Agent
    from tui_explorer.ui.app import BasePage
    from tui_explorer.world.level import Level

ascii_flag = click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")


def screen_options(command: Callable[..., None]) -> Callable[..., None]:
    seed = click.option(
        "--seed", metavar="N", help="Decides the dice and the training.  [default: a new one]"
    )
    return seed(ascii_flag(command))


@click.command()
@click.argument("level", required=False)
@screen_options
@click.option("--fog", is_flag=True, help="Start as blind as the agent.")
@click.option("--agent", metavar="FILE", help="Bring a saved agent, or another program's Q-table.")
@actions_option
@learner_options
def play(
    level: str | None,
    seed: str | None,
    ascii_only: bool,
    fog: bool,
    agent: str | None,
    actions: str | None,
    learner: Path | None,
    compiles: bool,
) -> None:
    """Open the game, on LEVEL or where you left off."""
    from tui_explorer.play.player import Player
    from tui_explorer.storage.agents import load_agent
    from tui_explorer.storage.catalogue import load_level
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.screens.start import opening_page

    if actions and not agent:
        raise ExplorerError("there is no table for --actions to describe", "Give --agent FILE too.")
    player = Player(Home.default())
    player.learner = named_learner(learner, compiles, shows_prints=False)
    opened = load_level(level, player.home) if level else player.last_level()
    guest = load_agent(agent, opened, actions) if agent else None
    is_first_start = player.home.is_unused and not (level or fog or agent or learner)
    player.prefer(fog=fog or (player.preferences.fog and not level))
    open_app(player, opened, seed, ascii_only, opening_page if is_first_start else None, guest)


@click.command()
@click.option("--date", "typed", metavar="YYYY-MM-DD", help="Which day's map.  [default: today, in UTC]")
@click.option("--print", "prints", is_flag=True, help="Print the map as a level, and do not open it.")
@output_option
@ascii_flag
def daily(typed: str | None, prints: bool, output: Path | None, ascii_only: bool) -> None:
    """Play the map of the day: the same for everyone, in fog, with five attempts."""
    from tui_explorer.world.daily import puzzle_for, today

    try:
        day = today() if typed is None else date.fromisoformat(typed.strip())
    except ValueError:
        cure = f"Write it as YYYY-MM-DD, such as {today()}."
        raise ExplorerError(f"'{plain(typed or '', limit=40)}' is not a date", cure, "--date") from None
    if prints or output:
        put_level(puzzle_for(day).level.spec, output)
        return

    from tui_explorer.play.player import Player
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.screens.daily import DailyScreen

    player = Player(Home.default())
    open_app(player, player.last_level(), None, ascii_only, partial(DailyScreen, day))


@click.command()
@click.argument("lab_name", metavar="LAB")
@click.option("--name", prompt="Your name", help="Your name, for the hand-in file.")
@click.option("--hand-in", type=Path, metavar="FILE", help="Where to write it.  [default: NAME.handin.json]")
@screen_options
def lab(lab_name: str, name: str, hand_in: Path | None, seed: str | None, ascii_only: bool) -> None:
    """Do a lab on this machine, and keep a hand-in file up to date."""
    from tui_explorer.lab.lab_file import read_lab
    from tui_explorer.play.coursework import Enrolment
    from tui_explorer.play.player import Player
    from tui_explorer.storage.home import Home

    name = plain(name, limit=60)
    if not (stem := slug(name)):
        raise ExplorerError("the name has no letters", "Give the name that your instructor knows.", "--name")
    home = Home.at(Home.default().data / "labs" / stem)
    enrolment = Enrolment.at_home(read_lab(lab_name), name, home, hand_in)
    player = Player(home, enrolment=enrolment)
    open_app(player, player.last_level(), seed, ascii_only)


def open_app(
    player: "Player",
    level: "Level",
    seed: str | None,
    ascii_only: bool,
    first_page: "Callable[[], BasePage] | None" = None,
    guest: "Agent | None" = None,
) -> None:
    from tui_explorer.play.session import Session
    from tui_explorer.ui.app import ExplorerApp
    from tui_explorer.ui.launch import launch, prepare_terminal
    from tui_explorer.ui.screens.play import PlayScreen
    from tui_explorer.ui.screens.start import LANDMARKS
    from tui_explorer.world.options import Options

    chosen_seed = Options.of(seed=seed).seed
    has_unicode = prepare_terminal()
    session = Session(player, level, random.randrange(1, 10_000) if chosen_seed is None else chosen_seed)
    session.resume(only_seed=chosen_seed)
    first_page = first_page or partial(PlayScreen, guest)
    launch(ExplorerApp(session, first_page, ascii_only or not has_unicode, LANDMARKS))


COMMANDS = (play, daily, lab)
