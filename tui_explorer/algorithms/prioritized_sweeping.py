"""Prioritized sweeping (Sutton & Barto, section 8.4), with the counts that the book adds for uncertain moves."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tui_explorer.algorithms.dyna_q import PLANNING_STEPS
from tui_explorer.algorithms.learner import Learner, Table, Transition, best_value, index, nudge_towards
from tui_explorer.algorithms.move_queue import Queue, blank_queue, pop, push
from tui_explorer.algorithms.recipes import PLANNED
from tui_explorer.algorithms.registry import MOST_SPOTS, Algorithm, Picture, Setting, Spot, register
from tui_explorer.compiler import inlined

# An outcome that it has seen. It is on two lists, which end in 0: those of its move, and those into its state.
SEEN = np.dtype(
    [(name, np.int64) for name in ("move", "next_state", "ends", "times", "same_move", "same_state")]
    + [("reward", float)]
)


class Memory(NamedTuple):
    seen: NDArray[np.void]
    of_move: NDArray[np.int64]  # where each list starts
    into_state: NDArray[np.int64]
    counts: NDArray[np.int64]  # of outcomes, and of updates
    queue: Queue
    planning_steps: int
    threshold: float


@inlined
def prioritized_sweeping(agent: Learner, move: Transition) -> None:
    """Update the moves whose values are most out of date. Each change may put the moves before it out of date."""
    memory, made = agent.memory, move.state * agent.actions + move.action
    remember(memory, made, move)
    consider(agent, made)
    if move.is_shown:
        agent.last[0]["changed_state"] = -1
    for turn in range(max(memory.planning_steps, 1)):
        if memory.queue.heap[0] == 0:
            break
        urgent = pop(memory.queue)
        state, action = index(urgent // agent.actions), index(urgent % agent.actions)
        nudge_towards(agent, state, action, expected(agent, urgent), move.is_shown and turn == 0)
        memory.counts[1] += 1
        before = memory.into_state[state]
        while before:
            consider(agent, memory.seen[before]["move"])
            before = memory.seen[before]["same_state"]


@inlined
def consider(agent: Learner, move: int) -> None:
    error = abs(expected(agent, move) - agent.q[move // agent.actions, move % agent.actions])
    if error > agent.memory.threshold:
        push(agent.memory.queue, move, error)


@inlined
def expected(agent: Learner, move: int) -> float:
    """The mean of r + gamma * max Q(s',·) over all the times that it has made the move."""
    total, tries, place = 0.0, 0, agent.memory.of_move[move]
    while place:
        seen = agent.memory.seen[place]
        future = 0.0 if seen["ends"] else best_value(agent, seen["next_state"])
        total += seen["times"] * (seen["reward"] + agent.gamma * future)
        tries, place = tries + seen["times"], seen["same_move"]
    return total / tries


@inlined
def remember(memory: Memory, made: int, move: Transition) -> None:
    place = memory.of_move[made]
    while place:
        seen = memory.seen[place]
        if (
            seen["next_state"] == move.next_state
            and seen["reward"] == move.reward
            and seen["ends"] == move.ends
        ):
            seen["times"] += 1
            return
        place = seen["same_move"]
    place = memory.counts[0] = memory.counts[0] + 1
    seen = memory.seen[place]
    seen["move"], seen["next_state"], seen["reward"] = made, move.next_state, move.reward
    seen["ends"], seen["times"], seen["same_move"] = move.ends, 1, memory.of_move[made]
    memory.of_move[made] = place
    if not move.ends:
        seen["same_state"], memory.into_state[move.next_state] = memory.into_state[move.next_state], place


def blank_memory(q: Table, settings: Mapping[str, Any]) -> Memory:
    lists = np.zeros(settings["outcomes"] + 1, SEEN), np.zeros(q.size, int), np.zeros(len(q), int)
    return Memory(
        *lists, np.zeros(2, int), blank_queue(q.size), settings["planning_steps"], settings["threshold"]
    )


def queued(memory: Memory) -> list[Spot]:
    heap, _, priority = memory.queue
    moves = heap[1 : heap[0] + 1]
    moves, actions = moves[np.argsort(-priority[moves])[:MOST_SPOTS]], len(priority) // len(memory.into_state)
    return [
        Spot(
            move // actions, move % actions, float(priority[move]), float(priority[move] / priority[moves[0]])
        )
        for move in moves.tolist()
    ]


THRESHOLD = Setting(
    "threshold",
    Annotated[float, Meta(ge=0, le=1e9)],
    "The least error that is queued.",
    "least error to queue",
    1e-4,
)
register(
    Algorithm(
        "prioritized-sweeping",
        prioritized_sweeping,
        worth="mean of r + γ×max Q(s',·) as remembered",
        summary="Queues each move whose error is over `threshold`, and updates the `planning_steps` largest",
        note="It updates the queued moves with the largest errors, and queues those that lead to them.",
        settings=(PLANNING_STEPS, THRESHOLD),
        memory=blank_memory,
        waits=True,
        replays=lambda settings: 8 * max(settings["planning_steps"], 1),  # each looks at all that lead to it
        count_updates=lambda memory: int(memory.counts[1]),
        picture=Picture("Queue", queued),
        recipes=PLANNED,
        place=10,
    )
)
