"""The sweep command."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tui_explorer
from tui_explorer import files
from tui_explorer.cli.homework import learner_options, named_learner, warn_of_faults
from tui_explorer.cli.learn import TrainingCommand, figure_for, plot_option, what_if_options
from tui_explorer.cli.output import echo, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import ExplorerError

if TYPE_CHECKING:
    from tui_explorer.experiments.sweep import Sweep

INTERRUPTED = 130


@click.command(cls=TrainingCommand)
@click.argument("level")
@click.option(
    "--seeds", default="30", show_default=True, metavar="N", help="Runs of each setting, from --seed up."
)
@click.option("--until-par", is_flag=True, help="End each run once its greedy policy is at par.")
@learner_options
@what_if_options
@plot_option
@click.option("--jobs", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]")
@click.option("--dask", "address", metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")
@click.option("--csv", "runs_file", type=Path, metavar="FILE", help="Write a row for each run.")
@click.option("--curves", "curves_file", type=Path, metavar="FILE", help="Write the mean learning curves.")
@json_flag
def sweep(
    level: str, seeds: str, until_par: bool, learner: Path | None, compiles: bool, jobs: int | None,
    address: str | None, runs_file: Path | None, curves_file: Path | None, as_json: bool, **options: Any,
) -> None:  # fmt: skip
    """Train every combination of settings over many seeds.

    Settings take lists, such as --alpha 0.1,0.5, but for the schedules, the length and the seed.
    A run is 500 episodes unless told otherwise. Ctrl+C keeps what has finished.
    """
    from tui_explorer.experiments import cluster, reports, runners
    from tui_explorer.experiments.sweep import Sweep
    from tui_explorer.planning.solver import Solver

    files.check_writable(runs_file, curves_file)
    if own := named_learner(learner, compiles):
        if address:
            raise ExplorerError("a learner's code runs only on this machine", "Leave out --dask.")
        options["algorithm"] = ",".join(filter(None, (own.name, options["algorithm"])))
    figures = figure_for(plot := options.pop("plot"))
    world = tui_explorer.what_if(level, options.pop("slip"), options.pop("step_reward"))
    planned = Sweep(world, options, seeds, until_par)
    planned.smooths = bool(figures)
    jobs = min(jobs or runners.all_cores(), planned.runs)
    if not address:
        planned.check_memory(jobs)
    if not (address or own):
        planned.warm_up()
    here = runners.on_threads if own else runners.on_cores  # each thread then has a process for that code
    failure: BaseException | None = None
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            cluster.on_dask(address) if address else here(jobs) as runner,
            progress_bar("Sweeping") as progress,
        ):
            planned.run(runner, progress)
    except KeyboardInterrupt:
        failure = SystemExit(INTERRUPTED)
    except ExplorerError as error:
        failure = error
    finally:
        signal.signal(signal.SIGTERM, usual)
    if planned.finished:
        _print(planned, as_json)
        warn_of_faults(own)
        for path, sheet in ((runs_file, reports.sweep_runs), (curves_file, reports.sweep_curves)):
            if path:
                sheet(planned).save(path)
        if figures:
            par = None if world.model.two_player else Solver(world).par
            figures.save(figures.sweep_figure(planned, par), plot)
        if failure:
            click.echo(f"Stopped after {planned.finished:,} of {planned.runs:,} runs.", err=True)
    if failure:
        raise failure


def _print(planned: "Sweep", as_json: bool) -> None:
    from tui_explorer.experiments import reports

    summary = reports.sweep_summary(planned)
    if as_json:
        echo_json(summary)
        return
    hidden = ("command",) if planned.until_par else ("steps", "episodes", "updates", "command")
    shown = [name for name in summary[0] if name not in hidden]
    heading = [
        "±" if name.endswith("_ci") else name.removesuffix("_score").removesuffix("_rate") for name in shown
    ]
    echo_table(heading, [[entry[name] for name in shown] for entry in summary])
    echo(f"\nMean scores over the seeds; ± is a 95% confidence interval.\nRepeat with: {planned.command}")
