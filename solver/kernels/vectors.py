"""Ranking and playing many rows at once, in the widest vectors that the CPU has.

A `row` is up to 16 cells of up to four bits. Its rank is its Lehmer code: each cell's digit counts
the lower codes still to come, and any bits above the cells are the leading digit.
"""

import cython
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.lanes import (
    ONE_ABOVE,
    Lehmer,
    play_rows,
    rank_rows,
    unrank_rows,
    widest_level,
)
from cython.cimports.solver.kernels.native import word, words

LEVELS = ("portable", "avx2", "avx512")[: widest_level() + 1]
"""The instruction sets that this CPU can run."""

_level = cython.declare(cython.int, len(LEVELS) - 1)


def use(level: str) -> None:
    """For tests and benchmarks. The results are the same at every level."""
    global _level
    _level = LEVELS.index(level)


class Permutations(Ranking):
    def __init__(self, row: word, cells: cython.int, bits: cython.int) -> None:
        """For the orders of this row's cells."""
        code: cython.pointer[Lehmer] = cython.address(self.lehmer)
        code.size, code.bits, code.factorials[0] = cells, bits, 1
        place: cython.int
        for place in range(cells):
            value: word = row >> bits * place & (1 << bits) - 1
            shift: cython.int = 4 * (code.smaller >> 4 * value & 15)
            earlier: word = code.pool & (cython.cast(word, 1) << shift) - 1
            code.pool = earlier | value << shift | (code.pool ^ earlier) << 4
            code.smaller += ONE_ABOVE << 4 * value
            code.factorials[place + 1] = code.factorials[place] * (place + 1)
        self.size = code.factorials[cells]

    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        rank_rows(_level, cython.address(self.lehmer), forms, count, ranks)

    def unrank(self, ranks: words, count: cython.int, forms: words) -> cython.void:
        """For ranks with no leading digit."""
        unit: cython.double = 2.0**60 / self.lehmer.factorials[self.lehmer.size]
        i: cython.int
        for i in range(count):
            middle: cython.double = cython.cast(cython.longlong, ranks[i]) + 0.5
            forms[i] = cython.cast(cython.longlong, middle * unit)
        unrank_rows(_level, cython.address(self.lehmer), forms, count, forms)


def play_all(program: words, rows: words, count: cython.int, after: words) -> cython.void:
    play_rows(_level, program, rows, count, after)
