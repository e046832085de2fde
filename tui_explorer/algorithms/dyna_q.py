"""Dyna-Q (Sutton & Barto, section 8.2)."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tui_explorer.algorithms.learner import Learner, Table, Transition, index, random, replayed
from tui_explorer.algorithms.q_learning import q_learning
from tui_explorer.algorithms.registry import Algorithm, Setting, register
from tui_explorer.compiler import inlined

OUTCOME = np.dtype(
    [("reward", float), ("next_state", np.uint32), ("ends", bool), ("is_known", bool)], align=True
)


class Memory(NamedTuple):
    outcomes: NDArray[np.void]  # states × actions: what each move did last time
    states: NDArray[np.int64]  # those that it has moved from
    known: NDArray[np.int64]  # one number: how many of them there are
    planning_steps: int


def blank_memory(q: Table, settings: Mapping[str, Any]) -> Memory:
    return Memory(
        np.zeros(q.shape, OUTCOME), np.zeros(len(q), int), np.zeros(1, int), settings["planning_steps"]
    )


@inlined
def plan(agent: Learner, move: Transition) -> None:
    """Remember what the move did, and then learn again from remembered moves."""
    memory = agent.memory
    remember(memory, move)
    for _ in range(memory.planning_steps):
        state, action = (
            index(memory.states[index(random(agent) * memory.known[0])]),
            index(random(agent) * agent.actions),
        )
        while not memory.outcomes[state, action]["is_known"]:
            action = index(random(agent) * agent.actions)
        past = memory.outcomes[state, action]
        q_learning(agent, replayed(state, action, past["reward"], past["next_state"], past["ends"]))


@inlined
def remember(memory: Memory, move: Transition) -> None:
    is_new = True
    for outcome in memory.outcomes[move.state]:
        is_new &= not outcome["is_known"]
    if is_new:
        memory.states[memory.known[0]] = move.state
        memory.known[0] += 1
    outcome = memory.outcomes[move.state, move.action]
    outcome["reward"], outcome["next_state"] = move.reward, move.next_state
    outcome["ends"], outcome["is_known"] = move.ends, True


PLANNING_STEPS = Setting(
    "planning_steps",
    Annotated[int, Meta(ge=0, le=1000)],
    "Updates from memory, for each step.",
    "updates from memory, for each step",
    10,
)
register(
    Algorithm(
        "dyna-q",
        q_learning,
        worth="max Q(s',·)",
        summary="As Q-learning, and then `planning_steps` updates from each move's latest remembered outcome",
        note="s' is {next_state}. Then it replayed moves from memory.",
        settings=(PLANNING_STEPS,),
        memory=blank_memory,
        after_move=plan,
        replays=lambda settings: settings["planning_steps"],
        place=5,
    )
)
