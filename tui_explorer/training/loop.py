"""Q-learning and its relatives (Sutton & Barto, chapters 6 and 8). Start reading at `update`."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from tui_explorer.compiler import compiled, inlined
from tui_explorer.training.mind import (
    DOUBLE_Q,
    DYNA_Q,
    EXPECTED_SARSA,
    EXPONENTIAL,
    LINEAR,
    NO_ACTION,
    Q_LEARNING,
    SARSA,
    TIED,
    Mind,
    Order,
    Rules,
)
from tui_explorer.world.model import GOES_ON, SUCCEEDS, Floats, Outcomes

# Numba need not test an unsigned index for counting from the end, which makes it faster.
index: Callable[[Any], int] = cast(Any, np.uint32)

Case = tuple[int, int, int, int]  # the algorithm, the number of actions, Model.width, a forced action

FALL_ENDS_AT = 0.8  # the share of a run after which a schedule stays at its end value


@inlined
def update(old: float, alpha: float, reward: float, gamma: float, future: float) -> float:
    """Q(s,a) <- Q(s,a) + alpha * (r + gamma * future - Q(s,a)); in Q-learning, future is max Q(s',a')."""
    return old + alpha * (reward + gamma * future - old)


@inlined
def roll(mind: Mind) -> tuple[float, float, float]:
    """Three independent numbers from 0 up to 1, cut from 64 bits of SplitMix64."""
    counter, bits = mind.dice[0] + np.uint64(0x9E3779B97F4A7C15), np.int64(mind.dice[1])
    # The next roll's bits are made now, so that no step waits for its own.
    mixed = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mind.dice[0], mind.dice[1] = counter, mixed ^ (mixed >> np.uint64(31))
    return (
        float(bits >> 42 & 0x3FFFFF) / 2**22,
        float(bits >> 26 & 0xFFFF) / 2**16,
        float(bits & 0x3FFFFFF) / 2**26,
    )


@inlined
def random(mind: Mind) -> float:
    return roll(mind)[2]


@inlined
def highest(table: Floats, state: int, actions: int) -> float:
    top: float = table[state, 0]
    for action in range(1, actions):
        top = table[state, action] if table[state, action] > top else top
    return top


@inlined
def count_at_least(table: Floats, state: int, actions: int, value: float) -> int:
    count = 0
    for action in range(actions):
        count += int(table[state, action] >= value)
    return count


@inlined
def best_value(mind: Mind, state: int, actions: int) -> float:
    """max Q(s,a) over the actions."""
    best = mind.best[state]
    return highest(mind.q, state, actions) if best == TIED else float(mind.q[state, best])


@inlined
def keep_best(mind: Mind, state: int, actions: int) -> None:
    """Bring mind.best up to date. It seldom changes, and a needless write would stall the next step."""
    q, best = mind.q, mind.best[state]
    if best != TIED and count_at_least(q, state, actions, q[state, best]) == 1:
        return
    top = highest(q, state, actions)
    is_tied = count_at_least(q, state, actions, top) > 1
    mind.best[state] = TIED if is_tied else draw_action(q, state, actions, top, 0.0)


@inlined
def draw_action(table: Floats, state: int, actions: int, at_least: float, pick: float) -> int:
    """Let `pick`, from 0 up to 1, choose evenly among the actions worth `at_least` or more."""
    wanted, passed, chosen = int(pick * count_at_least(table, state, actions, at_least)), 0, 0
    for action in range(actions - 1):
        passed += int(table[state, action] >= at_least)
        chosen += int(passed <= wanted)
    return index(chosen)


@inlined
def choose(mind: Mind, state: int, actions: int, explores: bool, pick: float) -> int:
    """Explore: any allowed action, the best included. Exploit: the best, with ties drawn at random."""
    greedy = mind.best[state]
    action = index(greedy + explores * (int(pick * actions) - greedy))  # an `if` would be mispredicted
    if action == TIED:
        return draw_action(mind.q, state, actions, highest(mind.q, state, actions), pick)
    if mind.q[state, action] == -np.inf:
        return draw_action(mind.q, state, actions, -1e300, random(mind))
    return action


@inlined
def act(world: Outcomes, move: int, width: int, luck: float) -> int:
    """The environment's turn: which outcome the move has."""
    first, passed = world.first[index(move)], 0
    odds = 0 if width else first  # where all moves have the same odds, the luck is judged ahead of the move
    for place in range((width or int(world.first[index(move + 1)] - first)) - 1):
        passed += int(luck >= world.until[index(odds + place)])
    return index(first + passed)


