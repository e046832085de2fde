"""Eligibility traces (Sutton & Barto, chapter 12), as a list, so that the table's size costs nothing."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from tui_explorer.algorithms.learner import Learner, Table, Transition, index, nudged, rate, write
from tui_explorer.algorithms.registry import MOST_SPOTS, Picture, Setting, Spot
from tui_explorer.compiler import inlined

FADED = 1e-9  # a weaker trace is dropped
TRACE = np.dtype([("state", np.uint32), ("action", np.uint32), ("strength", float)])
SETTINGS = (
    Setting(
        "lambda",
        Annotated[float, Meta(ge=0, le=1)],
        "How slowly a trace fades.",
        "how far back news reaches",
        0.9,
    ),
    Setting(
        "traces",
        Literal["replacing", "accumulating"],
        "replacing or accumulating.",
        "a repeated move: 1 again, or +1",
        "replacing",
    ),
)


class Traces(NamedTuple):
    listed: NDArray[np.void]  # oldest first
    counts: NDArray[np.int64]  # how many are listed, how many were at the latest update, and all updates
    was_best: NDArray[np.bool_]  # for Q(λ): which actions were greedy when the next move was chosen
    decay: float  # λ
    accumulates: bool


def blank_traces(q: Table, settings: Mapping[str, Any]) -> Traces:
    listed, was_best = np.zeros(min(q.size, settings["max_moves"]), TRACE), np.zeros(q.shape[1], bool)
    return Traces(
        listed, np.zeros(3, int), was_best, settings["lambda"], settings["traces"] == "accumulating"
    )


@inlined
def spread(agent: Learner, move: Transition, future: float) -> None:
    """Give this move's error to every move with a trace: Q <- Q + alpha * error * trace."""
    old = agent.q[move.state, move.action]
    error = move.reward + agent.gamma * future - old
    traces, count = agent.memory, leave_trace(agent, move)
    for trace in traces.listed[:count]:
        state, action = index(trace["state"]), index(trace["action"])
        write(
            agent,
            state,
            action,
            agent.q[state, action] + rate(agent, state, action) * error * trace["strength"],
        )
    traces.counts[0], traces.counts[1], traces.counts[2] = count, count, traces.counts[2] + count
    if move.is_shown:
        nudged(agent, move, old, future)
        last = agent.last[0]
        last["alpha"] *= traces.listed[count - 1]["strength"]  # over 1, if it has accumulated
        last["new"] = agent.q[move.state, move.action]


@inlined
def leave_trace(agent: Learner, move: Transition) -> int:
    """Fade the others by gamma × lambda, and list this move last. Returns how many there are."""
    traces, kept, own = agent.memory, 0, 1.0
    for trace in traces.listed[: traces.counts[0]]:
        strength = trace["strength"] * agent.gamma * traces.decay
        if trace["state"] == move.state and trace["action"] == move.action:
            own += strength * traces.accumulates
        elif abs(strength) >= FADED:
            slot = traces.listed[kept]
            slot["state"], slot["action"], slot["strength"] = trace["state"], trace["action"], strength
            kept += 1
    slot = traces.listed[kept]
    slot["state"], slot["action"], slot["strength"] = move.state, move.action, own
    return kept + 1


@inlined
def cut(traces: Traces) -> None:
    traces.counts[0] = 0


@inlined
def cut_at_the_end(agent: Learner, last_move: Transition) -> None:
    cut(agent.memory)


def count_updates(traces: Traces) -> int:
    return int(traces.counts[2])


def usual_length(settings: Mapping[str, Any]) -> int:
    return int(min(3 / max(1 - settings["lambda"], 1e-9), 300))


def _spots(traces: Traces) -> list[Spot]:
    newest = traces.listed[: traces.counts[1]][::-1][:MOST_SPOTS].tolist()
    return [Spot(state, action, e, min(abs(e), 1)) for state, action, e in newest if abs(e) >= 0.005]


PARTS: dict[str, Any] = {  # of any Algorithm that uses traces
    "rule": "Each Q ←─ Q + α×e×({target} - Q(s,a)), and its trace e fades by γ×λ",
    "settings": SETTINGS,
    "memory": blank_traces,
    "after_episode": cut_at_the_end,
    "drop_episode": cut,
    "chooses_ahead": True,
    "replays": usual_length,
    "count_updates": count_updates,
    "picture": Picture("Traces", _spots),
}
