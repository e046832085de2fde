"""Commands about games that have been played."""

from pathlib import Path

import click

import tui_explorer
from tui_explorer import files
from tui_explorer.cli.output import echo, echo_facts, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import ExplorerError
from tui_explorer.sheets import Sheet
from tui_explorer.text import number

SCORE_COLUMNS = (
    "id",
    "played",
    "level",
    "mode",
    "seed",
    "score",
    "par",
    "mistakes",
    "luck",
    "skill",
    "medal",
    "moves",
    "wasted",
    "helped",
)


@click.command()
@click.argument("level", required=False)
@click.option("--moves", help="Such as URRD, or names separated by commas.")
@click.option("--seed", default="0", metavar="N", help="The game's seed.  [default: 0]")
@click.option(
    "--game", type=click.IntRange(1, 2**62), metavar="ID", help="Review a game from `scores` instead."
)
@json_flag
def review(level: str | None, moves: str | None, seed: str, game: int | None, as_json: bool) -> None:
    """Split a game's score into par, mistakes and luck."""
    from tui_explorer.coaching.review import review_game
    from tui_explorer.planning.solver import Solver
    from tui_explorer.storage.home import Home
    from tui_explorer.storage.scorebook import Scorebook

    with progress_bar("Solving") as progress:
        if game and not (level or moves):
            played = Scorebook(Home.default().scorebook).replay(game)
            loaded, result = played.level, review_game(played, Solver(played.level, progress))
        elif level and moves is not None and not game:
            loaded = tui_explorer.load_level(level)
            result = tui_explorer.review(loaded, moves, seed, progress)
        else:
            raise ExplorerError(
                "there is no single game to review", "Give LEVEL and --moves, or only --game ID."
            )
    actions = loaded.model.actions
    rows = [
        {
            "move": count,
            "state": loaded.state_name(verdict.move.state),
            "action": actions[verdict.move.action],
            "went": actions[verdict.move.taken],
            "reward": verdict.move.reward,
            "best": actions[verdict.best],
            "cost": verdict.cost,
            "luck": verdict.luck,
            "wasted": verdict.wasted,
        }
        for count, verdict in enumerate(result.verdicts, 1)
    ]
    facts = {name: getattr(result, name) for name in ("score", "par", "mistakes", "luck", "skill", "wasted")}
    if as_json:
        echo_json({**facts, "finished": result.finished, "to_come": result.to_come, "moves": rows})
        return
    if rows:
        echo_table(list(rows[0]), [list(row.values()) for row in rows])
        echo()
    echo_facts(**facts)
    if not result.finished:
        echo(f"\nThe game is not over. Perfect play would add {number(result.to_come)} to the score.")


@click.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--output", type=Path, metavar="FILE", help="Write the CSV here, not to stdout.")
@json_flag
def scores(as_csv: bool, output: Path | None, as_json: bool) -> None:
    """List your finished games."""
    from tui_explorer.storage.home import Home
    from tui_explorer.storage.scorebook import Scorebook

    if (as_csv or output) and as_json:
        flag = "--csv" if as_csv else "--output"
        raise ExplorerError(f"both {flag} and --json are given", "Give only one of them.")
    files.check_writable(output)
    with progress_bar("Reviewing") as progress:
        entries = Scorebook(Home.default().scorebook).rated_entries(progress=progress)
    rows = [
        (
            e.id,
            e.played,
            e.level_id,
            e.mode,
            e.seed,
            e.score,
            e.par,
            e.mistakes,
            e.luck,
            e.skill,
            e.medal,
            e.move_count,
            e.wasted,
            bool(e.helped),
        )
        for e in entries
    ]
    if as_json:
        echo_json([dict(zip(SCORE_COLUMNS, row, strict=True)) for row in rows])
    elif output:
        Sheet(SCORE_COLUMNS, rows).save(output)
    elif as_csv:
        click.echo(Sheet(SCORE_COLUMNS, rows).to_csv().encode(), nl=False)
    elif rows:
        echo_table(SCORE_COLUMNS, [(*row[:4], str(row[4]), *row[5:]) for row in rows])
    else:
        echo("No finished games yet. Run tui-explorer to play one.")


COMMANDS = (review, scores)
