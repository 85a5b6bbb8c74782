"""What a space can tell once it is swept."""

from array import array
from typing import Any

import cython
from cython.cimports.solver.kernels.batch import Batch
from cython.cimports.solver.kernels.native import word, words
from cython.cimports.solver.kernels.space import Space

BYTES_AN_ENTRY = 150
WORK_AN_ENTRY = cython.declare(cython.int, 32)


def goal_states(space: Space, enough: int = 2**40) -> Any:
    """End to end, as the roots of another sweep."""
    goals = array("Q")
    numbers = cython.declare(word[64])
    state: words = space.batch.states
    stretch: word
    i: cython.int
    for stretch in range(space.stretches):
        count: cython.int = space.numbers_in(stretch, False, numbers)
        for i in range(count):
            space.fetch(numbers + i, 1, state)
            if space.kernel.is_goal(state):
                space.account.budget.claim(8 * space.width)
                goals.extend([state[at] for at in range(space.width)])
        if count and len(goals) >= enough * space.width:
            break
        space.account.spend(4 * count + 1)
    return goals


def farthest(space: Space, wanted: int) -> list[list[int]]:
    """The least states of the last layer, which depend on neither the method nor the threads."""
    least: list[list[int]] = []
    numbers = cython.declare(word[64])
    state: words = space.batch.states
    highest: word = 2**64 - 1
    stretch: word
    i: cython.int
    for stretch in range(space.stretches if wanted else 0):
        count: cython.int = space.numbers_in(stretch, True, numbers)
        for i in range(count):
            space.fetch(numbers + i, 1, state)
            if state[0] <= highest:
                least.append([state[at] for at in range(space.width)])
        if count and len(least) > 2 * wanted:
            least = sorted(least, key=space.kernel.order)[:wanted]
            highest = highest if space.kernel.order else least[wanted - 1][0]
        space.account.spend(WORK_AN_ENTRY * count + 1)
    return sorted(least, key=space.kernel.order)[:wanted]


def count_solutions(space: Space) -> int:
    """By its distances to the goals. Python's integers keep the counts exact at any size."""
    if space.start_distance is None:
        return 0
    batch: Batch = space.batch
    layer: dict[int, int] = {space.start_number(): 1}
    state = batch.states + space.kernel.max_moves * space.width
    claimed: cython.Py_ssize_t = 1024
    distance: word = space.start_distance
    i: cython.int
    while distance:
        distance -= 1
        earlier, layer = layer, {}
        for number, ways in earlier.items():
            batch.keys[0] = number
            space.fetch(batch.keys, 1, state)
            born: cython.int = space.kernel.expand(state, batch.states, batch.moves)
            space.locate(batch.states, born, batch.keys)
            for i in range(born):
                if space.lies_at(batch.keys[i], distance) and not _is_repeat(space, batch, i):
                    layer[batch.keys[i]] = layer.get(batch.keys[i], 0) + ways
            if len(earlier) + len(layer) > claimed:
                space.account.budget.claim(1024 * BYTES_AN_ENTRY)
                claimed += 1024
            space.account.spend(WORK_AN_ENTRY * (born + 1))
    return sum(layer.values())


@cython.cfunc
def _is_repeat(space: Space, batch: Batch, child: cython.int) -> cython.bint:
    """Whether an earlier child is the same state by the same move, as two rules may give."""
    i: cython.int
    for i in range(child):
        if batch.keys[i] == batch.keys[child]:
            name = space.kernel.move_name(batch.moves[i])
            if name == space.kernel.move_name(batch.moves[child]):
                return True
    return False
