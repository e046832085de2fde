"""Commands about missions."""

from functools import partial

import click

from tui_explorer.cli.output import echo, echo_json, echo_table, json_flag
from tui_explorer.cli.play import open_app, screen_options
from tui_explorer.text import plain


@click.command()
@json_flag
def missions(as_json: bool) -> None:
    """List the missions, and your stars."""
    from tui_explorer.missions.catalogue import all_missions
    from tui_explorer.missions.evidence import Result, stored_work
    from tui_explorer.missions.records import Records
    from tui_explorer.storage.home import Home
    from tui_explorer.storage.scorebook import Scorebook

    found, problems = all_missions(home := Home.default())
    records = Records(stored_work(Scorebook(home.scorebook), Result))
    for problem in problems:
        click.echo(f"Skipped {problem}", err=True)
    heading = ("id", "chapter", "kind", "title", "stars")
    rows = [(plain(each.id), each.chapter, each.kind, each.title, records.stars(each)) for each in found]
    if as_json:
        echo_json([dict(zip(heading, row, strict=True)) for row in rows])
    else:
        echo_table(heading, rows)
        echo(f"\nYour own missions go in {plain(str(home.missions))}")


@click.command()
@click.argument("name", metavar="ID|FILE")
@screen_options
def mission(name: str, seed: str | None, ascii_only: bool) -> None:
    """Open a mission."""
    from tui_explorer.missions.catalogue import load_mission
    from tui_explorer.play.player import Player
    from tui_explorer.storage.home import Home
    from tui_explorer.ui.screens.missions.kinds import screen_for

    player = Player(Home.default())
    chosen = load_mission(name, player.home)
    open_app(player, player.last_level(), seed, ascii_only, partial(screen_for, chosen))


COMMANDS = (missions, mission)
