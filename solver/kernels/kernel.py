"""The successors of a puzzle's states, which is what the compiled engines need of it.

A `state` is `width` machine words, and so is its `key`, which leaves the top two bits of its first
word clear. A kernel, its symmetry and its ranking are never written once they are made, so any
number of threads may share them. Whoever calls them brings the room for the results.
"""

from collections.abc import Callable
from typing import Any, Self

import cython
from cython.cimports.solver.kernels.keys import Ranking, Symmetry
from cython.cimports.solver.kernels.native import index, indexes, words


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
    symmetry: Symmetry
    """None if each state is its own canonical form."""
    ranking: Ranking
    """None if each canonical form is its own key."""
    remembered = 0
    """The bytes that it holds of its search's memory."""
    order = None
    """A key to sort states by, if their words may differ from run to run."""

    def run(self, search: Callable[[Any, Any], Any], budget: object) -> Any:
        """`search(self, budget)`. One that learns as it goes can only be searched through this."""
        return search(self, budget)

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

    def onward(self, state: words, last_move: index, moves: indexes) -> cython.int:
        """For IDA*: write the legal moves, less any that no shortest path makes next."""
        return 0

    def play(self, state: words, move: index, child: words) -> cython.void:
        """For IDA*: write the state after a legal move."""

    def is_goal(self, state: words) -> cython.bint:
        return False

    def move_name(self, move: index) -> str:
        raise NotImplementedError

    def backwards(self) -> "Kernel | None":
        """One whose moves lead to a state's parents: itself, if its moves undo each other.

        None if it cannot be searched from its goals.
        """
        return self if self.goals else None

    def exact(self) -> "Kernel | None":
        """For `explore`: a kernel that tells all positions apart, and can unrank its keys."""
        return None

    def folded(self) -> Self:
        """An `exact` kernel's twin, packed alike, whose keys know the symmetries of the goal."""
        return self

    def positions(self, state: list[int]) -> list[object]:
        """The state and its `twins`, as the Python rules hold them."""
        raise NotImplementedError
