"""Exact answers from a level's rules: optimal values, par, and any policy's expected score."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_explorer.errors import ExplorerError
from tui_explorer.planning import backups
from tui_explorer.planning.backups import PLAIN_SECONDS, Search
from tui_explorer.planning.iteration import BACKUPS_PER_SLICE, ValueIteration
from tui_explorer.progress import Progress, ignore
from tui_explorer.training.agent import Agent
from tui_explorer.training.policy import TIE, best_actions
from tui_explorer.world.level import Level
from tui_explorer.world.model import GOES_ON, Flags, Floats, Ints, Model, Outcomes

PATIENCE = 300_000_000  # backups to wait for values that may never settle
SMALL = 100_000_000  # backups that are not worth a shortcut
SURE = 100  # sweeps, to find a state to name, where they are sure not to
RULED_OUT = 1e30  # a cost that no best move has


class Solution(NamedTuple):
    values: Floats
    q: Floats
    policy: Ints


class Evaluation(NamedTuple):
    score: float
    success: float  # the chance of reaching a goal; with two players, see Solver.measure
    cut_off: float  # the chance of running out of moves


def lowest_par(model: Model, par: float) -> float:
    """The least score that counts as par: par itself where nothing slips, and within 3% of it elsewhere."""
    return par - (1e-9 if model.deterministic else 0.03) * max(abs(par), 1)


class Solver:
    """`progress` hears of long work now and then, and may raise to stop it."""

    __slots__ = ("__dict__", "progress")  # apart, so that `reporting_to` can share all the rest

    def __init__(self, level: Level, progress: Progress = ignore) -> None:
        self.level, self.model, self.progress = level, level.model, progress
        self._size = len(self.model.outcomes.reward)
        self._playable = self.model.playable_states
        self._solved: dict[float, Solution] = {}
        self._settled: tuple[float, Floats] = (
            math.inf,
            np.zeros(0),
        )  # from this many moves left, these values

    def reporting_to(self, progress: Progress) -> "Solver":
        """This solver, with all that it knows and will find, for work that is stopped separately."""
        twin = Solver.__new__(Solver)
        twin.__dict__, twin.progress = self.__dict__, progress
        return twin

    def _iteration(self, gamma: float, world: Outcomes | None = None) -> ValueIteration:
        return ValueIteration(self.model, world or self.model.outcomes, gamma, self.progress)

    @cached_property
    def par(self) -> float:
        return float(self.values(self.model.max_moves)[self.model.starts].mean())

    def values(self, moves_left: int) -> Floats:
        """Each state's best expected score with this many moves left."""
        if moves_left < self._settled[0] and self._size * moves_left > SMALL and self._unhurried:
            self._settled = min(self._settled, self._unhurried, key=lambda known: known[0])
        if moves_left >= self._settled[0]:
            return self._settled[1]
        values = np.zeros(self.model.states)
        sweeps, settled = self._iteration(1.0).look_ahead(values, moves_left)
        if settled:
            self._settled = (sweeps - 1, values)
        return values

    def values_from(self, moves_left: int) -> Iterator[Floats]:
        """The values with `moves_left`, then with one move more, and so on."""
        values = self.values(moves_left)
        while True:
            yield values
            moves_left += 1
            values = self._settled[1] if moves_left >= self._settled[0] else self.look_further(values, 1.0)

    def look_further(self, values: Floats, gamma: float, sweeps: int = 1) -> Floats:
        """By sweeps of value iteration."""
        after = values.copy()
        self._iteration(gamma).look_ahead(after, sweeps)
        return after

    def table(self, values: Floats, gamma: float = 1.0, state: int | None = None) -> Floats:
        """The Q-table that these next-state values give, or one state's row of it."""
        return (
            self._iteration(gamma).table(values)
            if state is None
            else self._iteration(gamma).row(values, state)
        )

    def solve(self, gamma: float) -> Solution:
        """The optimal values with no move limit: what Q-learning converges to."""
        if (solution := self._solved.get(gamma)) is None:
            values = self._optimal_values(gamma)
            q = self.table(values, gamma)
            # Among equal actions take one that leads to an ending: at gamma 1, a loop can tie with them.
            way = self._walk_back(best_actions(q, TIE)).way
            if len(self._solved) > 2:
                self._solved.clear()
            solution = self._solved[gamma] = Solution(values, q, np.where(way < 0, q.argmax(axis=1), way))
        return solution

    def optimal_agent(self, gamma: float) -> Agent:
        solution = self.solve(gamma)
        return Agent(self.level, solution.q, chosen=solution.policy)

    @cached_property
    def game_lengths(self) -> Floats | None:
        """The moves still to expect after each best action, if the quickest best actions follow.

        Other actions get infinity. There is no answer where the values diverge.
        """
        try:
            is_best = best_actions(self.solve(1.0).q, 100 * TIE)
        except ExplorerError:
            return None
        model, order = self.model, self._walk_back(is_best).order
        # Charge 1 for every best move, and the values are minus the lengths.
        charges = np.repeat(np.where(is_best, -1.0, -RULED_OUT), np.diff(model.outcomes.first))
        lengths, values = (
            self._iteration(1.0, model.outcomes._replace(reward=charges)),
            np.zeros(model.states),
        )
        values[order] = -model.states
        lengths.settle(order, values, PATIENCE // self._size + 20)
        return np.where(is_best, -lengths.table(values), np.inf)

    def check_converges(self, gamma: float) -> None:
        """Refuse a gamma at which no learner's values could settle."""
        if gamma == 1 and self.may_diverge:
            self.solve(gamma)

    def evaluate(self, policy: Ints) -> Evaluation:
        """Exactly how a policy does within the move limit."""
        model, starts = self.model, self.model.starts
        if model.two_player:
            return Evaluation(self._against_perfect_play(policy), self.measure(policy), 0.0)
        chance, present = np.zeros((2, model.states)), np.empty((2, model.states), np.int64)
        chance[0, starts], present[0, : len(starts)] = 1 / len(starts), starts
        actions = np.ascontiguousarray(policy, np.int64)
        score = success = 0.0
        count, left = len(starts), model.max_moves
        while left and count:
            if left < model.max_moves:
                self.progress(1 - left / model.max_moves)
            # An even number of moves leaves the chances in the first row, where the next slice starts.
            moves = min(left, 2 * (BACKUPS_PER_SLICE // self._size + 100))
            seconds = (
                5
                * PLAIN_SECONDS
                * moves
                * (count if model.deterministic else self._size / len(model.actions))
            )
            gained, won, count = backups.follow(
                seconds, model.outcomes, actions, moves, chance, present, count
            )
            score, success, left = score + gained, success + won, left - moves
        return Evaluation(float(score), float(success), float(chance.sum()))

    def measure(self, policy: Ints) -> float:
        """What learning curves show: the expected score.

        With two players that is -1 from a lost start however well the agent plays, so it is then the share of
        winning positions in which the policy makes a winning move.
        """
        if not self.model.two_player:
            return self.evaluate(policy).score
        positions = np.flatnonzero(self._wins.any(axis=1))
        return float(self._wins[positions, policy[positions]].mean()) if len(positions) else 1.0

    @cached_property
    def _wins(self) -> Flags:
        return self.solve(1.0).q > 0

    def _against_perfect_play(self, policy: Ints) -> float:
        mine, theirs, states = np.zeros(self.model.states), np.zeros(self.model.states), self._playable
        for _ in range(self.model.max_moves):
            before = mine.copy()
            mine[states] = self.table(theirs)[states, policy[states]]
            theirs = self.look_further(mine, 1.0)
            if np.array_equal(mine, before):
                break
        return float(mine[self.model.starts].mean())

    def reaches_par(self, score: float) -> bool:
        return score >= lowest_par(self.model, self.par)

    def _walk_back(self, usable: Flags) -> Search:
        states, (link, owner) = self.model.states, np.empty((2, self._size), np.int64)
        search = Search(np.empty(states, np.int64), np.full(states, -1), np.zeros(states, np.int64))
        room = np.full(states + 2, -1), link, owner
        found = backups.walk_back(
            self._size * PLAIN_SECONDS, self.model.outcomes, usable.ravel(), *room, search
        )
        return search._replace(order=search.order[:found])

    @cached_property
    def _from_the_endings(self) -> Search:
        return self._walk_back(self.model.allowed)

    @property
    def may_diverge(self) -> bool:
        return self.model.best_repeatable_reward > 0 or len(self._from_the_endings.order) < len(
            self._playable
        )

    @property
    def _can_stay_and_earn(self) -> bool:
        """Whether some move pays, and is sure to leave the robot where it is. No patience is needed then."""
        world, actions = self.model.outcomes, len(self.model.actions)
        if self.model.two_player or self.model.best_repeatable_reward <= 0:
            return False
        move = np.repeat(np.arange(self.model.allowed.size), np.diff(world.first))
        stays = (world.next_state == move // actions) & (world.ending == GOES_ON) & (world.reward > 0)
        return bool((np.bincount(move, ~stays) == 0)[move].any())

    def _optimal_values(self, gamma: float) -> Floats:
        model = self.model
        search = self._from_the_endings
        order = np.concatenate([search.order, np.flatnonzero(model.playable & (search.way < 0))])
        values = np.zeros(model.states)
        if always_costs := model.best_repeatable_reward < 0 and not self.may_diverge:
            # Any first guess leads to the same answer here, and a gloomy one gets there in far fewer sweeps.
            reach = min(model.states, 1 / (1 - gamma) if gamma < 1 else math.inf)
            values[order] = model.outcomes.reward.min() * reach
        doubtful = gamma == 1 and self.may_diverge
        most = PATIENCE // self._size + 20 if doubtful else 10 * PATIENCE // self._size + 100_000
        rewards = model.outcomes.reward
        if doubtful and self._can_stay_and_earn:
            most = SURE
        if gamma == 1 and not model.two_player and rewards.min() < 0 < rewards.max() and (rewards == 0).any():
            # A loop that pays nothing would keep any early overestimate. The costs alone give a start below it.
            costs = model.outcomes._replace(reward=np.minimum(rewards, 0))
            self._iteration(gamma, costs).settle(order, values, most)
        has_one_answer = gamma < 1 or always_costs
        if self._iteration(gamma).settle(order, values, most, search.distance if has_one_answer else None):
            return values
        drift = self.look_further(values, gamma) - values
        state = int(np.abs(drift).argmax())
        why = "a loop earns reward for ever" if drift[state] > 0 else "the game may go on for ever at a cost"
        problem = (
            f"the values {'diverge' if doubtful else 'do not settle'} at gamma {gamma:.12g}, because {why}"
        )
        place = f"{self.level.id}, state {self.level.state_name(state)}"
        raise ExplorerError(problem, "Use a lower gamma, such as 0.99.", place)

    @cached_property
    def _unhurried(self) -> tuple[float, Floats] | None:
        """A number of moves left at which the limit no longer matters, if that can be proved, and the values.

        This spares a large level one sweep for every move of its longest route.
        """
        model, world = self.model, self.model.outcomes
        goes_on = world.ending == GOES_ON
        cost = -world.reward[goes_on].max(initial=-1e9)
        if model.two_player or self.may_diverge or cost < 0 or (cost == 0 and not model.deterministic):
            return None
        values, q, _ = self.solve(1.0)
        if cost == 0:  # a best route visits no state twice, and being cut off gains nothing
            return (model.states, values) if values.min() >= 0 else None
        # A game that is cut off has paid `cost` on every move, which takes far worse luck than the values
        # expect. Azuma's inequality bounds the chance of that.
        expected = np.repeat(q.ravel(), np.diff(world.first))
        swing = max(float(np.abs(world.reward + goes_on * values[world.next_state] - expected).max()), 1e-9)
        spread = float(values.max(initial=0) - values.min(initial=0)) + cost
        surprise = 2 * swing**2 * math.log(max(spread, 1) / 1e-12)
        root = (math.sqrt(surprise) + math.sqrt(surprise + 4 * cost * spread)) / (2 * cost)
        return root**2, values
