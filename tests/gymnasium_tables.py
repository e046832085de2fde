"""Q-tables learned on Gymnasium's own environments, as a student's script would."""

import random

import gymnasium
import numpy as np

from tui_explorer.storage.catalogue import SHIPPED
from tui_explorer.world.level_file import parse_level

LAKE_ORDER = "left,down,right,up"
WORLDS = {
    "lake": ("frozen-lake", "FrozenLake-v1", {}),
    "dry lake": ("frozen-lake", "FrozenLake-v1", {"is_slippery": False}),
    "lake 8x8": ("frozen-lake-8", "FrozenLake8x8-v1", {}),
    "dry lake 8x8": ("frozen-lake-8", "FrozenLake8x8-v1", {"is_slippery": False}),
    "cliff": ("cliff", "CliffWalking-v1", {}),
}


def level_of(world):
    level_id, _, options = WORLDS[world]
    source = (SHIPPED / f"{level_id}.toml").read_text()
    return parse_level(source.replace(str(2 / 3), "0") if options else source, level_id)


def learn(world, steps, alpha, gamma, epsilon, seed=0):
    """Yields the table after each of these numbers of steps."""
    _, name, options = WORLDS[world]
    env, dice = gymnasium.make(name, **options), random.Random(seed)
    q, (state, _) = [[0.0] * 4 for _ in range(env.observation_space.n)], env.reset(seed=seed)
    for step in range(1, max(steps) + 1):
        row = q[state]
        best = [action for action in range(4) if row[action] == max(row)]
        action = dice.choice(range(4) if dice.random() < epsilon else best)
        after, reward, ended, cut_off, _ = env.step(action)
        row[action] += alpha * (reward + (0 if ended else gamma * max(q[after])) - row[action])
        state = env.reset()[0] if ended or cut_off else after
        if step in steps:
            yield np.array(q)
