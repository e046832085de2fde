"""Compiling a student's functions into the loop itself."""

import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numba.extending

from tui_explorer.algorithms.learner import Learner, Transition, random, write
from tui_explorer.compiler import OPTIONS, inlined
from tui_explorer.homework.bridge import accept, allowed_choice, describe
from tui_explorer.homework.faults import Fault, Source
from tui_explorer.homework.functions import Functions

THEIR_OPTIONS: dict[str, Any] = OPTIONS | {
    "forceinline": True,
    "boundscheck": True,
    "_nrt": True,
}  # they may allocate


def hooks(functions: Functions) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """In place of the bridge's `learn` and `choose`."""
    compiled = numba.njit(**THEIR_OPTIONS)
    names = getattr(functions.update, "__globals__", {})
    for name, each in [*names.items()]:  # its helpers too
        if inspect.isfunction(each) and each.__globals__ is names:
            names[name] = compiled(each)
    update: Any = names.get("update")
    pick_action: Any = names.get("choose")

    @inlined
    def learn(agent: Learner, move: Transition) -> None:
        describe(agent, move)
        call = agent.memory.call[0]
        made = agent.writable_q, call["state"], call["action"], call["reward"], call["next_state"]
        update(*made, call["done"], call["alpha"], agent.gamma)
        finish(agent, move)

    @inlined
    def learn_as_sarsa(agent: Learner, move: Transition) -> None:
        describe(agent, move)
        call = agent.memory.call[0]
        made = agent.writable_q, call["state"], call["action"], call["reward"], call["next_state"]
        update(*made, call["next_action"], call["done"], call["alpha"], agent.gamma)
        finish(agent, move)

    @inlined
    def choose(agent: Learner, state: int, urge: float, pick: float) -> tuple[int, bool]:
        chosen = pick_action(agent.writable_q, int(state), agent.clock[0]["epsilon"], Dice(agent.dice))
        return allowed_choice(agent, state, chosen, pick)

    return learn_as_sarsa if functions.is_sarsa else learn, choose


@inlined
def finish(agent: Learner, move: Transition) -> None:
    accept(agent, move, True)
    write(agent, move.state, move.action, agent.q[move.state, move.action])  # to note the state's best move


class Dice(NamedTuple):
    """Stands in for `rng`. Numba's Generator lacks `choice`, and `integers` with one argument."""

    dice: Any


def _method(name: str) -> Callable[[Callable[..., Any]], object]:
    return numba.extending.overload_method(numba.types.NamedUniTuple, name)


@_method("random")
def _random(rng):  # type: ignore[no-untyped-def]
    return lambda rng: random(rng)


@_method("uniform")
def _uniform(rng, low=0.0, high=1.0):  # type: ignore[no-untyped-def]
    return lambda rng, low=0.0, high=1.0: low + (high - low) * random(rng)


@_method("integers")
def _integers(rng, low, high=None):  # type: ignore[no-untyped-def]
    if isinstance(high, numba.types.Integer):
        return lambda rng, low, high=None: low + int(random(rng) * (high - low))
    return lambda rng, low, high=None: int(random(rng) * low)


@_method("choice")
def _choice(rng, among):  # type: ignore[no-untyped-def]
    if isinstance(among, numba.types.Integer):
        return lambda rng, among: int(random(rng) * among)
    return lambda rng, among: among[int(random(rng) * len(among))]


def refusal(error: Exception, source: Source) -> Fault:
    lines = re.findall(rf'{re.escape(source.path.name)}", line (\d+)', str(error))
    line = int(lines[0]) if lines else None
    cure = "Keep to numbers, loops, plain NumPy and this file's own functions, or leave out --compile."
    quoted = [f"    {source.line(line)}"] if line else []
    return Fault("Numba cannot compile this", cure, source.place(line), "not-compiled", *quoted)
