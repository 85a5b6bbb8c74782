"""The exact rank of a row among all the orders of its codes, which may repeat.

It says, for each code in turn, which of the cells with no earlier code hold it. So a cell's term
depends on how many cells before it have its code or a later one, and how many a later. One word
holds such a counter for every code, and those two are neighbours in it.
"""

from array import array
from collections.abc import Sequence
from math import comb
from typing import Any

import cython
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import word, words


@cython.final
@cython.cclass
class Arrangements(Ranking):
    arrays: object
    entries: words
    """For each code: where its terms start, the shift of its counters, and their rise."""
    terms: words
    cells: cython.int
    bits: cython.int
    counter_bits: cython.int
    kinds: cython.int
    counts: cython.int[16]

    def __init__(self, counts: Sequence[int], cell_bits: int) -> None:
        """For a row of one word, in which so many cells hold each code."""
        entries, terms = self.arrays = array("Q"), array("Q")
        left: Any = sum(counts)
        bits: Any = (left - 1).bit_length()
        self.cells, self.bits, self.counter_bits, self.kinds = left, cell_bits, bits, len(counts)
        weight: Any = 1
        rise: Any = 0
        for at, count in enumerate(counts):
            self.counts[at], rise = count, rise | 1 << bits * at
            entries.extend((len(terms), bits * at, rise, 0))
            terms.extend(_terms(count, left - count, weight, bits))
            weight, left = weight * comb(left, count), left - count
        self.size, self.entries, self.terms = weight, address_of(entries), address_of(terms)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        terms: words = self.terms
        pair: word = (1 << 2 * self.counter_bits) - 1
        mask: word = (1 << self.bits) - 1
        i: cython.int
        _cell: cython.int
        for i in range(count):
            rank: word = 0
            counters: word = 0
            row: word = forms[i]
            for _cell in range(self.cells):
                entry: words = self.entries + 4 * (row & mask)
                rank += terms[entry[0] + (counters >> entry[1] & pair)]
                counters += entry[2]
                row >>= self.bits
            ranks[i] = rank

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unrank(self, ranks: words, count: cython.int, forms: words) -> cython.void:
        i: cython.int
        for i in range(count):
            forms[i] = self._row_of(ranks[i])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _row_of(self, rank: word) -> word:
        """Put each code in among the higher ones, wherever its term fits in what is left."""
        size: cython.int = self.counter_bits
        bits: cython.int = self.bits
        row: word = 0
        cells: cython.int = 0
        code: cython.int
        place: cython.int
        for code in range(self.kinds - 1, -1, -1):
            higher: word = row
            above: cython.int = cells
            cells += self.counts[code]
            row = 0
            for place in range(cells - 1, -1, -1):
                row <<= bits
                if above <= place and self.terms[(code << size | above) << size | place] <= rank:
                    rank -= self.terms[(code << size | above) << size | place]
                    row |= code
                else:
                    above -= 1
                    row |= higher >> above * bits & (1 << bits) - 1
        return row


def _terms(count: int, later: int, weight: int, bits: int) -> list[int]:
    """Those of a value that `count` cells hold, by its pair of counters."""
    terms = [0] * (1 << 2 * bits)
    for above in range(later + 1):
        for equal in range(count):
            terms[above << bits | above + equal] = weight * comb(above + equal, equal + 1)
    return terms
