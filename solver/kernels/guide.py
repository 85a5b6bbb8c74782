"""What the compiled `heuristic` engine needs of a puzzle: moves and a lower bound in one step.

A `node` is `width` machine words. The first `key_width` are the state. The rest is whatever makes
the next bound cheap to find.
"""

import cython
from cython.cimports.solver.kernels.native import index, indexes, words


class Guide:
    width: int
    key_width: int
    max_moves: int
    start: list[int]
    least: int
    """The bound of the start."""
    overshoot: int
    """`expand` lowers this to the least by which a bound that it met was more than `left`."""
    generated: int
    """`expand` adds each child that it weighs."""

    def expand(self, node: words, left: cython.long, children: words, moves: indexes) -> cython.int:
        """Write, in order, the children whose bound is at most `left`. Returns how many.

        It may also leave out any that is on no shortest path.
        """
        return 0

    def is_goal(self, node: words) -> cython.bint:
        return False

    def move_name(self, move: index) -> str:
        raise NotImplementedError
