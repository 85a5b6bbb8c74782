"""A compiled lower bound on the moves from a state to a goal.

A child's bound is found most cheaply from what was learnt of its parent. So the search keeps
`notes` beside each state, which only the estimator reads.
"""

import cython
from cython.cimports.solver.kernels.estimator import Nodes
from cython.cimports.solver.kernels.native import word


class Estimator:
    width: int
    """The words of one state's notes."""
    start: list[int]
    """The notes of the kernel's start."""
    least: int
    """The bound of that start."""

    def estimate(
        self, known: Nodes, children: Nodes, count: cython.int, enough: word
    ) -> cython.void:
        """Write the bound and the notes of each child of the known nodes, from its move alone.

        A bound that has reached `enough` need be raised no further, and needs no notes.
        """
