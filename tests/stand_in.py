"""A script that plays a ghost level as a newcomer might."""

from itertools import permutations

import numpy as np

WAYS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def stand_in_policies(level):
    """The shortest way, but not onto or next to a ghost if it can help it. One for each way to break ties."""
    cells = [cell for cell in np.ndindex(level.height, level.width) if level.tile(cell).effect != "wall"]
    away = {cell: 0 for cell in cells if level.rows[cell[0]][cell[1]] in level.goals}
    queue = list(away)
    for row, column in queue:
        for cell in ((row + down, column + right) for down, right in WAYS):
            if cell in cells and cell not in away and not level.tile(cell).ends:
                away[cell] = away[row, column] + 1
                queue.append(cell)
    q = level.model.blank_table()
    for state, action in np.argwhere(level.model.allowed):
        row, column = cell = level.route(state, action)[1]
        gap = min(abs(row - r) + abs(column - c) for r, c in level.ghost_cells(state))
        danger = 0 if away.get(cell) == 0 else max(2 - gap, 0)
        q[state, action] = -1000 * danger - away.get(cell, 10_000)
    return [(q + order).argmax(axis=1) for order in permutations((0, 0.1, 0.2, 0.3))]
