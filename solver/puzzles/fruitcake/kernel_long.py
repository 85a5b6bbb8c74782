"""The kernel for a word too long for four bits a letter. Only `heuristic` can search so far.

A state is bytes: the heights of A and B, and then the towers end to end, bottom first.
"""

from collections.abc import Sequence

import cython
from cython.cimports.libc.string import memcmp, memmove
from cython.cimports.solver.kernels.kernel import NO_MOVE, Kernel
from cython.cimports.solver.kernels.native import index, indexes, words

from solver.puzzles.fruitcake.kernel import MOVE_NAMES


@cython.final
@cython.cclass
class LongFruitcake(Kernel):
    size: cython.int
    spelt: cython.uchar[26]
    goal_towers: cython.int
    """A bit for each."""

    def __init__(self, goal_word: str, towers: Sequence[str], goal_towers: Sequence[int]) -> None:
        self.size = len(goal_word)
        for at, letter in enumerate(goal_word):
            self.spelt[at] = goal_word.index(letter)
        for tower in goal_towers:
            self.goal_towers |= 1 << tower
        letters = map(goal_word.index, "".join(towers))
        self.start, self.goals = in_words([len(towers[0]), len(towers[1]), *letters]), []
        self.width, self.max_moves = len(self.start), 6

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        return self.expand_onward(state, state, NO_MOVE, children, moves)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def expand_onward(
        self, state: words, parent: words, last_move: index, children: words, moves: indexes
    ) -> cython.int:
        """No shortest path moves one letter twice running."""
        last_target: cython.int = 3 if last_move == NO_MOVE else last_move % 3
        heights: cython.p_uchar = cython.cast(cython.p_uchar, state)
        ends = cython.declare(cython.int[4])
        ends[0], ends[1], ends[3] = 2, 2 + heights[0], 2 + self.size
        ends[2] = ends[1] + heights[1]
        count: cython.int = 0
        source: cython.int
        target: cython.int
        i: cython.int
        for source in range(3):
            if ends[source] == ends[source + 1] or source == last_target:
                continue
            for target in range(3):
                if target != source:
                    child: words = children + count * self.width
                    for i in range(self.width):
                        child[i] = state[i]
                    place: cython.int = ends[target + 1] - (target > source)
                    _move(child, ends[source + 1] - 1, place, source, target)
                    moves[count] = 3 * source + target
                    count += 1
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_goal(self, state: words) -> cython.bint:
        row: cython.p_uchar = cython.cast(cython.p_uchar, state)
        tower: cython.int = 0 if row[0] else 1 if row[1] else 2
        if tower < 2 and row[tower] != self.size:
            return False
        return self.goal_towers >> tower & 1 and not memcmp(row + 2, self.spelt, self.size)

    @cython.cfunc
    def move_name(self, move: index) -> str:
        return MOVE_NAMES[move]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _move(
    packed: words, old: cython.int, new: cython.int, source: cython.int, target: cython.int
) -> cython.void:
    """Take the letter out of one place, and put it in so that it ends up at another."""
    state: cython.p_uchar = cython.cast(cython.p_uchar, packed)
    letter: cython.uchar = state[old]
    if old < new:
        memmove(state + old, state + old + 1, new - old)
    else:
        memmove(state + new + 1, state + new, old - new)
    state[new] = letter
    state[0] += (target == 0) - (source == 0)
    state[1] += (target == 1) - (source == 1)


def in_words(numbers: list[int]) -> list[int]:
    """A byte each."""
    return memoryview(bytes(numbers) + bytes(-len(numbers) & 7)).cast("Q").tolist()
