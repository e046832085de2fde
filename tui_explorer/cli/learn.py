"""Commands that solve, train and score agents."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import tui_explorer
from tui_explorer import files
from tui_explorer.cli.homework import learner_options, named_learner, warn_of_faults
from tui_explorer.cli.output import echo, echo_facts, echo_json, json_flag, progress_bar
from tui_explorer.errors import ExplorerError
from tui_explorer.text import setting, short_count

table_option = click.option("--csv", "table", type=Path, metavar="FILE", help="Write the Q-table as CSV.")
actions_option = click.option(
    "--actions", metavar="NAMES", help="The order of a table's unnamed columns, such as left,down,right,up."
)
plot_option = click.option("--plot", type=Path, metavar="FILE", help="Draw a figure: .png, .svg or .pdf.")
GAMMA_SOURCES = {
    "given": "as given",
    "training": "as it was trained",
    "values": "estimated from its values; --gamma sets another",
    "default": "the level's default, since its values show none; --gamma sets another",
}


class TrainingCommand(click.Command):
    """It has a flag for every setting. They stay text here, because `Options` checks them."""

    LEFT_OUT: tuple[str, ...] = ()

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        from tui_explorer.world.options import all_settings

        flags = [
            click.Option(
                [f"--{each.name.replace('_', '-')}"],
                metavar="NAME" if each.choices else "N",
                help=each.help if each.default is None else f"{each.help}  [default: {each.default}]",
            )
            for each in all_settings().values()
            if each.name not in self.LEFT_OUT
        ]
        level, *others = super().get_params(ctx)
        return [level, *flags, *others]


def what_if_options(command: Callable[..., None]) -> Callable[..., None]:
    slip = click.option("--slip", metavar="N", help="In place of the level's own.")
    return slip(click.option("--step-reward", metavar="N", help="In place of the level's own.")(command))


def figure_for(path: Path | None) -> Any:
    """The module that draws, if a figure is wanted. A bad name or a missing extra is refused before the work."""
    if path is None:
        return None
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ExplorerError("this is not a figure's name", "End it in .png, .svg or .pdf.", str(path))
    files.check_writable(path, replaces=lambda existing: True)
    return import_module("tui_explorer.experiments.figures")


@click.command(cls=TrainingCommand)
@click.argument("level")
@click.option("--save", type=Path, metavar="FILE", help="Save the agent.")
@learner_options
@what_if_options
@plot_option
@table_option
@click.option("--curve", type=Path, metavar="FILE", help="Write the learning curve as CSV.")
@json_flag
def train(
    level: str,
    save: Path | None,
    table: Path | None,
    curve: Path | None,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train an agent, and score its greedy policy exactly."""
    from tui_explorer.cli.agent_output import echo_agent
    from tui_explorer.experiments import reports
    from tui_explorer.storage.agents import check_destination
    from tui_explorer.training.settings import command_line
    from tui_explorer.world.options import Options, own_settings

    if own := named_learner(options.pop("learner"), options.pop("compiles"), is_apart=False):
        if options["algorithm"]:
            raise ExplorerError(
                "both --learner and --algorithm are given", "Give one, or compare them with sweep."
            )
        options["algorithm"] = own.name
    check_destination(save)
    files.check_writable(table, curve)
    figures, world = (
        figure_for(plot),
        tui_explorer.what_if(level, options.pop("slip"), options.pop("step_reward")),
    )
    with progress_bar("Training") as progress:
        trained = tui_explorer.train(world, progress, **options)
        advice = trained.advice
    agent = trained.agent
    if not trained.diagnosis:
        warn_of_faults(own)
    for name in own_settings().keys() - agent.settings.own_names if agent.settings else ():
        if options[name] is not None:
            click.echo(
                f"Note: --{name.replace('_', '-')} has no say with this algorithm and exploration.", err=True
            )
    if save:
        tui_explorer.save_agent(agent, save)
    if table:
        reports.q_table(agent).save(table)
    if curve:
        reports.training_curve(trained.curve).save(curve)
    if figures:
        figures.save(figures.training_figure(agent, trained.curve, trained.par), plot)
    facts = {
        "steps": agent.steps,
        "episodes": agent.episodes,
        "seconds": trained.seconds,
        "training_score": trained.training_score,
        "expected_score": trained.expected_score,
        "success_rate": trained.success_rate,
        "par": trained.par,
        "diagnosis": trained.diagnosis,
    }
    if as_json:
        echo_json(
            {
                **facts,
                "advice": advice,
                "settings": agent.settings,
                "command": trained.command,
                **agent.by_name(),
            }
        )
        return
    echo_facts(
        level=agent.level.name, **facts, speed=f"{short_count(agent.steps / trained.seconds)} steps a second"
    )
    echo_agent(agent)
    echo(f"\nRepeat with: {trained.command}")
    if advice:
        advised = Options.of(**options).changed(advice).given()
        echo(f"Take the advice: {command_line('train', agent.level.id, advised)}{world.flags}")


@click.command()
@click.argument("level")
@click.argument("file", type=Path)
@actions_option
@what_if_options
@click.option("--gamma", metavar="N", help="Discount at which to compare the values.  [default: the table's]")
@json_flag
def evaluate(
    level: str, file: Path, actions: str | None, gamma: str | None, as_json: bool, **rules: str | None
) -> None:
    """Score a saved agent, or another program's Q-table, exactly."""
    from tui_explorer.cli.agent_output import echo_agent

    with progress_bar("Solving") as progress:
        scored = tui_explorer.evaluate(
            tui_explorer.load_agent(file, tui_explorer.what_if(level, **rules), actions), progress, gamma
        )
    facts = {"expected_score": scored.expected_score, "success_rate": scored.success_rate, "par": scored.par}
    errors = {"largest_error": scored.largest_error, "mean_error": scored.mean_error}
    if as_json:
        more = {
            name: getattr(scored, name) for name in ("gamma", "gamma_source", "impossible_values", "notes")
        }
        echo_json({**facts, **errors, **more, **scored.agent.by_name()})
        return
    echo_facts(level=scored.agent.level.name, **facts)
    echo("\nIts values, against the optimal ones")
    echo_facts(gamma=f"{setting(scored.gamma)} ({GAMMA_SOURCES[scored.gamma_source]})", **errors)
    for note in scored.notes:
        echo(note)
    echo_agent(scored.agent)


COMMANDS = (train, evaluate)
