"""Graph levels: named states and actions, with P(s'|s,a) and R(s,a,s') written out."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tui_explorer.errors import ExplorerError, located, suggest
from tui_explorer.text import plain
from tui_explorer.world.level import Level, Spec
from tui_explorer.world.model import (
    FAILS,
    GOES_ON,
    MAX_ACTIONS,
    SUCCEEDS,
    Chance,
    Model,
    Outcomes,
    Reward,
    check_size,
    distances,
)

LONGEST_NAME = 40
ENDINGS = {"goal": SUCCEEDS, "fail": FAILS}


class Edge(Struct, frozen=True, omit_defaults=True):
    to: str
    p: Chance | None = None  # those without one share what is left
    reward: Reward | None = None
    ends: Literal["goal", "fail"] | None = None  # this outcome ends the game, wherever it leads


class GraphSpec(Spec, frozen=True, kw_only=True):
    step_reward: Reward = 0.0
    start: str | list[str] = []  # the first state, if not given
    goal: str | list[str] = []
    fail: str | list[str] = []
    actions: list[str] = []  # the order of the table's columns; by default, as they first appear
    action_labels: list[str] = []  # words for the screen, where the names are numbers
    state_labels: list[str] = []
    state_pictures: list[str] = []  # text that the board shows in place of the ring
    states: dict[str, dict[str, str | Edge | list[Edge]]]


class Entry(NamedTuple):
    state: int
    action: int
    next_state: int
    probability: float
    reward: float
    ending: int


class GraphLevel(Level):
    spec: GraphSpec

    def __init__(self, level_id: str, spec: GraphSpec) -> None:
        goals, fails = _listed(spec.goal), _listed(spec.fail)
        known = {name.strip().casefold() for name in spec.states}
        self.names = [
            *spec.states,
            *dict.fromkeys(name for name in goals + fails if name.strip().casefold() not in known),
        ]
        self._index = {name: state for state, name in enumerate(self.names)}
        self._loose: dict[str, list[int]] = {}
        for state, name in enumerate(self.names):
            self._loose.setdefault(name.strip().casefold(), []).append(state)
        if not spec.states:
            raise ExplorerError("there are no states", "Add a table such as [states.A].", "states")
        actions = list(dict.fromkeys(action for moves in spec.states.values() for action in moves))
        if all(action in self._index for action in actions):  # moves named after rooms give a square matrix
            actions = self.names if len(self.names) <= MAX_ACTIONS else actions
        if spec.actions:
            if missing := [
                name for moves in spec.states.values() for name in moves if name not in spec.actions
            ]:
                raise ExplorerError(
                    f"'{missing[0]}' is not listed", "Add it, or leave the list out.", "actions"
                )
            actions = list(dict.fromkeys(spec.actions))
        _check_names([*self.names, *actions, *spec.state_labels, *spec.action_labels])
        for key, named in (
            ("state_labels", self.names),
            ("state_pictures", self.names),
            ("action_labels", actions),
        ):
            if len(getattr(spec, key)) not in (0, len(named)):
                raise ExplorerError("these are too many or too few", f"Give {len(named)}, in order.", key)
        check_size(
            len(self.names), len(self.names) * len(actions), "Use fewer states or actions.", len(actions)
        )

        ending = np.full(len(self.names), GOES_ON)
        ending[self._states("fail", fails)] = FAILS
        if (ending[goal_states := self._states("goal", goals)] == FAILS).any():
            raise ExplorerError("a state is in both goal and fail", "List it in one of them.", "goal")
        ending[goal_states] = SUCCEEDS
        self.ending = ending
        # TOML does not keep the order of a state's moves, and stored games rely on the actions' numbers.
        column = {action: place for place, action in enumerate(actions)}
        ordered = {
            name: {key: moves[key] for key in sorted(moves, key=column.__getitem__)}
            for name, moves in spec.states.items()
        }
        spec = replace(spec, actions=actions, states=ordered)
        super().__init__(level_id, spec, self._compile(spec, column))

    def state_name(self, state: int) -> str:
        return self.names[state]

    def state_label(self, state: int) -> str:
        return (self.spec.state_labels or self.names)[state]

    def action_symbol(self, action: int) -> str:
        return (self.spec.action_labels or self.model.actions)[action]

    action_label = action_symbol

    def _state(self, name: str) -> int:
        matches = [self._index[name]] if name in self._index else self._loose.get(name.strip().casefold(), [])
        if len(matches) != 1:
            raise ExplorerError(f"unknown state '{name}'", suggest(name, self.names))
        return matches[0]

    def _states(self, key: str, names: list[str]) -> list[int]:
        with located(key):
            return list(dict.fromkeys(map(self._state, names)))

    def _entries(self, spec: GraphSpec, column: dict[str, int]) -> Iterator[Entry]:
        for state, (name, moves) in enumerate(spec.states.items()):
            if self.ending[state] and moves:
                cure = "Remove its moves, or take it out of goal and fail."
                raise ExplorerError("this state ends the game, yet has moves", cure, f"states, {name}")
            if not self.ending[state] and not moves:
                raise ExplorerError(
                    "this is a dead end", "Give it a move, or list it in goal or fail.", f"states, {name}"
                )
            for action, given in moves.items():
                edges = (
                    [Edge(given)] if isinstance(given, str) else [given] if isinstance(given, Edge) else given
                )
                with located(f"states, {name}, {action}"):
                    for edge, chance in zip(edges, _chances(edges), strict=True):
                        reward, target = (
                            spec.step_reward if edge.reward is None else edge.reward,
                            self._state(edge.to),
                        )
                        if chance > 0:
                            ending = ENDINGS[edge.ends] if edge.ends else self.ending[target]
                            yield Entry(state, column[action], target, chance, reward, ending)

    def _compile(self, spec: GraphSpec, column: dict[str, int]) -> Model:
        count, actions, entries = len(self.names), spec.actions, list(self._entries(spec, column))
        starts = np.array(self._states("start", _listed(spec.start)) or [0], np.uint32)
        if self.ending[starts].any():
            raise ExplorerError("a start ends the game at once", "Start somewhere else.", "start")
        state, action, next_state, probability, reward, ending = map(np.array, zip(*entries, strict=True))

        def reach(sources: np.ndarray, targets: np.ndarray, roots: np.ndarray) -> np.ndarray:
            first = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count))])
            return distances(first, targets[np.argsort(sources, kind="stable")], roots)

        distance, wins = reach(state, next_state, starts), state[ending == SUCCEEDS]
        if (len(wins) or (self.ending == SUCCEEDS).any()) and distance[wins].max(initial=-1) < 0:
            raise ExplorerError(
                "no goal can be reached from the start", "Add a move that leads there.", "goal"
            )
        counts = np.bincount(state * len(actions) + action, minlength=count * len(actions))
        last_states = np.union1d(np.flatnonzero(self.ending), state[ending != GOES_ON])
        return Model(
            Outcomes.pack(counts, probability, next_state, reward, ending, action),
            tuple(actions),
            starts,
            spec.max_moves or max(100, 4 * count),
            depth=max(int(distance.max()), 1),
            best_repeatable_reward=float(reward[ending == GOES_ON].max(initial=-1e9)),
            may_trap=bool((reach(next_state, state, last_states) < 0).any()),
        )


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _check_names(names: list[str]) -> None:
    for name in names:
        if not name or plain(name, LONGEST_NAME) != name:
            cure = f"Use 1 to {LONGEST_NAME} visible characters, with no space at either end."
            raise ExplorerError(f"{name[:50]!r} cannot be a name", cure, "states")


def _chances(edges: list[Edge]) -> list[float]:
    total, unset = sum(edge.p or 0.0 for edge in edges), sum(edge.p is None for edge in edges)
    if total > 1 + 1e-9 or (not unset and total < 1 - 1e-9):
        cure = "Make them sum to 1, or leave out a p to give it the rest."
        raise ExplorerError(f"the probabilities sum to {total:.10g}", cure)
    return [max(1 - total, 0) / unset if edge.p is None else edge.p for edge in edges]
