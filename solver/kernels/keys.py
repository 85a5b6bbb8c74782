"""The two steps from a state to the `key` under which it is stored. A kernel may lack either.

    state --Symmetry--> canonical form --Ranking--> rank

Both work on many states at once. A rank may be written over its form.
"""

import cython
from cython.cimports.solver.kernels.native import words


class Symmetry:
    """Gives one form, as wide as a state, to the states that the puzzle's `canonical` merges."""

    def canonical(self, states: words, count: cython.int, forms: words) -> cython.void:
        """Write the form of each state."""

    def restore(self, forms: words, count: cython.int) -> cython.void:
        """Replace each form with a state that has it, unless forms are such states already."""

    def twins(self, state: words) -> cython.int:
        """How many states share this one's form, itself included. For `explore`."""
        return 1


class Ranking:
    """Numbers the canonical forms densely, so that an array can stand in for a hash table."""

    size: int
    """A number above all ranks."""

    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        """Write one word for each form."""

    def unrank(self, ranks: words, count: cython.int, forms: words) -> cython.void:
        """The reverse, for `explore` and for the table of a whole space."""
