"""The solve command."""

from pathlib import Path

import click

import tui_explorer
from tui_explorer import files
from tui_explorer.cli.learn import actions_option, figure_for, plot_option, table_option, what_if_options
from tui_explorer.cli.output import echo, echo_facts, echo_json, json_flag, progress_bar
from tui_explorer.forms import read_number
from tui_explorer.text import counted, number

MOST_SHOWN = 200_000  # values, over all rounds


@click.command()
@click.argument("level")
@click.option("--gamma", metavar="N", help="Discount.  [default: the learner's]")
@click.option("--sweeps", metavar="K", help="Stop after K sweeps from zero.")
@click.option("--policy", metavar="random|MOVE|FILE", help="Find this policy's values, or start from it.")
@click.option("--method", metavar="NAME", help="value-iteration (the default) or policy-iteration.")
@actions_option
@what_if_options
@table_option
@plot_option
@json_flag
def solve(
    level: str, slip: str | None, step_reward: str | None, table: Path | None, plot: Path | None, as_json: bool,
    **question: str | None,
) -> None:  # fmt: skip
    """Find par, and the optimal values and policy. Or a policy's own values, or those after some sweeps."""
    from tui_explorer.cli.agent_output import echo_agent
    from tui_explorer.experiments import reports

    files.check_writable(table)
    figures = figure_for(plot)
    with progress_bar("Solving") as progress:
        solved = tui_explorer.solve(
            tui_explorer.what_if(level, slip, step_reward), progress=progress, **question
        )
    agent, sweeps, policy = solved.agent, question["sweeps"], question["policy"]
    title = (
        f"Values of the policy '{policy}'"
        if policy and not solved.rounds
        else "Values"
        if sweeps
        else "Optimal values"
    )
    title += f" after {counted(int(read_number(sweeps)), 'sweep')}" if sweeps else ""
    if table:
        reports.q_table(agent).save(table)
    is_greedy = policy and not (solved.rounds or agent.follows_policy)
    if figures:
        remark = "\nThe moves shown are greedy for these values" if is_greedy else ""
        figures.save(figures.values_figure(agent, f"{title}, γ = {solved.gamma:.12g}{remark}"), plot)
    are_few = len(solved.rounds) * len(agent.q) <= MOST_SHOWN
    if as_json:
        rounds = [
            {"changed": changed, **(each.by_name() if are_few and each else {})}
            for each, changed in solved.rounds
        ]
        return echo_json(
            {
                "par": solved.par,
                "gamma": solved.gamma,
                **agent.by_name(),
                **({"rounds": rounds} if rounds else {}),
            }
        )
    par = (
        f"{number(solved.par, 5)} (the best score in {agent.level.model.max_moves:,} moves, with no discount)"
    )
    echo_facts(level=agent.level.name, par=par, gamma=f"{solved.gamma:.12g}")
    for count, (each, changed) in enumerate(solved.rounds, 1):
        echo(f"\nRound {count}: " + (f"{counted(changed, 'move')} changed" if changed else "nothing changed"))
        if changed and are_few and each:
            echo_agent(each, "The next policy", "Values of this round's policy")
    echo_agent(agent, "The moves that are greedy for these values" if is_greedy else "Policy", title)
