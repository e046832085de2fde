"""What every kind of level offers."""

import hashlib
import json
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import PurePath

import msgspec
import numpy as np
import tomli_w
from msgspec import Struct

from tui_explorer.errors import ExplorerError
from tui_explorer.text import plain
from tui_explorer.world.model import SUCCEEDS, Ints, Model, MoveLimit, distances
from tui_explorer.world.options import Options


class Spec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The keys that all level files share."""

    name: str = ""
    description: str = ""
    max_moves: MoveLimit | None = None
    training: Options = Options()


class Level(ABC):
    flags = ""  # those that made it from its file: see level_file.what_if
    pickups = 0  # things that pay only once in a game

    def __init__(self, level_id: str, spec: Spec, model: Model) -> None:
        self.id = level_id
        self.name = plain(spec.name or PurePath(level_id).stem, limit=60)
        self.spec = spec
        self.model = model

    @abstractmethod
    def state_name(self, state: int) -> str: ...

    def state_label(self, state: int) -> str:
        """The state as the screen shows it. Files and commands use its name."""
        return self.state_name(state)

    def state_names(self, states: Ints) -> list[str]:
        return [self.state_name(state) for state in states.tolist()]

    def action_label(self, action: int) -> str:
        """The action in a sentence."""
        return self.model.actions[action]

    def action_symbol(self, action: int) -> str:
        """The action as a table heading."""
        return self.model.actions[action]

    @property
    def description(self) -> str:
        return self.warning or plain(self.spec.description)

    @cached_property
    def warning(self) -> str:
        """Why no game can be won, if none can. The level still opens, because stored work may be on it."""
        try:
            self.check_winnable()
        except ExplorerError as error:
            return f"No game can be won: {error.problem}."
        return ""

    def check_winnable(self) -> None:
        model, world = self.model, self.model.outcomes
        if model.depth < model.max_moves or not model.has_goal:
            return
        first = np.ascontiguousarray(world.first[:: len(model.actions)])
        distance = np.repeat(distances(first, world.next_state, model.starts), np.diff(first))
        moves = int(distance[(world.ending == SUCCEEDS) & (distance >= 0)].min()) + 1
        if moves > model.max_moves:
            problem = f"the goal is {moves:,} moves away and max_moves is {model.max_moves:,}"
            raise ExplorerError(problem, f"Raise max_moves to at least {moves}.")

    def check_fits(self, most_states: int) -> None:
        for count, most, noun in (
            (self.model.states, most_states, "states"),
            (self.model.max_moves, 10 * most_states, "moves"),
        ):
            if count > most:
                problem = f"it has {count:,} {noun}, and this server's limit is {most:,}"
                raise ExplorerError(problem, "Use a smaller level, or run it on your own machine.", self.id)

    @cached_property
    def source(self) -> str:
        """A TOML file that gives this very level again."""
        return to_toml(msgspec.structs.replace(self.spec, max_moves=self.model.max_moves))

    @cached_property
    def fingerprint(self) -> str:
        """The same for two levels that differ only in their name, description or training defaults."""
        rules = msgspec.structs.replace(
            self.spec, name="", description="", training=Options(), max_moves=self.model.max_moves
        )
        return hashlib.sha256(json.dumps(msgspec.to_builtins(rules)).encode()).hexdigest()[:32]


def to_toml(spec: Spec) -> str:
    fields = {key: value for key, value in msgspec.to_builtins(spec).items() if value != {}}
    labels = {key: fields.pop(key) for key in ("name", "description") if key in fields}
    return tomli_w.dumps(labels | fields, multiline_strings=True)
