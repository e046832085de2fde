"""A Gymnasium environment that has a transition table, with the same numbers for its states and actions."""

import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tui_explorer.errors import ExplorerError, needs_extra
from tui_explorer.imports.tables import Graph, check_outcomes
from tui_explorer.text import plain

ACTION_LABELS = {
    "TaxiEnv": ["south", "north", "east", "west", "pick up", "drop off"],
    "FrozenLakeEnv": ["left", "down", "right", "up"],
    "CliffWalkingEnv": ["up", "right", "down", "left"],
}
STANDS = "RGYB"  # Taxi's
MOST_PICTURED = 400


def environment(name: str, options: Sequence[str]) -> Graph:
    env = _made(name, options)
    world, limit = env.unwrapped, env.spec and env.spec.max_episode_steps
    if not hasattr(world, "P"):
        raise ExplorerError(
            "it has no transition table P", "Choose one that has, such as Taxi or FrozenLake."
        )
    try:
        count, actions = int(world.observation_space.n), range(int(world.action_space.n))
        check_outcomes(count, len(actions), sum(len(world.P[s][a]) for s in range(count) for a in actions))
        table = [
            [
                [(float(p), int(to), float(paid), bool(ends)) for p, to, paid, ends in world.P[s][a] if p > 0]
                for a in actions
            ]
            for s in range(count)
        ]
    except (AttributeError, LookupError, TypeError, ValueError):
        cure = "P[state][action] must list (probability, next state, reward, terminated)."
        raise ExplorerError("its table P is not in the usual form", cure) from None
    notes = [] if limit else ["It has no move limit, so games are cut off at the default max_moves."]
    chances = np.asarray(
        getattr(world, "initial_state_distrib", np.arange(count) == env.reset(seed=0)[0]), float
    )
    if not hasattr(world, "initial_state_distrib"):
        notes.append("It does not list its starts, so the one that seed 0 gives is used.")
    elif np.ptp(chances[chances > 0]) > 1e-12:
        notes.append("Its starts are not equally likely, but here they are drawn evenly.")
    if getattr(world, "fickle_passenger", False):
        notes.append("The fickle passenger is not in its table, and is left out.")
    keys = _graph(table, np.flatnonzero(chances).tolist()) | {
        "actions": list(map(str, actions)),
        "max_moves": limit,
    }
    return Graph(keys | _labels(world, count), notes)


def _made(name: str, options: Sequence[str]) -> Any:
    with needs_extra("gym"):
        import gymnasium
    keywords: dict[str, Any] = {}
    for option in options:
        key, _, keywords[key] = map(str.strip, option.partition("="))
        with suppress(ValueError):
            keywords[key] = json.loads({"True": "true", "False": "false"}.get(keywords[key], keywords[key]))
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name, **keywords)
    except Exception as error:  # noqa: BLE001  (an environment may raise anything)
        raise ExplorerError("Gymnasium cannot make it", plain(str(error), 300)) from None


def _graph(table: list[list[list[tuple[float, int, float, bool]]]], starts: list[int]) -> dict[str, Any]:
    """A state is an ending if every way into it ends the game. Otherwise those outcomes say that they do."""
    outcomes = [outcome for moves in table for move in moves for outcome in move]
    last = {to for _, to, _, ends in outcomes if ends}
    goals = {to for _, to, reward, ends in outcomes if ends and reward > 0} or last
    endings = last - {to for _, to, _, ends in outcomes if not ends} - set(starts)

    def edge(chance: float, to: int, reward: float, ends: bool) -> dict[str, object]:
        how = ("goal" if to in goals else "fail") if ends and to not in endings else None
        return {"to": str(to), "p": None if chance == 1 else chance, "reward": reward, "ends": how}

    states = {
        str(state): {}
        if state in endings
        else {str(a): [edge(*each) for each in move] for a, move in enumerate(moves)}
        for state, moves in enumerate(table)
    }
    named = {"start": starts, "goal": sorted(endings & goals), "fail": sorted(endings - goals)}
    return {key: list(map(str, each)) for key, each in named.items()} | {"states": states}


def _labels(world: Any, count: int) -> dict[str, Any]:
    """Words and pictures for the best-known environments, so that a person can play them."""
    if (kind := type(world).__name__) not in ACTION_LABELS:
        return {}
    labels: dict[str, Any] = {"action_labels": ACTION_LABELS[kind]}
    if kind == "TaxiEnv":
        parts = [tuple(world.decode(state)) for state in range(count)]
        wheres = [*(f"at {stand}" for stand in STANDS), "on board"]
        labels["state_labels"] = [f"{r},{c} {[*STANDS, 'in'][fare]}>{STANDS[to]}" for r, c, fare, to in parts]
        labels["state_pictures"] = [
            f"{_drawn(world.desc, r + 1, 2 * c + 1)}\nThe fare is {wheres[fare]}, bound for {STANDS[to]}."
            for r, c, fare, to in parts
        ]
    elif kind == "FrozenLakeEnv" and count <= MOST_PICTURED:
        labels["state_pictures"] = [_drawn(world.desc, *divmod(state, world.ncol)) for state in range(count)]
    return labels


def _drawn(desc: Any, row: int, column: int) -> str:
    cells = desc.astype(str)
    cells[row, column] = "@"
    return "\n".join(" ".join(line) for line in cells.tolist())
