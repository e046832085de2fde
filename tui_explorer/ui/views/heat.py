"""Values as colours."""

from functools import lru_cache

import numpy as np

from tui_explorer.text import fitted
from tui_explorer.training.agent import Agent
from tui_explorer.ui.views.canvas import Line
from tui_explorer.world.grid import GridLevel

HEAT_LEVELS = 6


@lru_cache(maxsize=1)
def walked_range(agent: Agent, level: GridLevel) -> tuple[float, float]:
    """The lowest and highest value. Exits are not shaded, and theirs would flatten all the others."""
    exits = [symbol for symbol in level.symbols if level.tiles[symbol].effect == "exit"]
    if not exits:
        return agent.value_range
    is_exit = np.isin([list(row) for row in level.rows], exits)[tuple(level.cells.T)]
    values = agent.values[agent.seen & ~is_exit]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)


def heat(value: float, low: float, high: float) -> str:
    share = (value - low) / (high - low) if high > low else 0
    return f"heat{min(int(share * HEAT_LEVELS), HEAT_LEVELS - 1)}"


def heat_legend(agent: Agent, level: GridLevel) -> list[Line]:
    low, high = walked_range(agent, level)
    ramp = [(".", f"heat{shade} on heat{shade}") for shade in range(HEAT_LEVELS)]
    return [
        [(f"value {fitted(low, 4)} ", "muted"), *ramp, (f" {fitted(high, 4)}", "muted")],
        [("+", ""), (" tie", "muted")],
        *([] if agent.visits is None else [[("·", ""), (" unseen", "muted")]]),
    ]
