"""Worlds that come as tables of odds and rewards. Each becomes a graph, with its own numbers for names."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tui_explorer import files, forms
from tui_explorer.errors import ExplorerError
from tui_explorer.imports.numbers import number_rows
from tui_explorer.sheets import Row, is_number
from tui_explorer.storage.agents import DAMAGE
from tui_explorer.storage.table_files import read_array
from tui_explorer.world.model import Reward, check_size

MOST_OUTCOMES = 200_000  # more would not fit in a level file
NO_WAY = ("-1", "-", "")
SMALLER = "Use a smaller world."


class Graph(NamedTuple):
    keys: dict[str, Any]  # of a level file
    notes: Sequence[str] = ()


def check_outcomes(states: int, actions: int, outcomes: int) -> None:
    check_size(states, states * actions, SMALLER, actions)
    if outcomes > MOST_OUTCOMES:
        raise ExplorerError(
            f"it has {outcomes:,} outcomes, and an import's limit is {MOST_OUTCOMES:,}", SMALLER
        )


def placed(found: Graph, start: str | None, goal: str | None) -> dict[str, Any]:
    keys = dict(found.keys)
    if goal is not None:
        if not (
            name := next((each for each in keys["states"] if each.casefold() == goal.strip().casefold()), "")
        ):
            raise ExplorerError(
                f"there is no state '{goal}'", f"Give one such as {[*keys['states']][-1]}.", "--goal"
            )
        keys |= {key: [each for each in keys.get(key, []) if each != name] for key in ("start", "fail")}
        keys |= {"goal": [*keys.get("goal", []), name], "states": keys["states"] | {name: {}}}
    return keys | ({} if start is None else {"start": start})


def matrix(text: str) -> Graph:
    """The tutorials' R. Its rows and columns may be labelled."""
    names, rows = _unlabelled(number_rows(text))
    check_outcomes(len(rows), len(rows), 0)
    states: dict[str, Any] = {}
    for name, (line, cells) in zip(names, rows, strict=True):
        if "" in cells:
            raise ExplorerError("a number is missing", "Write -1 where there is no way.", f"line {line}")
        ways = {to: cell for to, cell in zip(names, cells, strict=True) if cell not in NO_WAY}
        paid = {to: forms.convert(cell, Reward, f"line {line}") for to, cell in ways.items()}
        states[name] = {to: {"to": to, "reward": reward} for to, reward in paid.items() if reward != -1}
    check_outcomes(0, 0, sum(map(len, states.values())))
    stuck = [name for name in names if not states[name]]
    notes = ["The file has no gamma, so it is the tutorials' 0.8."]
    notes += [f"{len(stuck)} of its states have no way out, and became endings."] if stuck else []
    starts = [name for name in names if states[name]]
    return Graph(
        {"start": starts, "fail": stuck, "actions": names, "states": states, "training": {"gamma": 0.8}},
        notes,
    )


def _unlabelled(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The states' names, and the square of rewards."""

    def are_names(cells: list[str]) -> bool:
        words = [cell for cell in cells if cell not in NO_WAY and not is_number(cell)]
        return 2 * len(words) > len(cells) or (len(cells) > 1 and cells == [*map(str, range(len(cells)))])

    heading, side = [cell for cell in rows[0].cells if cell], list[str]()
    has_corner = (
        len(rows) == len(rows[0].cells)
        and rows[0].cells[1:] == [row.cells[0] for row in rows[1:]]
        and rows[0].cells[1:] == [*dict.fromkeys(rows[0].cells[1:])]
        and not is_number(rows[0].cells[0])
    )
    if has_heading := has_corner or (
        are_names(heading) and (len(rows) > len(heading) or not is_number(heading[-1]))
    ):
        rows = rows[1:]
    if (
        rows
        and len(rows[0].cells) == len(rows) + 1
        and (has_corner or are_names([row.cells[0] for row in rows]))
    ):
        side = [row.cells.pop(0) for row in rows]
    names = heading[-len(rows) :] if has_heading else side or [*map(str, range(len(rows)))]
    if not rows or not len(set(names)) == len(rows) == len(rows[0].cells):
        problem = f"it has {len(rows)} rows of {len(rows[0].cells) if rows else 0} numbers"
        raise ExplorerError(problem, "R is square, with a row and a column for each state.")
    if side and [*map(str.casefold, side)] != [*map(str.casefold, names)]:
        raise ExplorerError("the rows and the columns are labelled differently", "Put both in one order.")
    return names, rows


def mdptoolbox(path: Path) -> Graph:
    odds, rewards = _arrays(path)
    if odds.ndim != 3 or odds.shape[1] != odds.shape[2] or not odds.size:
        raise ExplorerError(f"its shape is {odds.shape}", "Give actions × states × states.", "P")
    actions, states, _ = odds.shape
    check_outcomes(states, actions, int(np.count_nonzero(odds)))
    if rewards.shape not in ((states,), (states, actions), odds.shape):
        cure = f"Give states × actions, here {states} × {actions}, or the shape of P."
        raise ExplorerError(f"its shape is {rewards.shape}", cure, "R")
    rewards = np.broadcast_to(rewards if rewards.ndim == 3 else rewards.T.reshape(-1, states, 1), odds.shape)
    totals = odds.sum(axis=2, dtype=float)
    for action, state in np.argwhere(~(abs(totals - 1) < 1e-6) | (odds < 0).any(axis=2))[:1].tolist():
        problem = f"these are not chances that sum to 1, as they give {totals[action, state]:.8g}"
        raise ExplorerError(
            problem, "Each row lists the chance of every next state.", f"P[{action}, {state}]"
        )
    table: dict[str, dict[str, list[object]]] = {str(state): {} for state in range(states)}
    for action, state, to in np.argwhere(odds).tolist():
        chance = min(float(odds[action, state, to]) / totals[action, state], 1.0)
        edge = {"to": str(to), "p": float(chance), "reward": float(rewards[action, state, to])}
        table[str(state)].setdefault(str(action), []).append(edge)
    notes = ["The file has no gamma: give yours with --gamma. Nothing ends, so a game lasts max_moves."]
    return Graph({"start": list(table), "actions": list(map(str, range(actions))), "states": table}, notes)


def _arrays(path: Path) -> list[np.ndarray]:
    cure = (
        "Write it with numpy.savez(file, P=P, R=R), from dense arrays under 200 MB. A pickle is never read."
    )
    with files.reporting("read", path), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                names = {
                    name.removesuffix(".npy").upper(): name.removesuffix(".npy")
                    for name in archive.namelist()
                }
                if missing := [name for name in "PR" if name not in names]:
                    raise ExplorerError(f"it has no array called {missing[0]}", cure)
                arrays = [read_array(archive, names[name]) for name in "PR"]
        except DAMAGE:
            raise ExplorerError("its arrays cannot be read", cure) from None
    if any(each.dtype.kind not in "fiub" for each in arrays):
        raise ExplorerError("it holds something other than numbers", cure)
    return arrays
