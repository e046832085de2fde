"""How many students and connections the limit on open files has room for."""

import resource
from typing import NamedTuple

from tui_explorer.errors import ExplorerError

SPARE_CONNECTIONS = 200  # for those who are logging in
SERVERS_OWN = 32
PTY_ENDS = 2


class Capacity(NamedTuple):
    students: int
    connections: int


def make_room(students: int) -> Capacity:
    """Raises the limit as far as is needed and allowed."""
    needed = SERVERS_OWN + students * (PTY_ENDS + 1) + SPARE_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < limit:
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    free = limit - SERVERS_OWN
    if limit < needed:
        students = min(students, free // (PTY_ENDS + 2))  # each keeps a spare connection
    if students < 1:
        raise ExplorerError(f"only {limit} files may be open at once", "Raise `ulimit -Hn`.")
    return Capacity(students, free - students * PTY_ENDS)
