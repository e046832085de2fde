"""A priority queue of moves, in arrays, as compiled code cannot use `heapq`. A move is state × actions + action."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_explorer.compiler import inlined


class Queue(NamedTuple):
    heap: NDArray[np.int64]  # its length, and then the moves: each is as urgent as the two at twice its place
    place: NDArray[np.int64]  # each move's in the heap, or 0
    priority: NDArray[np.float64]


def blank_queue(moves: int) -> Queue:
    return Queue(np.zeros(moves + 1, int), np.zeros(moves, int), np.zeros(moves))


@inlined
def push(queue: Queue, move: int, priority: float) -> None:
    """A move that is queued already keeps the higher of its two priorities."""
    place = queue.place[move]
    if place == 0:
        place = queue.heap[0] = queue.heap[0] + 1
    elif priority <= queue.priority[move]:
        return
    queue.priority[move] = priority
    while place > 1 and queue.priority[queue.heap[place // 2]] < priority:
        put(queue, queue.heap[place // 2], place)
        place //= 2
    put(queue, move, place)


@inlined
def pop(queue: Queue) -> int:
    heap, priority = queue.heap, queue.priority
    first: int = heap[1]
    last, place = heap[heap[0]], 1
    heap[0] -= 1
    while 2 * place <= heap[0]:
        child = 2 * place
        if child < heap[0] and priority[heap[child + 1]] > priority[heap[child]]:
            child += 1
        if priority[heap[child]] <= priority[last]:
            break
        put(queue, heap[child], place)
        place = child
    put(queue, last, place)
    queue.place[first] = 0
    return first


@inlined
def put(queue: Queue, move: int, place: int) -> None:
    queue.heap[place], queue.place[move] = move, place
