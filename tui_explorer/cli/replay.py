"""The replay command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tui_explorer import files
from tui_explorer.cli.learn import TrainingCommand
from tui_explorer.cli.output import echo, echo_json, echo_table, json_flag
from tui_explorer.errors import ExplorerError, located
from tui_explorer.text import number, signed

if TYPE_CHECKING:
    from tui_explorer.training.replay import Lesson
    from tui_explorer.training.run import Run


class ReplayCommand(TrainingCommand):
    LEFT_OUT = (
        "steps",
        "episodes",
        "exploration",
        "temperature",
        "ucb_c",
        "alpha_end",
        "alpha_schedule",
        "epsilon_end",
        "epsilon_schedule",
    )


@click.command(cls=ReplayCommand)
@click.argument("file", type=Path)
@json_flag
def replay(file: Path, as_json: bool, **given: Any) -> None:
    """Learn from a list of transitions, and show each update's sums. It needs --alpha and --gamma.

    FILE is a CSV of state, action, reward and next state. An empty next state is an ending.
    """
    from tui_explorer.training import replay as replaying
    from tui_explorer.world.options import Options

    options = Options.of(**given)
    for name in ("alpha", "gamma", *(["epsilon"] if options.algorithm == "expected-sarsa" else [])):
        if name not in options:
            raise ExplorerError(f"--{name} is missing", f"Give the exercise's, as in --{name} 0.5.")
    text = files.read_text(file)
    with located(file):
        run, lessons = replaying.replay(replaying.read_steps(text), options)
    table, method = run.agent().by_name()["q"], run.settings.method
    if as_json:
        return echo_json({"q": table, "updates": [_as_json(run, lesson) for lesson in lessons]})
    echo(f"Q(s,a) ← Q + α×({method.target} - Q)\n")
    for count, lesson in enumerate(lessons, 1):
        step = lesson.step
        echo(f"{count}. {step.state}, {step.action}, {signed(step.reward)}, {step.next_state or 'the end'}")
        echo("\n".join(f"   {line}" for line in _working(run, lesson)))
    echo()
    actions = run.model.actions
    echo_table(("state", *actions), [(state, *map(row.get, actions)) for state, row in table.items()])  # type: ignore[attr-defined]


def _working(run: "Run", lesson: "Lesson") -> list[str]:
    from tui_explorer.ui.views.words import arithmetic

    step, update, changes = lesson
    method, lines = run.settings.method, []
    if not method.waits:
        lines.append(
            f"Q{update.table or ''}({step.state}, {step.action}) ← {arithmetic(update, 6)} = {number(update.new, 6)}"
        )
    for state, action, old, new in changes:
        if method.name in ("monte-carlo", "n-step-sarsa"):
            sums = arithmetic(update._replace(old=old, returned=old + (new - old) / update.alpha), 6)
            lines.append(f"Q({state}, {action}) ← {sums} = {number(new, 6)}")
        elif method.waits or (state, action) != (step.state, step.action) or new != update.new:
            lines.append(f"Q({state}, {action}) goes from {number(old, 6)} to {number(new, 6)}")
    return lines or ["Nothing changes."]


def _as_json(run: "Run", lesson: "Lesson") -> dict[str, object]:
    step, update, changes = lesson
    sums = {
        name: None if run.settings.method.waits else getattr(update, name)
        for name in ("old", "target", "new")
    }
    move = {
        "state": step.state,
        "action": step.action,
        "reward": step.reward,
        "next_state": step.next_state or None,
    }
    return {**move, **sums, "working": _working(run, lesson), "changes": [each._asdict() for each in changes]}
