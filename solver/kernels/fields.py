"""Reading and writing the cells of a packed state one by one, and so putting some in order."""

from array import array
from itertools import chain

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.solver.kernels.fields import flip, read
from cython.cimports.solver.kernels.keys import Symmetry
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import word, words


class Fields:
    def __init__(self, fields: list[tuple[int, int, int]]) -> None:
        """Each cell's word, shift and mask."""
        self.array, self.count = array("Q", chain(*fields)), len(fields)
        self.places = address_of(self.array)


class Sorting(Symmetry):
    def __init__(self, swaps: list[list[tuple[int, int, int]]], width: int) -> None:
        """The cells of each swap share their codes, and may stand in any order."""
        self.cells, self.width = Fields(swaps[0]), width
        self.rest = Sorting(swaps[1:], width) if swaps[1:] else None

    def canonical(self, states: words, count: cython.int, forms: words) -> cython.void:
        codes = cython.declare(word[128])  # The most cells in any swap.
        if self.rest is None:
            memcpy(forms, states, count * self.width * cython.sizeof(word))
        else:
            self.rest.canonical(states, count, forms)
        size: cython.int = self.cells.count
        _each: cython.int
        i: cython.int
        j: cython.int
        for _each in range(count):
            read(self.cells, forms, codes)
            for i in range(size):
                place: cython.int = 0
                for j in range(i):  # Counting has no branch to mispredict.
                    place += codes[j] <= codes[i]
                for j in range(i + 1, size):
                    place += codes[j] < codes[i]
                flip(self.cells, forms, place, codes[place] ^ codes[i])
            forms += self.width
