"""A Q-table at one moment, with where it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_explorer.training.policy import TIE, greedy_policy
from tui_explorer.training.settings import Settings
from tui_explorer.training.table_fit import fitted_gamma
from tui_explorer.world.level import Level
from tui_explorer.world.model import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Agent:
    level: Level
    q: Floats  # states × actions, with minus infinity for moves that are not allowed
    visits: Ints | None = None  # None if the table was not learned here
    settings: Settings | None = None
    steps: int = 0
    episodes: int = 0
    chosen: Ints | None = None  # the solver's policy, where the table is the solver's
    worth: Floats | None = None  # each state's value, where that need not be its best move's
    follows_policy: bool = False  # its arrows are `chosen`, though other moves may be better

    @cached_property
    def policy(self) -> Ints:
        if self.chosen is not None:
            return self.chosen
        return greedy_policy(self.q, self.settings.seed if self.settings else 0)

    @cached_property
    def values(self) -> Floats:
        return np.asarray(self.q.max(axis=1)) if self.worth is None else self.worth

    @cached_property
    def gamma(self) -> float | None:
        """The discount that it learned with. A table from elsewhere may show it in its values."""
        if self.settings:
            return self.settings.gamma
        return fitted_gamma(self.level.model, self.q) if self.visits is None else None

    @cached_property
    def seen(self) -> Flags:
        """The states that it has moved from."""
        return self.level.model.playable if self.visits is None else np.asarray(self.visits.any(axis=1))

    @cached_property
    def value_range(self) -> tuple[float, float]:
        values = self.values[self.seen]
        return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)

    def tie(self, value: float) -> float:
        """How close to `value` counts as equal. The solver's sums differ by rounding where they should tie."""
        return 0.0 if self.chosen is None else TIE * max(abs(value), 1)

    def by_name(self) -> dict[str, dict[str, object]]:
        """The values, the table and the policy, keyed by the names of states and actions."""
        states, actions = self.level.model.playable_states, self.level.model.actions
        names = self.level.state_names(states)
        rows = [dict(zip(actions, row, strict=True)) for row in self.q[states].tolist()]
        if not self.level.model.allowed[states].all():
            rows = [{action: value for action, value in row.items() if value > -np.inf} for row in rows]
        return {
            "values": dict(zip(names, self.values[states].tolist(), strict=True)),
            "q": dict(zip(names, rows, strict=True)),
            "policy": dict(zip(names, map(actions.__getitem__, self.policy[states].tolist()), strict=True)),
        }
