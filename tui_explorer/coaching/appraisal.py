"""Judging a Q-table's values, apart from the policy that they give."""

import numpy as np

from tui_explorer.text import counted, number, setting
from tui_explorer.training.agent import Agent
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Flags, Floats

ROUNDING = 1e-4  # a table may have been written with few digits


def value_errors(agent: Agent, optimal: Agent) -> Floats:
    """How far each allowed move's value is from the optimal one."""
    allowed = agent.level.model.allowed
    return np.asarray(np.abs(agent.q[allowed] - optimal.q[allowed]))


def return_bounds(level: Level, gamma: float) -> tuple[float, float]:
    """No game's discounted return is outside these, whatever the moves and the luck. They include 0."""
    model, rewards = level.model, level.model.outcomes.reward
    if model.two_player:
        prize = float(np.abs(rewards).max())
        return -prize, prize
    goes_on = model.outcomes.ending == GOES_ON
    on_the_way, last = rewards[goes_on], rewards[~goes_on]
    horizon = 1 / (1 - gamma) if gamma < 1 else model.max_moves
    least = horizon * on_the_way.min(initial=0) + last.min(initial=0)
    repeated = horizon * max(model.best_repeatable_reward, 0)
    most = repeated + level.pickups * on_the_way.max(initial=0) + last.max(initial=0)
    return float(least), float(most)


def impossible_values(agent: Agent, gamma: float) -> Flags:
    least, most = return_bounds(agent.level, gamma)
    slack = ROUNDING * max(most, -least, 1)
    return agent.level.model.allowed & ((agent.q < least - slack) | (agent.q > most + slack))


def impossible_remark(agent: Agent, gamma: float) -> str:
    """A sentence on the values that no game could earn, with the most extreme of them, if there are any."""
    if not (impossible := impossible_values(agent, gamma)).any():
        return ""
    level, (least, most) = agent.level, return_bounds(agent.level, gamma)
    excess = np.where(impossible, np.maximum(agent.q - most, least - agent.q), 0)
    state, action = divmod(int(excess.argmax()), len(level.model.actions))
    value = float(agent.q[state, action])
    bound = f"more than {number(most)}" if value > most else f"less than {number(least)}"
    return (
        f"No game could earn {counted(int(impossible.sum()), 'value')} here at gamma {setting(gamma)}: "
        f"Q({level.state_name(state)} {level.model.actions[action]}) is {value:.6g}, and none earns {bound}."
    )