@inlined
def average(table: Floats, state: int, actions: int) -> float:
    total, count = 0.0, 0
    for action in range(actions):
        if table[state, action] > -np.inf:
            total, count = total + table[state, action], count + 1
    return total / count


@inlined
def learn(
    world: Outcomes, mind: Mind, rules: Rules, algorithm: int, actions: int,
    state: int, action: int, outcome: int, next_action: int, noted: bool,
) -> None:  # fmt: skip
    """One update. The algorithms differ only in what they take the next state to be worth."""
    q, clock, next_state = mind.q, mind.clock[0], world.next_state[outcome]
    twin = int(random(mind) < 0.5) if algorithm == DOUBLE_Q else 0
    if world.ending[outcome] != GOES_ON:  # a cut-off is not an ending
        future = 0.0
    elif algorithm == SARSA:
        future = q[next_state, next_action]
    elif algorithm == EXPECTED_SARSA:
        greedy, mean = best_value(mind, next_state, actions), average(q, next_state, actions)
        future = (1 - clock["epsilon"]) * greedy + clock["epsilon"] * mean
    elif algorithm == DOUBLE_Q:  # one table picks the action, and the other values it
        picker = mind.twins[twin]
        top = highest(picker, next_state, actions)
        next_action = draw_action(picker, next_state, actions, top, random(mind))
        future = mind.twins[1 - twin, next_state, next_action]
    else:
        future = best_value(mind, next_state, actions)

    old = mind.twins[twin, state, action] if algorithm == DOUBLE_Q else q[state, action]
    alpha = clock["alpha"] / (1 + rules.alpha_fade * mind.visits[state, action])
    new = update(old, alpha, world.reward[outcome], rules.gamma, future)

    if algorithm == DOUBLE_Q:
        mind.twins[twin, state, action] = new
        q[state, action] = (new + mind.twins[1 - twin, state, action]) / 2
    else:
        q[state, action] = new
    keep_best(mind, state, actions)
    if noted:
        last = mind.last[0]
        last["state"], last["action"], last["outcome"] = state, action, outcome
        last["old"], last["future"], last["alpha"], last["new"] = old, future, alpha, new
        last["next_action"], last["twin"] = next_action, twin


@inlined
def plan(
    world: Outcomes, mind: Mind, rules: Rules, actions: int, state: int, action: int, outcome: int
) -> None:
    """Dyna-Q: remember what a move did, then learn again from remembered moves."""
    clock, is_new = mind.clock[0], True
    for other in range(actions):
        is_new &= mind.memory[state, other] < 0
    if is_new:
        mind.known_states[clock["known"]] = state
        clock["known"] += 1
    mind.memory[state, action] = outcome
    for _ in range(rules.planning_steps):
        past, tried = mind.known_states[int(random(mind) * clock["known"])], int(random(mind) * actions)
        while mind.memory[past, tried] < 0:
            tried = int(random(mind) * actions)
        learn(world, mind, rules, DYNA_Q, actions, past, tried, mind.memory[past, tried], NO_ACTION, False)


