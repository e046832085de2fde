"""A policy as an exercise gives it: a word, a map of arrows, a list of moves, or a Q-table."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError, located
from tui_explorer.planning.exercises import Odds, odds_of, random_odds
from tui_explorer.sheets import Row, is_number, read_rows
from tui_explorer.storage.agents import load_agent
from tui_explorer.storage.table_files import read_table
from tui_explorer.storage.tables import places_of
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
        return odds_of(model, load_agent(path, level, actions).policy)
    with located(path):
        return _checked(_odds(moves, level), level)


def _listed_moves(path: Path, level: Level) -> dict[str, Any] | None:
    """By state. None for a file of values."""
    suffix, names = path.suffix.lower(), level.state_names(np.arange(level.model.states))
    if suffix == ".npy":
        table = read_table(path, level).values
        return dict(zip(names, table.tolist(), strict=True)) if table.shape == (len(names),) else None
    if suffix not in (".json", ".csv", ".tsv", ".txt"):
        return None
    text = files.read_text(path)
    if suffix == ".json":
        with suppress(ValueError, RecursionError, AttributeError):
            data = json.loads(text)
            if isinstance(data, list):
                return (
                    dict(zip(names, data, strict=True)) if all(type(each) is int for each in data) else None
                )
            if "policy" in data or not any(isinstance(each, dict | list) for each in data.values()):
                return dict(data.get("policy", data).items())
        return None
    with located(path):
        if isinstance(level, GridLevel) and not any(map(str.isdigit, text)):
            return _arrows(text, level)
        rows = read_rows(text, keeps_commas=True)
        if isinstance(level, GridLevel) and len(rows[-1].cells) == 3:  # a cell's comma parted its name
            rows = [
                Row(line, [",".join(filter(None, cells[:2])) if cells[2] else cells[0], cells[2]])
                for line, cells in rows
            ]
        if len(rows[0].cells) != 2 or (len(level.model.actions) == 2 and is_number(rows[-1].cells[1])):
            return None
        pairs = [row.cells for row in rows[rows[0].cells[0].lower() in ("state", "row,column") :]]
        places_of([state for state, _ in pairs], names, "state")
        return dict(pairs)


def _arrows(text: str, level: GridLevel) -> dict[str, Any]:
    lines = [line.replace(",", " ").replace(";", " ").split() for line in text.lower().splitlines()]
    rows = [cells if len(cells) > 1 else list(cells[0]) for cells in lines if cells]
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
