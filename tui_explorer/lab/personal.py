"""A map of each student's own, as hard as everyone else's."""

import hashlib
from functools import lru_cache
from itertools import count

from msgspec.structs import replace

from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.planning.solver import Solver
from tui_explorer.world.generators import generate
from tui_explorer.world.grid import GridLevel

SAMPLES = 15  # maps from which the typical one is chosen
STRICT_DRAWS = 200  # after each so many misses, the likeness that is asked for is halved


def _made(kind: str, size: int, seed: int, level_id: str) -> Solver:
    return Solver(GridLevel(level_id, replace(generate(kind, size, seed), name=f"Your own {kind}")))


@lru_cache(maxsize=16)
def typical(kind: str, size: int, level_id: str) -> Solver:
    """The map of median par, which stands for all of the students'."""
    return sorted((_made(kind, size, seed, level_id) for seed in range(SAMPLES)), key=lambda each: each.par)[
        SAMPLES // 2
    ]


@lru_cache(maxsize=4096)
def _own_map(kind: str, size: int, level_id: str, owner: str) -> tuple[str, str, float]:
    """The first map of the owner's that has the typical par, and about as many states."""
    usual, first = typical(kind, size, level_id), int.from_bytes(hashlib.sha256(owner.encode()).digest()[:6])
    for draw in count():
        own, slack = _made(kind, size, first + draw, level_id), 2 ** (draw // STRICT_DRAWS)
        states, pars = own.model.states / usual.model.states, abs(own.par - usual.par)
        if abs(states - 1) <= 0.2 * slack and pars <= 0.03 * slack * max(abs(usual.par), 1):
            break
    return own.level.source, own.level.fingerprint, own.par


def for_student(lab: Lab, student: str) -> Lab:
    """The lab with this student's own maps in it."""

    def own(level: LabLevel) -> LabLevel:
        if not level.generate:
            return level
        source, fingerprint, par = _own_map(
            level.generate, level.size, level.id, f"{student} {lab.id} {level.id}"
        )
        tasks = [task.at_par(par) for task in level.tasks]
        return replace(level, source=source, fingerprint=fingerprint, par=par, tasks=tasks)

    retired = [
        replace(each, level=(level := own(each.level)), task=each.task.at_par(level.par))
        if each.level
        else each
        for each in lab.retired
    ]
    return replace(lab, levels=[own(level) for level in lab.levels], retired=retired)
