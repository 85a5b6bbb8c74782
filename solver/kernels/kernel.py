"""What the compiled engines need of a puzzle.

A `state` is `width` machine words. Its `key`, as wide, is equal for just the states that the
puzzle's `canonical` makes alike, and leaves the top two bits of its first word clear.
"""

from typing import Self

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.native import index, indexes, word, words


class Kernel:
    width: int
    max_moves: int
    """The most moves that any state has."""
    key_range: int
    """If keys are one word and dense, a number above them all. Otherwise 0."""
    is_undirected: bool
    """Whether every move is known to have one that undoes it, even from states out of reach."""
    start: list[int]
    goals: list[int]
    """The goal states end to end, for the engines that search backward."""

    def expand(self, state: words, children: words, moves: indexes) -> cython.int:
        """Write the states one move away and a code for each move, in order. Returns how many."""
        return 0

    def expand_all(
        self, states: words, count: cython.int, children: words, parents: indexes
    ) -> cython.int:
        """Write the children of many states in any order, and which of those each came from."""
        born: cython.int = 0
        parent: cython.int
        for parent in range(count):
            state: words = states + parent * self.width
            end: cython.int = born + self.expand(
                state, children + born * self.width, parents + born
            )
            while born < end:
                parents[born] = parent
                born += 1
        return born

    def is_goal(self, state: words) -> cython.bint:
        return False

    def move_name(self, move: index) -> str:
        raise NotImplementedError

    def identify(self, states: words, count: cython.int, keys: words) -> cython.void:
        """Write the key of each state."""
        memcpy(keys, states, count * self.width * cython.sizeof(word))

    def restore(self, keys: words, count: cython.int, states: words) -> cython.void:
        """Write a state that has each of these dense keys."""
        memcpy(states, keys, count * cython.sizeof(word))

    def twins(self, state: words) -> cython.int:
        """How many states share this one's dense key, itself included."""
        return 1

    def backwards(self) -> "Kernel | None":
        """One whose moves lead to a state's parents: itself, if its moves undo each other.

        None if it cannot be searched from its goals.
        """
        return self if self.goals else None

    def exact(self) -> "Kernel | None":
        """For `explore`: a kernel that tells all positions apart, and restores dense keys."""
        return None

    def folded(self) -> Self:
        """An `exact` kernel's twin, packed alike, whose keys know the symmetries of the goal."""
        return self

    def positions(self, state: list[int]) -> list[object]:
        """The state and its `twins`, as the Python rules hold them."""
        raise NotImplementedError
