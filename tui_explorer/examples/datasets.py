"""Labelled examples: recorded moves, or the data sets that come with scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_digits, load_iris

from tui_explorer.errors import ExplorerError, suggest
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.planning.solver import Solver
from tui_explorer.sheets import is_number
from tui_explorer.world.game import Game
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.model import Floats, Ints
from tui_explorer.world.nim import NimLevel

BUNDLED = {"iris": load_iris, "digits": load_digits}
CLASSIFIED_STATES = 50_000
MOST_EXAMPLES = 3000  # an SVM's time grows with the square of this
MOST_FROM_A_GAME = 500
PERFECT_GAMES = 20
MOST_NAMED_STATES = 64


class Column(NamedTuple):
    """Of a spreadsheet. Numbers are one feature, and each category is a feature of 0 or 1."""

    name: str
    categories: list[str]

    @property
    def features(self) -> list[str]:
        return [f"{self.name} = {each}" for each in self.categories] or [self.name]

    def encoded(self, cells: Sequence[str]) -> Floats:
        if not self.categories:
            return np.array(cells, float)[:, None]
        return np.asarray(np.array(cells)[:, None] == np.array(self.categories), float)


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Floats  # examples × features
    y: Ints
    features: Sequence[str]
    classes: Sequence[str]
    games: Ints | None = None  # which game each example is from
    states: Ints | None = None
    columns: Sequence[Column] = ()  # if it is from a spreadsheet
    notes: Sequence[str] = ()

    def example(self, typed: str) -> Floats:
        """One more, from its values with commas between."""
        columns = self.columns or [Column(name, []) for name in self.features]
        if len(cells := [cell.strip() for cell in typed.split(",")]) != len(columns):
            raise ExplorerError(
                f"it has {len(cells)} values", f"Give {', '.join(each.name for each in columns)}."
            )
        for place, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            known = {name.casefold(): name for name in column.categories}
            if not (cell.casefold() in known if known else is_number(cell) and abs(float(cell)) < 1e30):
                raise ExplorerError(
                    f"'{cell}' does not fit",
                    suggest(cell, column.categories) if known else "Give a number.",
                    column.name,
                )
            cells[place] = known.get(cell.casefold(), cell)
        return np.hstack([column.encoded([cell]) for column, cell in zip(columns, cells, strict=True)])

    def part(self, rows: Ints) -> "Dataset":
        games = None if self.games is None else self.games[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], games=games, states=None)

    def check_learnable(self) -> None:
        if len(self.y) < 2:
            raise ExplorerError(
                "there are too few examples", "Finish a game on this level, or let the perfect player teach."
            )
        if len(set(self.y.tolist())) < 2:
            problem = f"every example is '{self.classes[self.y[0]]}', so there is nothing to tell apart"
            raise ExplorerError(problem, "Play a game that uses another move too.")


def bundled(name: str) -> Dataset:
    data = BUNDLED[name]()
    return Dataset(
        data.data, data.target, list(data.feature_names), [str(each) for each in data.target_names]
    )


def features_of(level: Level) -> dict[str, Floats]:
    """A few readable facts about every state, leaving out those that never vary."""
    if level.model.states > CLASSIFIED_STATES:
        raise ExplorerError(
            f"this works on levels of up to {CLASSIFIED_STATES:,} states", "Choose a smaller one.", level.id
        )
    states = np.arange(level.model.states)
    facts: dict[str, np.ndarray] = {"state number": states}
    if isinstance(level, GridLevel):
        facts = level.facts()
    elif isinstance(level, NimLevel):
        piles = np.array([level.left(state) for state in states.tolist()]).T
        facts = {f"pile {chr(ord('A') + place)}": sizes for place, sizes in enumerate(piles)}
    elif len(states) <= MOST_NAMED_STATES:
        facts = {f"in {level.state_name(state)}": states == state for state in states.tolist()}
    varied = {name: values for name, values in facts.items() if values.min() != values.max()}
    return {name: values.astype(float) for name, values in (varied or facts).items()}


def from_games(level: Level, games: Sequence[Game]) -> Dataset:
    """The player's own moves, from the latest games."""
    rows = [
        (count, move.state, move.action)
        for count, game in enumerate(games)
        for turn, move in enumerate(game.moves[:MOST_FROM_A_GAME])
        if game.side(turn) > 0
    ]
    source, states, actions = np.array(rows[-MOST_EXAMPLES:], int).reshape(-1, 3).T
    facts = features_of(level)
    return Dataset(
        np.column_stack(list(facts.values()))[states],
        actions,
        list(facts),
        level.model.actions,
        source,
        states,
    )


def perfect_games(solver: Solver, seed: int) -> list[Game]:
    features_of(solver.level)  # refuses a large level before the slow part
    player, games = (
        PerfectPlayer(solver),
        [Game(solver.level, seed + count, second=count % 2 == 1) for count in range(PERFECT_GAMES)],
    )
    for game in games:
        while not game.over and len(game.moves) < MOST_FROM_A_GAME:
            game.move(player.choose(game))
    return games