@inlined
def scheduled(start: float, end: float, schedule: int, done: float) -> float:
    along = min(done / FALL_ENDS_AT, 1.0)
    if schedule == LINEAR:
        return start * (1 - along) + end * along
    if schedule == EXPONENTIAL:
        return float(start ** (1 - along) * end**along)
    return start


@inlined
def count_episode(mind: Mind, score: float, moves: int, succeeded: bool) -> None:
    clock = mind.clock[0]
    point = mind.curve[clock["point"]]
    point["score"] += score
    point["successes"] += succeeded
    point["steps"] += moves
    clock["episodes"] += 1
    clock["point"] += clock["episodes"] == mind.curve_ends[clock["point"]]


@inlined
def run_episodes(world: Outcomes, mind: Mind, rules: Rules, order: Order, case: Case) -> None:
    algorithm, actions, width, forced = case
    clock = mind.clock[0]
    steps, moves, state, score = clock["steps"], clock["moves"], index(clock["state"]), clock["score"]
    while steps < order.until_step and clock["episodes"] < order.until_episode:
        if moves == 0:
            done = max(steps / rules.step_budget, clock["episodes"] / rules.episode_budget)
            clock["epsilon"] = scheduled(rules.epsilon, rules.epsilon_end, rules.epsilon_schedule, done)
            clock["alpha"] = scheduled(rules.alpha, rules.alpha_end, rules.alpha_schedule, done)

        epsilon, ending, goes_on = clock["epsilon"], GOES_ON, True
        while goes_on and steps < order.until_step:
            # Choose a move.
            urge, pick, luck = roll(mind)
            explored = urge < epsilon
            if forced != NO_ACTION:
                action = index(forced)
            elif algorithm == SARSA and moves > 0:  # it chose this move when it learned from the last
                action, explored = index(clock["next_action"]), clock["next_explores"]
            else:
                action = choose(mind, state, actions, explored, pick)

            # Make it, and see what happens.
            outcome = act(world, state * actions + action, width, luck)
            next_state, ending = world.next_state[outcome], world.ending[outcome]
            side = -1 if not width and rules.two_player and moves % 2 else 1  # the score is the first mover's
            steps, moves, score = steps + 1, moves + 1, score + side * world.reward[outcome]
            goes_on = ending == GOES_ON and moves < rules.max_moves
            next_action = NO_ACTION
            if algorithm == SARSA and ending == GOES_ON:
                urge, pick, _ = roll(mind)
                next_action = choose(mind, next_state, actions, urge < epsilon, pick)
                clock["next_action"], clock["next_explores"] = next_action, urge < epsilon

            # Learn from it.
            noted = steps == order.until_step or not goes_on
            learn(world, mind, rules, algorithm, actions, state, action, outcome, next_action, noted)
            mind.visits[state, action] += 1
            if noted:
                mind.last[0]["explored"] = explored
            if algorithm == DYNA_Q:
                plan(world, mind, rules, actions, state, action, outcome)
            state = next_state

        if not goes_on:
            count_episode(mind, score, moves, score > 0 if rules.two_player else ending == SUCCEEDS)
            starts = order.starts
            moves, score, state = 0, 0.0, starts[index(random(mind) * len(starts)) if len(starts) > 1 else 0]
    clock["steps"], clock["moves"], clock["state"], clock["score"] = steps, moves, state, score


@compiled
def train(world: Outcomes, mind: Mind, rules: Rules, order: Order) -> None:
    case = (rules.algorithm, mind.q.shape[1], rules.width, order.forced_action)
    # One call three times: given constants, the compiler makes a copy tuned for each usual case.
    if case == (Q_LEARNING, 4, 1, NO_ACTION):
        run_episodes(world, mind, rules, order, (Q_LEARNING, 4, 1, NO_ACTION))
    elif case == (Q_LEARNING, 4, 3, NO_ACTION):
        run_episodes(world, mind, rules, order, (Q_LEARNING, 4, 3, NO_ACTION))
    else:
        run_episodes(world, mind, rules, order, case)
