"""Fitting another program's Q-table to a level: which row is which state, and which column which action."""

import re
from collections.abc import Sequence

import numpy as np

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.storage.table_files import RawTable, is_numbered
from tui_explorer.training.agent import Agent
from tui_explorer.training.table_fit import BEYOND_DOUBT, LARGEST_VALUE, PLAIN, other_order
from tui_explorer.world.game import read_moves
from tui_explorer.world.grid import ARROWS, GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import Floats, Ints


def read_order(level: Level, actions: str | Sequence[str]) -> list[int]:
    """Each column's action, from "left,down,right,up", "LDRU" or a list of names."""
    names = level.model.actions
    cure = f"Name each of {','.join(names[:20])} once, in the order of the table's columns."
    is_listed = isinstance(actions, str) and "," in actions  # a graph's names may hold spaces
    try:
        order = read_moves(level, re.split(r"\s*,\s*", str(actions).strip(", ")) if is_listed else actions)
    except ExplorerError:
        order = []
    if sorted(order) != list(range(len(names))):
        raise ExplorerError(f"{str(actions)[:60]!r} is not an order of the actions", cure, "--actions")
    return order


def in_order(table: RawTable, level: Level, order: list[int] | None) -> tuple[Floats, list[int], bool]:
    """States × actions, with NaN in any gap. Also each column's action, and whether the file named them."""
    if table.values.dtype.kind not in "fiu":
        raise ExplorerError(f"it holds {table.values.dtype}, not numbers", "Save an array of floats.")
    named = _named_columns(table.columns, level)
    columns = named or order or list(range(len(level.model.actions)))
    rows = _by_state(table, level, len(columns))
    q = np.full(level.model.allowed.shape, np.nan)
    q[:, columns] = rows
    return q, columns, bool(named)


def as_agent(table: RawTable, level: Level, order: list[int] | None) -> Agent:
    """`order` gives the actions of columns that have no names."""
    model, (q, columns, named) = level.model, in_order(table, level, order)
    if columns != order and (other := other_order(model, q, BEYOND_DOUBT if named else PLAIN)):
        assumed, seeming = (",".join(names[at] for at in columns) for names in (model.actions, other))
        cure = f"Head the columns {seeming}" if named else f"Give --actions {seeming}"
        raise ExplorerError(
            f"its values fit the level's rules with the columns in the order {seeming}, not {assumed}",
            f"{cure}. To keep the order as it is, give --actions {assumed}.",
        )
    if len(bad := np.argwhere(model.allowed & ~(np.abs(q) < LARGEST_VALUE))):
        place = f"state {level.state_name(bad[0, 0])}, action {model.actions[bad[0, 1]]}"
        raise ExplorerError(
            "the value is missing, infinite or far too large", "Give every allowed move a number.", place
        )
    return Agent(level, np.where(model.allowed, q, -np.inf))


def _named_columns(labels: list[str] | None, level: Level) -> list[int] | None:
    actions = level.model.actions
    if labels is None or (is_numbered(labels) and not set(labels) <= set(actions)):
        return None
    if isinstance(level, GridLevel):
        short = dict(zip(ARROWS + "URDL", actions * 2, strict=True))
        labels = [short.get(label.upper(), label) for label in labels]
    return places_of(labels, actions, "action")


def _by_state(table: RawTable, level: Level, width: int) -> Floats:
    """A row for each state, with NaN where the table has none."""
    values, labels, states = table.values, table.rows, level.model.states
    cells = (level.height, level.width) if isinstance(level, GridLevel) else (states,)
    count = int(np.prod(cells))
    if labels is None:
        if values.shape not in ((states, width), (count, width), (*cells, width)):
            raise _wrong_shape(values.shape, level)
        by_cell = values.shape != (states, width)
        values = np.array(values, np.float64).reshape(-1, width)
        return values[_cell_numbers(level)] if by_cell else values
    if values.shape[1] != width:
        raise _wrong_shape(values.shape, level)

    names = level.state_names(np.arange(states))
    if all(re.fullmatch(r"\d{1,9}", label) for label in labels) and not set(labels) <= set(names):
        by_cell = max(map(int, labels)) >= states and isinstance(level, GridLevel)
        names = list(map(str, range(count if by_cell else states)))
        if len(labels) > len(names):
            raise _wrong_shape(values.shape, level)
        return _placed(values, labels, names)[_cell_numbers(level) if by_cell else slice(None)]
    if isinstance(level, GridLevel):  # Python's "(2, 3)" is 2,3, and a wall or a cliff may have a row too
        labels = [re.sub(r"[()\[\] ]", "", label) for label in labels]
        names = list(dict.fromkeys([*names, *(f"{row},{column}" for row, column in np.ndindex(cells))]))
    return _placed(values, labels, names)[:states]


def _cell_numbers(level: Level) -> Ints:
    """Each state's cell, counted in reading order as Gymnasium does."""
    assert isinstance(level, GridLevel)
    return np.asarray(level.cells @ (level.width, 1))


def _wrong_shape(shape: tuple[int, ...], level: Level) -> ExplorerError:
    states, actions = level.model.allowed.shape
    cure = f"'{level.id}' needs {states} rows of {actions}: one for each state, and one for each action."
    if shape[:1] == (actions,) != (states,):
        cure += " Transpose it."
    elif isinstance(level, GridLevel) and level.height * level.width != states:
        cure += f" A row for each cell of its {level.height} × {level.width} map will do too."
    return ExplorerError(f"the table's shape is {shape}", cure)


def _placed(values: Floats, labels: list[str], names: list[str]) -> Floats:
    rows = np.full((len(names), values.shape[1]), np.nan)
    rows[places_of(labels, names, "state")] = values
    return rows


def places_of(labels: list[str], names: Sequence[str], kind: str) -> list[int]:
    exact = {name: at for at, name in enumerate(names)}
    lookup = {name.casefold(): at for name, at in exact.items()} | exact
    places: dict[int, None] = {}
    for label in labels:
        spellings = (label, label.removeprefix("'"), label.casefold())
        if (place := next((lookup[key] for key in spellings if key in lookup), None)) is None:
            raise ExplorerError(f"unknown {kind} '{label}'", suggest(label, names[:1000]))
        if place in places:
            raise ExplorerError(f"the {kind} '{label}' is given twice", "Keep one of them.")
        places[place] = None
    return list(places)
