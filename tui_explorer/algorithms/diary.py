"""The moves of an episode, for the algorithms that wait to see what follows each one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_explorer.algorithms.learner import Learner, Table, Transition, index, nudge_towards
from tui_explorer.algorithms.registry import MOST_SPOTS, Spot
from tui_explorer.compiler import inlined

ENTRY = np.dtype([("state", np.uint32), ("action", np.uint32), ("reward", float), ("returned", float)])
MARKS = np.dtype([(name, np.int64) for name in ("length", "learned", "recent", "until", "updates")])


class Diary(NamedTuple):
    moves: NDArray[np.void]
    # One record. Of `length` moves, the first `learned` are done with; `recent` up to `until` were the last.
    marks: NDArray[np.void]
    first_try: NDArray[np.int64]  # states × actions: where in the episode each was first made
    n_steps: int


def blank_diary(q: Table, settings: Mapping[str, Any]) -> Diary:
    moves = np.zeros(settings["max_moves"], ENTRY)
    return Diary(moves, np.zeros(1, MARKS), np.zeros(q.shape, int), settings.get("n_steps", 0))


@inlined
def write_down(agent: Learner, move: Transition) -> None:
    marks = agent.memory.marks[0]
    entry = agent.memory.moves[marks["length"]]
    entry["state"], entry["action"], entry["reward"] = move.state, move.action, move.reward
    marks["length"] += 1
    marks["recent"] = marks["until"] = marks["learned"]
    if move.is_shown:
        agent.last[0]["changed_state"] = -1


@inlined
def learn_return(agent: Learner, place: int, returned: float, is_shown: bool) -> None:
    """Q(s,a) <- Q(s,a) + alpha * (G - Q(s,a)), for the move at this place in the episode."""
    entry = agent.memory.moves[place]
    entry["returned"] = returned
    nudge_towards(agent, index(entry["state"]), index(entry["action"]), returned, is_shown)
    agent.memory.marks[0]["updates"] += 1


@inlined
def close(diary: Diary) -> None:
    marks = diary.marks[0]
    marks["until"], marks["length"], marks["learned"] = marks["length"], 0, 0


def count_updates(diary: Diary) -> int:
    return int(diary.marks[0]["updates"])


def returns(diary: Diary) -> list[Spot]:
    """Those just learned, from the last move back, and then the moves that still wait for theirs."""
    length, learned, recent, until, _ = diary.marks[0].tolist()
    done, waiting = (
        diary.moves[start:end][-MOST_SPOTS:] for start, end in ((recent, until), (learned, length))
    )
    spots = [Spot(state, action, g, 1.0) for state, action, _, g in done[::-1].tolist() if g == g]
    return spots + [Spot(state, action, None, 0.0) for state, action, _, _ in waiting[::-1].tolist()]
