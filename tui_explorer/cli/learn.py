"""Commands that solve, train and score agents."""

from pathlib import Path
from typing import Any

import click

import tui_explorer
from tui_explorer import files
from tui_explorer.cli.homework import learner_options, named_learner
from tui_explorer.cli.output import echo, echo_facts, echo_json, json_flag, progress_bar
from tui_explorer.errors import ExplorerError
from tui_explorer.text import setting, short_count

table_option = click.option("--csv", "table", type=Path, metavar="FILE", help="Write the Q-table as CSV.")
actions_option = click.option(
    "--actions", metavar="NAMES", help="The order of a table's unnamed columns, such as left,down,right,up."
)
GAMMA_SOURCES = {
    "given": "as given",
    "training": "as it was trained",
    "values": "estimated from its values; --gamma sets another",
    "default": "the level's default, since its values show none; --gamma sets another",
}


class TrainingCommand(click.Command):
    """It has a flag for every setting. They stay text here, because `Options` checks them."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        from tui_explorer.world.options import all_settings

        flags = [
            click.Option(
                [f"--{each.name.replace('_', '-')}"],
                metavar="NAME" if each.choices else "N",
                help=each.help if each.default is None else f"{each.help}  [default: {each.default}]",
            )
            for each in all_settings().values()
        ]
        level, *others = super().get_params(ctx)
        return [level, *flags, *others]


@click.command()
@click.argument("level")
@click.option("--gamma", metavar="N", help="Discount.  [default: the learner's]")
@table_option
@json_flag
def solve(level: str, gamma: str | None, table: Path | None, as_json: bool) -> None:
    """Find par, and the optimal values and policy."""
    from tui_explorer.cli.agent_output import echo_agent
    from tui_explorer.experiments import reports

    files.check_writable(table)
    with progress_bar("Solving") as progress:
        solved = tui_explorer.solve(level, gamma, progress)
    if table:
        reports.q_table(solved.agent).save(table)
    if as_json:
        echo_json({"par": solved.par, "gamma": solved.gamma, **solved.agent.by_name()})
    else:
        echo_facts(level=solved.agent.level.name, par=solved.par, gamma=f"{solved.gamma:.12g}")
        echo_agent(solved.agent)


@click.command(cls=TrainingCommand)
@click.argument("level")
@click.option("--save", type=Path, metavar="FILE", help="Save the agent.")
@learner_options
@table_option
@click.option("--curve", type=Path, metavar="FILE", help="Write the learning curve as CSV.")
@json_flag
def train(
    level: str, save: Path | None, table: Path | None, curve: Path | None, as_json: bool, **options: Any
) -> None:
    """Train an agent, and score its greedy policy exactly."""
    from tui_explorer.cli.agent_output import echo_agent
    from tui_explorer.experiments import reports
    from tui_explorer.storage.agents import check_destination
    from tui_explorer.training.settings import command_line
    from tui_explorer.world.options import Options

    if own := named_learner(options.pop("learner"), options.pop("compiles"), is_apart=False):
        if options["algorithm"]:
            raise ExplorerError(
                "both --learner and --algorithm are given", "Give one, or compare them with sweep."
            )
        options["algorithm"] = own.name
    check_destination(save)
    files.check_writable(table, curve)
    with progress_bar("Training") as progress:
        trained = tui_explorer.train(level, progress, **options)
        advice = trained.advice
    agent = trained.agent
    if save:
        tui_explorer.save_agent(agent, save)
    if table:
        reports.q_table(agent).save(table)
    if curve:
        reports.training_curve(trained.curve).save(curve)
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
        echo(f"Take the advice: {command_line('train', agent.level.id, advised)}")


@click.command()
@click.argument("level")
@click.argument("file", type=Path)
@actions_option
@click.option("--gamma", metavar="N", help="Discount at which to compare the values.  [default: the table's]")
@json_flag
def evaluate(level: str, file: Path, actions: str | None, gamma: str | None, as_json: bool) -> None:
    """Score a saved agent, or another program's Q-table, exactly."""
    from tui_explorer.cli.agent_output import echo_agent

    with progress_bar("Solving") as progress:
        scored = tui_explorer.evaluate(tui_explorer.load_agent(file, level, actions), progress, gamma)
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


COMMANDS = (solve, train, evaluate)
