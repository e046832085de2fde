"""A policy as an exercise gives it: a word, a map of arrows, a list of moves, or a Q-table."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.planning.exercises import Odds, odds_of, random_odds
from tui_explorer.sheets import is_number, read_rows
from tui_explorer.storage.agents import load_agent
from tui_explorer.storage.table_files import is_table_file, read_table
from tui_explorer.storage.tables import in_order, places_of, read_order
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import Chance

SPELLINGS = ("↑→↓←", "^>v<", "urdl", "nesw", ("north", "east", "south", "west"))
DIRECTIONS = {sign: way for signs in SPELLINGS for way, sign in enumerate(signs)}


def read_policy(given: str | Path, level: Level, actions: str | None = None) -> Odds:
    """`actions` is the order of a Q-table's unnamed columns."""
    model, word, path = level.model, str(given).strip().casefold(), Path(given)
    if word == "random":
        return random_odds(model)
    if not path.suffix:
        with located("policy"):
            return _checked(odds_of(model, np.full(model.states, _action(word, level))), level)
    moves = _listed_moves(path, level)
    if moves is None:
        return _from_table(path, level, actions)
    with located(path):
        if actions and all(isinstance(each, int | float) for each in moves.values()):
            order = dict(enumerate(read_order(level, actions)))
            moves = {state: order.get(each, each) for state, each in moves.items()}
        return _checked(_odds(moves, level), level)


def _from_table(path: Path, level: Level, actions: str | None) -> Odds:
    """Rows that all sum to 1 are chances. Any other table is one of values."""
    if is_table_file(path):
        model, table = level.model, read_table(path, level)
        with located(path):
            odds = np.nan_to_num(in_order(table, level, read_order(level, actions) if actions else None)[0])
        odds = odds * model.allowed
        rows = odds[model.playable]
        if (rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=0.011):  # 0.33 three times will do
            return np.asarray(odds / np.maximum(odds.sum(axis=1, keepdims=True), 0.5))
    return odds_of(level.model, load_agent(path, level, actions).policy)


def _listed_moves(path: Path, level: Level) -> dict[str, Any] | None:
    """By state. None for a table."""
    suffix = path.suffix.lower()
    if suffix == ".npy":
        return _numbered(read_table(path, level).values, level)
    if suffix not in (".json", ".csv", ".tsv", ".txt"):
        return None
    text = files.read_text(path)
    if suffix == ".json":
        with suppress(ValueError, RecursionError, AttributeError):
            if isinstance(data := json.loads(text), list):
                return _numbered(np.array(data), level)
            if "policy" in data or not any(isinstance(each, dict | list) for each in data.values()):
                return dict(data.get("policy", data).items())
        return None
    with located(path):
        if isinstance(level, GridLevel) and not re.search(r"\d\s*,\s*\d|\d\.\d|\d[ \t;]+-?\d", text):
            return _arrows(text, level)
        rows = [row.cells for row in read_rows(text, keeps_commas=True)]
        if isinstance(level, GridLevel) and len(rows[-1]) == 3 and not is_number(rows[-1][2]):
            rows = [
                [f"{row},{column}", action] for row, column, action in rows
            ]  # a cell's comma parted its name
        is_of_values = is_number(rows[-1][1 % len(rows[-1])]) and len(rows[0]) - len(level.model.actions) in (
            0,
            1,
        )
        if len(rows[0]) not in (2, 3) or is_of_values:
            return None
        moves: dict[str, dict[str, object]] = {}
        for state, action, *chance in rows[rows[0][0].lower().startswith(("state", "row,")) :]:
            moves.setdefault(state, {})[action] = chance[0] if chance else 1
        return dict(moves)


def _numbered(actions: np.ndarray, level: Level) -> dict[str, Any] | None:
    """One action's number for each state, or for each cell of a grid."""
    names = level.state_names(np.arange(level.model.states))
    if (
        isinstance(level, GridLevel)
        and actions.shape != (len(names),)
        and actions.size == level.height * level.width
    ):
        actions = actions.reshape(level.height, level.width)[tuple(level.cells.T)]
    return dict(zip(names, actions.tolist(), strict=True)) if actions.shape == (len(names),) else None


def _arrows(text: str, level: GridLevel) -> dict[str, Any]:
    lines = [line for line in text.lower().splitlines() if line.strip()]
    rows = [
        re.split(r"\s*[,;]\s*", line.strip()) if re.search("[,;]", line) else line.split() for line in lines
    ]
    rows = [cells if len(cells) > 1 else list(cells[0]) for cells in rows]
    if [len(row) for row in rows] != [level.width] * level.height:
        cure = (
            f"Draw {level.height} rows of {level.width}, with ^ > v < for moves and any other sign elsewhere."
        )
        raise ExplorerError("it is not the shape of the map", cure)
    states = level.model.playable_states
    signs = (rows[row][column] for row, column in level.cells[states].tolist())
    known = {*DIRECTIONS, *level.model.actions}
    return {name: sign for name, sign in zip(level.state_names(states), signs, strict=True) if sign in known}


def _odds(moves: dict[str, Any], level: Level) -> Odds:
    model = level.model
    odds, names = np.zeros(model.allowed.shape), level.state_names(np.arange(model.states))
    for state, given in zip(places_of(list(moves), names, "state"), moves.values(), strict=True):
        if model.playable[state]:
            with located(f"state {names[state]}"):
                for action, chance in (given if isinstance(given, dict) else {str(given): 1}).items():
                    odds[state, _action(action, level)] += forms.convert(chance, Chance)
    return odds


def _action(word: str, level: Level) -> int:
    actions = level.model.actions
    if isinstance(level, GridLevel) and word.casefold() in DIRECTIONS:
        return DIRECTIONS[word.casefold()]
    if word.casefold() in (
        labels := [level.action_label(action).casefold() for action in range(len(actions))]
    ):
        return actions.index(word) if word in actions else labels.index(word.casefold())
    if word not in actions and is_number(word) and float(word) in range(len(actions)):
        return int(float(word))
    return places_of([word], actions, "action")[0]


def _checked(odds: Odds, level: Level) -> Odds:
    model = level.model
    for state in np.flatnonzero(model.playable & ~np.isclose((odds * model.allowed).sum(axis=1), 1)).tolist():
        if odds[state].any() or not (
            isinstance(level, GridLevel) and level.tile(level.cell(state)).pays_on_leaving
        ):
            cure = "Give it one move that is allowed there, or chances that sum to 1."
            raise ExplorerError("the policy has no move here", cure, f"state {level.state_name(state)}")
        odds[state, 0] = 1  # every move is the same there
    return odds
