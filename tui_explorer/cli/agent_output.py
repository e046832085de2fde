"""An agent's policy and values, for a terminal."""

import numpy as np

from tui_explorer.cli.output import echo, echo_table
from tui_explorer.text import counted, fitted, plain
from tui_explorer.training.agent import Agent
from tui_explorer.world.grid import ARROWS, GridLevel
from tui_explorer.world.level import Level

MOST_ROWS = 120
MOST_COLUMNS_WITH_VALUES = 14


def echo_agent(agent: Agent, arrows: str = "Policy", values: str = "Values") -> None:
    level = agent.level
    echo()
    if isinstance(level, GridLevel) and max(level.height, level.width) <= MOST_ROWS:
        _echo_maps(agent, level, arrows, values)
        return
    if values != "Values":
        echo(f"{arrows}. {plain(values)}.")
    states = level.model.playable_states
    listed = states[: MOST_ROWS // 4].tolist()
    rows = [(level.state_name(s), _move(level, int(agent.policy[s])), float(agent.values[s])) for s in listed]
    echo_table(("state", "move", "value"), rows)
    if len(states) > len(listed):
        echo(f"... and {counted(len(states) - len(listed), 'more state')}: --json has them all.")


def _move(level: Level, action: int) -> str:
    name, label = level.model.actions[action], level.action_label(action)
    return name if label == name else f"{name} {label}"


def _echo_maps(agent: Agent, level: GridLevel, title: str, values_title: str) -> None:
    states = level.states_like(int(level.model.starts[0]), slice(None), slice(None))
    has_value = (states >= 0) & agent.seen[states]
    arrows = np.where(has_value, np.array(list(ARROWS))[agent.policy[states]], "·")
    title += " before anything is picked up" if level.pickups else ""
    echo(f"{title}, with the ghosts where they start" if level.ghosts else title)
    for symbols, row in zip(level.rows, arrows.tolist(), strict=True):
        marks = [
            symbol
            if level.tiles[symbol].effect not in ("none", "door") or (arrow == "·" and symbol not in ".F")
            else arrow
            for symbol, arrow in zip(symbols, row, strict=True)
        ]
        echo("  " + (" " if level.width <= 39 else "").join(marks))
    if level.width > MOST_COLUMNS_WITH_VALUES:
        echo("\nThe values are too wide to show: --json has them all.")
    else:
        echo(f"\n{plain(values_title)}")
        width = 6 if level.width > 9 else 7
        for symbols, row, known in zip(level.rows, agent.values[states].tolist(), has_value, strict=True):
            cells = zip(symbols, row, known, strict=True)
            echo(
                "".join(
                    (fitted(value, width - 1) if has else symbol).rjust(width) for symbol, value, has in cells
                )
            )
