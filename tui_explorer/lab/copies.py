"""Identical work. Two students may well find the same best route, so only what chance cannot explain counts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import permutations
from typing import TypeVar

import msgspec

from tui_explorer.coaching.review import review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.hand_in import Body
from tui_explorer.lab.lab import Lab
from tui_explorer.world.game import Game

Key = TypeVar("Key", str, int)

CONCLUSIVE = 12  # the weights below are shares of this
SAME_QUESTION, SAME_GAME = 3, 2
ODD_MISTAKES = 4  # in different states, in one game
COMMON = 6  # what more students than this have in common tells nothing, unless it is conclusive


def find_copies(lab: Lab, bodies: Mapping[Key, Body]) -> dict[Key, list[Key]]:
    """For each student, those whose work is the same. It cannot tell who copied whom."""
    levels = {each.fingerprint: each for each in lab.levels}

    counts = Counter(
        (game.level, game.seed, game.second, tuple(game.actions))
        for body in bodies.values()
        for game in body.games
    )

    @cache
    def is_odd(level: str, seed: int, second: bool, actions: tuple[int, ...]) -> bool:
        with suppress(ExplorerError, KeyError):
            game = Game(levels[level].level(), seed, actions, second)
            verdicts = review_game(game, levels[level].solver()).verdicts
            return len({each.move.state for each in verdicts if each.cost}) >= ODD_MISTAKES
        return False

    def traces(body: Body) -> Iterator[tuple[Hashable, int]]:
        for item in body.items:
            if item.at % 1:  # to the microsecond
                yield msgspec.json.encode(item), CONCLUSIVE
        for answer in body.answers:
            if len(set(answer.question.row.values())) > 1:  # a blank table gives few different questions
                yield repr(answer.question), SAME_QUESTION
        for game in body.games:
            played = (game.level, game.seed, game.second, tuple(game.actions))
            yield played, CONCLUSIVE if counts[played] > 1 and is_odd(*played) else SAME_GAME

    holders: dict[tuple[Hashable, int], set[Key]] = defaultdict(set)
    for student, body in bodies.items():
        for trace in traces(body):
            holders[trace].add(student)
    evidence = Counter[tuple[Key, Key]]()
    for (_, weight), students in holders.items():
        if len(students) <= COMMON or weight == CONCLUSIVE:
            evidence.update(dict.fromkeys(permutations(students, 2), weight))
    copies = defaultdict(list)
    for (student, other), weight in sorted(evidence.items()):
        if weight >= CONCLUSIVE:
            copies[student].append(other)
    return dict(copies)
