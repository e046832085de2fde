"""Learning from a list of transitions, as an exam gives them. It needs no level."""

from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_explorer import forms
from tui_explorer.algorithms.learner import NO_ACTION
from tui_explorer.errors import ExplorerError, located
from tui_explorer.sheets import Row, is_number, read_rows
from tui_explorer.text import plain
from tui_explorer.training.run import Run, Update
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.graph import LONGEST_NAME, Edge, GraphLevel, GraphSpec
from tui_explorer.world.model import Reward
from tui_explorer.world.options import Options

MOST_ROWS, MOST_ENTRIES = 10_000, 100_000
COLUMNS = {
    "state": ("state", "s", "from", "st"),
    "action": ("action", "a", "at", "move"),
    "reward": ("reward", "r", "rt", "r'"),
    "next state": ("nextstate", "s'", "next", "to", "snext", "sprime", "s2", "newstate", "st+1"),
    "next action": ("nextaction", "a'", "a2"),
    "episode": ("episode",),
    "done": ("done", "terminated", "terminal"),
}
NEEDED = tuple(COLUMNS)[:4]


class Step(NamedTuple):
    line: int
    state: str
    action: str
    reward: float
    next_state: str  # empty at an ending
    next_action: str
    episode: str


class Change(NamedTuple):
    state: str
    action: str
    old: float
    new: float


class Lesson(NamedTuple):
    step: Step
    update: Update
    changes: list[Change]  # of every entry


def read_steps(text: str) -> list[Step]:
    """Names may be in any letter case, and keep the spelling that comes first."""
    rows, spellings = read_rows(text, keeps_commas=True), dict[tuple[bool, str], str]()
    titles = [
        "".join(filter(lambda char: char not in " _-", cell.lower())).replace("’", "'").replace("′", "'")
        for cell in rows[0].cells
    ]
    places = {name: titles.index(each) for name, known in COLUMNS.items() for each in known if each in titles}
    if not any(map(is_number, rows[0].cells)) and len(rows) > 1:
        del rows[0]
        if not {*NEEDED} <= places.keys() and len(titles) > 4:
            raise ExplorerError("its columns are not clear", f"Head four of them: {', '.join(NEEDED)}.")
    else:
        places = {}
    if not {*NEEDED} <= places.keys():
        places = dict(zip(COLUMNS, range(min(len(titles), 5)), strict=False))
        if len(titles) >= 4 and _links(rows, 2) > max(_links(rows, 3), len(rows) // 2):
            problem = "the third column looks like the next state, and not the reward"
            raise ExplorerError(problem, "Head the columns, as in: state,action,next state,reward")
    if len(rows) > MOST_ROWS:
        raise ExplorerError(f"it has {len(rows):,} rows, and the limit is {MOST_ROWS:,}", "Use fewer.")

    def name(cell: str, is_action: bool = False) -> str:
        return spellings.setdefault((is_action, cell.casefold()), plain(cell, LONGEST_NAME).strip())

    steps, rewards = (
        [],
        {line: cells[places["reward"]] for line, cells in read_rows(text) if "reward" in places},
    )
    for line, cells in rows:
        state, action, reward, after, next_action, episode, done = (
            cells[places[key]] if key in places else "" for key in COLUMNS
        )
        reward = rewards.get(line, reward)  # with its decimal comma read
        with located(f"line {line}"):
            if not (name(state) and name(action, True) and reward):
                raise ExplorerError("a state, an action or a reward is missing", f"Give {', '.join(NEEDED)}.")
            if not is_number(reward.partition("/")[0]):
                raise ExplorerError(
                    f"the reward '{reward}' is not a number",
                    f"The columns are {', '.join(NEEDED)}, unless they are headed.",
                )
            paid: float = forms.convert(reward, Reward)
        after = "" if done.lower() in ("true", "yes", "1") else name(after)
        steps.append(
            Step(line, name(state), name(action, True), paid, after, name(next_action, True), episode)
        )
    return steps


def _links(rows: list[Row], column: int) -> int:
    """How often this column holds the state of the row below."""
    return sum(upper.cells[column] == lower.cells[0] for upper, lower in pairwise(rows))


def level_of(steps: list[Step]) -> GraphLevel:
    """A state's actions are all that the steps show in it. One that is never left is worth 0, as an ending is."""
    states: dict[str, dict[str, dict[Edge, None]]] = {step.state: {} for step in steps}
    for step in steps:
        states[step.state].setdefault(step.action, {})[_edge(step, states)] = None
    for step in steps:
        if step.next_action and step.next_state in states:
            states[step.next_state].setdefault(step.next_action, {Edge(step.next_state): None})
    actions = list(dict.fromkeys(action for moves in states.values() for action in moves))
    if len(states) * len(actions) > MOST_ENTRIES:
        raise ExplorerError(
            f"its table would have over {MOST_ENTRIES:,} entries", "Use fewer states or actions."
        )
    listed: dict[str, dict[str, str | Edge | list[Edge]]] = {
        state: {action: list(edges) for action, edges in moves.items()} for state, moves in states.items()
    }
    return GraphLevel("replay", GraphSpec(states=listed, actions=actions, max_moves=len(steps) + 1))


def _edge(step: Step, states: Container[str]) -> Edge:
    goes_on = step.next_state in states
    return Edge(
        step.next_state if goes_on else step.state, reward=step.reward, ends=None if goes_on else "fail"
    )


def _with_what_follows(steps: list[Step], settings: Settings) -> list[tuple[Step, str, bool]]:
    """Each step, the next action if it is known, and whether the next row goes on from it."""
    found, states = [], {step.state for step in steps}
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        goes_on = bool(following and (following.state, following.episode) == (step.next_state, step.episode))
        next_action = step.next_action or (following.action if following and goes_on else "")
        if step.next_state in states and not next_action and "Q(s',a')" in settings.method.worth:
            problem = f"{settings.algorithm} needs the action that follows in {step.next_state}"
            raise ExplorerError(
                problem, "Add a column headed next action, or the next row.", f"line {step.line}"
            )
        found.append((step, next_action, goes_on))
    return found


def replay(steps: list[Step], options: Options) -> tuple[Run, list[Lesson]]:
    level, lessons = level_of(steps), []
    settings = resolve(level, options.over(Options(epsilon=0.0, initial_q=0.0, steps=len(steps))))
    run, states = Run(level, settings), {name: state for state, name in enumerate(level.names)}
    actions, world = {name: action for action, name in enumerate(level.model.actions)}, level.model.outcomes
    for step, next_action, goes_on in _with_what_follows(steps, settings):
        state, action, ends = states[step.state], actions[step.action], step.next_state not in states
        outcome = next(
            entry
            for entry in level.model.entries(state, action)
            if world.reward[entry] == step.reward
            and bool(world.ending[entry]) == ends
            and (ends or world.next_state[entry] == states[step.next_state])
        )
        before = run.q.copy()
        run.take(state, action, outcome, actions.get(next_action, NO_ACTION), is_last=not goes_on)
        changes = [
            Change(
                level.names[row],
                level.model.actions[column],
                float(before[row, column]),
                float(run.q[row, column]),
            )
            for row, column in np.argwhere(run.q != before).tolist()
        ]
        update = run.last_update()
        assert update
        lessons.append(Lesson(step, update, changes))
    return run, lessons
