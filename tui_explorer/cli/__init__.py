"""The `tui-explorer` command. Heavy imports wait until a command needs them."""

import atexit
import errno
import gc
import os
from typing import Any

import click

from tui_explorer.cli import (
    classes,
    examples,
    homework,
    learn,
    levels,
    marks,
    missions,
    people,
    play,
    replay,
    scores,
    solve,
    sweep,
)
from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.text import plain


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "--help", "-h", "--version"):
            if args[1:] and not args[1].startswith("-") and not args[0].startswith("-"):
                ctx.fail(f"there is no command '{plain(args[0])}'. {suggest(args[0], self.commands)}")
            args = ["play", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ.setdefault(threads, "1")  # on a lab machine their idle threads add up
        gc.set_threshold(500_000)  # importing makes many objects, and no garbage worth the search
        atexit.register(gc.freeze)  # nor is any worth it at the exit
        try:
            return super().invoke(ctx)
        except ExplorerError as error:
            click.echo("\n".join([f"Error: {error}", *error.details]), err=True)
            ctx.exit(2)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            click.echo(f"Error: cannot write the output ({error.strerror}). Make room on the disk.", err=True)
            os._exit(2)  # an ordinary exit would try to write it again


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tui-explorer")
def main() -> None:
    """Learn Q-learning by playing against it.

    With no command, or with only a LEVEL, this opens the game. LEVEL is an id from `levels` or the path of a
    .toml or .txt file.
    """


for command in (
    *play.COMMANDS,
    *missions.COMMANDS,
    *levels.COMMANDS,
    solve.solve,
    replay.replay,
    *learn.COMMANDS,
    sweep.sweep,
    homework.learner,
    *scores.COMMANDS,
    *examples.COMMANDS,
    *classes.COMMANDS,
    *people.COMMANDS,
    *marks.COMMANDS,
):
    main.add_command(command)
