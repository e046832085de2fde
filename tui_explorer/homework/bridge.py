"""An algorithm and an exploration for the shared loop, which hand each decision to a student's function."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_explorer.algorithms.learner import (
    NO_ACTION,
    Learner,
    Transition,
    draw_action,
    highest,
    index,
    nudged,
    rate,
)
from tui_explorer.compiler import inlined

# The first seven are update's arguments, as `struct` reads them.
CALL = np.dtype(
    [("state", "i8"), ("action", "i8"), ("reward", "f8"), ("next_state", "i8"), ("next_action", "i8"),
     ("done", "?"), ("alpha", "f8"), ("epsilon", "f8"), ("chosen", "i8"), ("has_returned", "?"), ("is_choosing", "?")],
    align=True,
)  # fmt: skip
LAYOUTS = {False: "qqdq8x?d", True: "qqdqq?d"}  # by whether it is SARSA


class Line(NamedTuple):
    """The algorithm's memory."""

    call: NDArray[np.void]  # one record
    update: Any  # C functions that read the call from that record
    choose: Any


class CallFailed(Exception):
    """The call's record tells how."""


@inlined
def learn(agent: Learner, move: Transition) -> None:
    describe(agent, move)
    agent.memory.update()
    accept(agent, move, agent.memory.call[0]["has_returned"])


@inlined
def describe(agent: Learner, move: Transition) -> None:
    """An ending's row holds minus infinity, which would spoil `(1 - done) * max`. So it is given its own row."""
    call = agent.memory.call[0]
    call["state"], call["action"], call["reward"] = move.state, move.action, move.reward
    call["next_state"] = move.state if move.ends else move.next_state
    call["next_action"] = move.action if move.ends else move.next_action
    call["done"], call["alpha"] = move.ends, rate(agent, move.state, move.action)
    call["has_returned"] = call["is_choosing"] = False
    if move.is_shown:  # the right numbers, for the step view to hold against the student's
        future = 0.0
        if not move.ends:
            future = highest(agent.q, move.next_state, agent.actions)
            future = future if move.next_action == NO_ACTION else agent.q[move.next_state, move.next_action]
        nudged(agent, move, agent.q[move.state, move.action], future)


@inlined
def accept(agent: Learner, move: Transition, has_returned: bool) -> None:
    if not has_returned or not math.isfinite(agent.q[move.state, move.action]):
        agent.memory.call[0]["has_returned"] = has_returned
        raise CallFailed
    if move.is_shown:
        agent.last[0]["new"] = agent.q[move.state, move.action]


@inlined
def choose(agent: Learner, state: int, urge: float, pick: float) -> tuple[int, bool]:
    call = agent.memory.call[0]
    call["state"], call["epsilon"], call["chosen"] = state, agent.clock[0]["epsilon"], NO_ACTION
    agent.memory.choose()
    return allowed_choice(agent, state, call["chosen"], pick)


@inlined
def allowed_choice(agent: Learner, state: int, chosen: int, pick: float) -> tuple[int, bool]:
    """A move that is not allowed gives way to any that is, so a random choice need not know of them."""
    if not 0 <= chosen < agent.actions:
        call = agent.memory.call[0]
        call["chosen"], call["is_choosing"] = chosen, True
        raise CallFailed
    action = index(chosen)
    if agent.q[state, action] == -np.inf:
        action = draw_action(agent.q, state, agent.actions, -1e300, pick)
    return action, agent.q[state, action] < highest(agent.q, state, agent.actions)
