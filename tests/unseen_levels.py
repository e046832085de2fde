"""Seeded levels of many kinds, sizes and reward scales, on which the defaults and the advice are judged."""

import math
import random

from tests.helpers import ALGORITHM_NAMES
from tui_explorer import train
from tui_explorer.planning.solver import Solver
from tui_explorer.world.generators import generate
from tui_explorer.world.graph import Edge, GraphLevel, GraphSpec
from tui_explorer.world.grid import GridLevel, GridSpec
from tui_explorer.world.tiles import TileSpec

KINDS = ("maze", "cave", "lake", "cliff", "gems")
SLIPS = (0, 0, 0, 0.05, 0.1, 0.2, 0.2, 1 / 3, 0.5, 2 / 3)
REWARDS = (  # a move, the goal, a hazard
    (-1, 10, -10),
    (-1, -1, -100),
    (-1, 100, -100),
    (-1, 500, -500),
    (-0.04, 1, -1),
    (-0.1, 20, -5),
    (-5, 50, -200),
    (0, 1, 0),
    (0, 100, -20),
)


def unseen_level(seed, most_states=2000):
    """The kinds take turns. A draw is skipped if it is too large, or if no Q-table could reach its par."""
    dice, kind = random.Random(f"unseen {seed}"), KINDS[seed % len(KINDS)]
    while True:
        level = GridLevel(f"{kind} {seed}", _draw(kind, dice, most_states))
        if level.model.states <= most_states and _has_a_table_for_par(Solver(level)):
            return level


def _draw(kind, dice, most_states):
    states = 16 * (most_states / 16) ** (dice.random() ** 0.7)
    (step, goal, hazard), slip = dice.choice(REWARDS), dice.choice(SLIPS)
    if kind == "lake" and dice.random() < 0.5:
        step, goal, hazard = 0, 1, 0
    tiles = {"G": goal, "C": hazard or -1, "H": hazard, "~": 5 * step, "$": max(goal / 2, -5 * step)}
    rows = _rows(kind, dice, states)
    cells = sum(len(row) - row.count("#") for row in rows)
    return GridSpec(
        step_reward=step,
        slip=slip,
        max_moves=dice.choice([None, 100 + 10 * cells]),
        map="\n".join(map("".join, rows)),
        tiles={symbol: TileSpec(reward=reward) for symbol, reward in tiles.items()},
    )


def _rows(kind, dice, states):
    if kind == "cliff":
        height = max(round(math.sqrt(states / dice.uniform(2, 5))), 3)
        width = max(round(states / height), 4)
        return ["." * width] * (height - 1) + ["S" + "C" * (width - 2) + "G"]
    gems = dice.randint(1, min(4, int(math.log2(states / 8)))) if kind == "gems" else 0
    shape = dice.choice(["maze", "cave", "empty"]) if gems else kind
    size = round(math.sqrt(states / 2**gems * (1 if shape in ("lake", "empty") else 1.8)))
    rows = [list(row) for row in generate(shape, max(size, 4), dice.randrange(10**6)).map.split()]
    floor = [(row, column) for row in rows for column, symbol in enumerate(row) if symbol == "."]
    dice.shuffle(floor)
    mud = len(floor) // 10 if kind == "cave" and dice.random() < 0.5 else 0
    for (row, column), symbol in zip(floor, "$" * gems + "~" * mud, strict=False):
        row[column] = symbol
    return rows


def _has_a_table_for_par(solver):
    """Par may depend on the moves left, which a table cannot see."""
    gammas = (1.0, 0.9999, 0.999, 0.998, 0.995, 0.99)
    return any(solver.reaches_par(solver.evaluate(solver.solve(gamma).policy).score) for gamma in gammas)


def unseen_graph(seed):
    """Every move may lead anywhere nearer the end, or back at a cost."""
    dice = random.Random(f"graph {seed}")
    count, scale = dice.randint(1, 30), dice.choice([0.1, 1, 50])

    def edge(state):
        to = max(min(state + dice.randint(-3, 4), count), 0)
        return Edge(str(to), reward=round(scale * dice.uniform(-3, 10 if to == count else -0.5), 2))

    def moves(state):
        onward = Edge(str(state + 1), reward=-3 * scale)
        return {"on": onward} | {name: [edge(state) for _ in range(dice.randint(1, 3))] for name in "abc"}

    states = {str(state): moves(state) for state in range(count)}
    return GraphLevel(f"graph {seed}", GraphSpec(goal=str(count), states=states))


def bad_settings(seed):
    """What a student might type: a few settings, each from well beyond its useful range."""
    dice = random.Random(f"settings {seed}")
    choices = {
        "algorithm": ALGORITHM_NAMES,
        "alpha": (0.0001, 0.01, 0.1, 0.5, 0.8, 1),
        "gamma": (0, 0.3, 0.7, 0.9, 0.99, 1),
        "epsilon": (0, 0.01, 0.1, 0.5, 1),
        "initial_q": (-100, 0, 1000),
        dice.choice(["episodes", "steps"]): (5, 50, 500, 5000),
    }
    return {name: dice.choice(values) for name, values in choices.items() if dice.random() < 0.55} | {
        "seed": seed
    }


def follow_advice(level, options, most=3):
    """The first run, and one more for each piece of advice."""
    runs = [train(level, **options)]
    while runs[-1].advice and len(runs) <= most:
        options = options | runs[-1].advice
        runs.append(train(level, **options))
    return runs
