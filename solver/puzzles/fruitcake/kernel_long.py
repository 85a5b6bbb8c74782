"""The kernel for a word too long for four bits a letter. Only `heuristic` can search so far.

A state is bytes: the heights of A and B, and then the towers end to end, bottom first.
"""

from collections.abc import Sequence

import cython
from cython.cimports.libc.string import memcmp, memcpy, memmove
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
    def onward(self, state: words, last_move: index, moves: indexes) -> cython.int:
        """No shortest path moves one letter twice running."""
        last_target: cython.int = 3 if last_move == NO_MOVE else last_move % 3
        row: cython.p_uchar = cython.cast(cython.p_uchar, state)
        count: cython.int = 0
        source: cython.int
        for source in range(3):
            height: cython.int = row[source] if source < 2 else self.size - row[0] - row[1]
            moves[count], moves[count + 1] = (
                3 * source + (source == 0),
                3 * source + 2 - source // 2,
            )
            count += 2 * (height != 0 and source != last_target)
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def play(self, state: words, move: index, child: words) -> cython.void:
        """Take the letter out of one place, and put it in so that it ends up at another."""
        memcpy(child, state, 8 * self.width)
        row: cython.p_uchar = cython.cast(cython.p_uchar, child)
        source: cython.int = move // 3
        target: cython.int = move % 3
        ends = cython.declare(cython.int[3])
        ends[0], ends[1], ends[2] = 2 + row[0], 2 + row[0] + row[1], 2 + self.size
        old: cython.int = ends[source] - 1
        new: cython.int = ends[target] - (target > source)
        letter: cython.uchar = row[old]
        if old < new:
            memmove(row + old, row + old + 1, new - old)
        else:
            memmove(row + new + 1, row + new, old - new)
        row[new] = letter
        row[0] += (target == 0) - (source == 0)
        row[1] += (target == 1) - (source == 1)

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


def in_words(numbers: list[int]) -> list[int]:
    """A byte each."""
    return memoryview(bytes(numbers) + bytes(-len(numbers) & 7)).cast("Q").tolist()
