"""What the compiled engines need of a puzzle.

A `state` is `width` machine words. Its `key`, as wide, is equal for just the states that the
puzzle's `canonical` makes alike, and leaves the top two bits of its first word clear.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.native import index, indexes, word, words


class Kernel:
    width: int
    max_moves: int
    """The most moves that any state has."""
    key_range: int
    """If keys are one word and dense, a number above them all. Otherwise 0."""
    start: list[int]
    goals: list[int]
    """The goal states end to end, for the engines that search backward."""

    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        """Write the states one move away and a code for each move, in order. Returns how many."""
        return 0

    def is_goal(self, state: words) -> cython.bint:
        return False

    def move_name(self, move: index) -> str:
        raise NotImplementedError

    def identify(self, states: words, count: cython.int, keys: words) -> cython.void:
        """Write the key of each state."""
        memcpy(keys, states, count * self.width * cython.sizeof(word))

    def twins(self, state: words) -> cython.int:
        """How many states share this one's key, itself included. Only tables ask."""
        return 1
