"""The loop that every algorithm shares: choose a move, make it, learn from it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_explorer import algorithms
from tui_explorer.algorithms.learner import NO_ACTION, Learner, Transition, index, random, roll
from tui_explorer.algorithms.registry import Algorithm, Exploration
from tui_explorer.compiler import Kernel, inlined
from tui_explorer.training import records
from tui_explorer.training.records import EXPONENTIAL, LINEAR, Course, Schedule, Stretch
from tui_explorer.world.model import GOES_ON, SUCCEEDS, Model, Outcomes

Loop = Callable[[Outcomes, Learner, Course, Stretch], float | None]

FALL_ENDS_AT = 0.8  # the share of a run after which a schedule stays at its end value


class Shape(NamedTuple):
    """What the compiler may take as constant, which makes a copy that is tuned to it. 0 stands for any."""

    actions: int = 0
    width: int = 0  # see Model.width

    @classmethod
    def of(cls, model: Model) -> "Shape":
        if len(model.actions) != 4 or model.two_player:
            return cls()
        return cls(4, model.width if model.width in (1, 3) else 0)


@cache
def plain_loop(algorithm: Algorithm, exploration: Exploration, shape: Shape) -> Loop:
    """Plain Python, which `loop_kernel` makes fast."""
    actions, width = shape
    learn, after_move, after_episode = algorithm.learn, algorithm.after_move, algorithm.after_episode
    chooses_ahead, averages = algorithm.chooses_ahead, algorithm.averages
    choose, expected_value = exploration.choose, exploration.expected_value

    def train(world: Outcomes, learner: Learner, course: Course, stretch: Stretch) -> None:
        agent = with_actions(learner, actions or learner.actions)
        forced = NO_ACTION if actions else stretch.forced_action
        clock, last = agent.clock[0], agent.last[0]
        steps, moves, state, score = clock["steps"], clock["moves"], index(clock["state"]), clock["score"]
        while steps < stretch.until_step and clock["episodes"] < stretch.until_episode:
            if moves == 0:
                done = max(steps / course.step_budget, clock["episodes"] / course.episode_budget)
                clock["epsilon"], clock["alpha"] = (
                    scheduled(course.epsilon, done),
                    scheduled(course.alpha, done),
                )

            ending, goes_on = GOES_ON, True
            while goes_on and steps < stretch.until_step:
                # Choose a move.
                urge, pick, luck = roll(agent)
                if forced != NO_ACTION:
                    action, explored = index(forced), False
                elif chooses_ahead and moves > 0:  # it chose this move when it learned from the last
                    action, explored = index(clock["next_action"]), clock["next_explores"]
                else:
                    action, explored = choose(agent, state, urge, pick)

                # Make it, and see what happens.
                outcome = act(world, state * agent.actions + action, width, luck)
                next_state, reward, ending = (
                    world.next_state[outcome],
                    world.reward[outcome],
                    world.ending[outcome],
                )
                side = (
                    -1 if not actions and course.two_player and moves % 2 else 1
                )  # the first mover keeps score
                steps, moves, score = steps + 1, moves + 1, score + side * reward
                ends = ending != GOES_ON
                goes_on = not ends and moves < course.max_moves
                next_action = NO_ACTION
                if chooses_ahead and not ends:
                    urge, pick, _ = roll(agent)
                    next_action, clock["next_explores"] = choose(agent, next_state, urge, pick)
                    clock["next_action"] = next_action
                expected = expected_value(agent, next_state) if averages and not ends else 0.0

                # Learn from it.
                is_shown = steps == stretch.until_step or not goes_on
                if is_shown:
                    last["state"], last["action"], last["outcome"] = state, action, outcome
                    last["next_action"], last["explored"] = next_action, explored
                move = Transition(state, action, reward, next_state, ends, next_action, expected, is_shown)
                learn(agent, move)
                agent.visits[state, action] += 1
                after_move(agent, move)
                if not goes_on:
                    after_episode(agent, move)
                state = next_state

            if not goes_on:
                count_episode(
                    agent, course, score, moves, score > 0 if course.two_player else ending == SUCCEEDS
                )
                starts = course.starts
                moves, score, state = (
                    0,
                    0.0,
                    starts[index(random(agent) * len(starts)) if len(starts) > 1 else 0],
                )
        clock["steps"], clock["moves"], clock["state"], clock["score"] = steps, moves, state, score

    return train


@inlined
def with_actions(agent: Learner, actions: int) -> Learner:
    """The compiler gains from knowing the number of actions, and that the two tables are one."""
    _, _, gamma, memory, visits, alpha_fade, clock, last, dice, best, daring, q = agent
    return Learner(q, actions, gamma, memory, visits, alpha_fade, clock, last, dice, best, daring, q)


@inlined
def act(world: Outcomes, move: int, width: int, luck: float) -> int:
    """The environment's turn: which outcome the move has."""
    first, passed = world.first[index(move)], 0
    odds = 0 if width else first  # where all moves have the same odds, the luck is judged ahead of the move
    for place in range((width or int(world.first[index(move + 1)] - first)) - 1):
        passed += int(luck >= world.until[index(odds + place)])
    return index(first + passed)


@inlined
def scheduled(rate: Schedule, done: float) -> float:
    along = min(done / FALL_ENDS_AT, 1.0)
    if rate.shape == LINEAR:
        return rate.start * (1 - along) + rate.end * along
    if rate.shape == EXPONENTIAL:
        return float(rate.start ** (1 - along) * rate.end**along)
    return rate.start


@inlined
def count_episode(agent: Learner, course: Course, score: float, moves: int, succeeded: bool) -> None:
    clock = agent.clock[0]
    point = course.curve[clock["point"]]
    point["score"] += score
    point["successes"] += succeeded
    point["steps"] += moves
    clock["episodes"] += 1
    clock["point"] += clock["episodes"] == course.curve_ends[clock["point"]]


@cache
def loop_kernel(algorithm: Algorithm, exploration: Exploration, shape: Shape) -> Kernel:
    loop = plain_loop(algorithm, exploration, shape)
    loop.__qualname__ = (
        f"{algorithm.name}.{exploration.name}.{shape.actions}x{shape.width}"  # its file's name
    )
    parts = (algorithm.learn, algorithm.after_move, algorithm.after_episode, exploration.choose)
    if any(
        not part.__module__.startswith("tui_explorer.") or "<locals>" in part.__qualname__ for part in parts
    ):
        return Kernel(loop, None)  # code from outside may change unseen
    files = {
        *Path(algorithms.__file__).parent.glob("*.py"),
        *(Path(part.__code__.co_filename) for part in parts),
    }
    return Kernel(loop, [*sorted(files), Path(records.__file__)])
