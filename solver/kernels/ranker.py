"""What a table for one group needs to know of a state, be that a real one or a blurred one.

Both classes read a cell by four words: its word, shift and mask, and where its entries start.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import cython
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import word, words

from solver.kernels.packing import LARGEST_DENSE, arrangements, rank_terms


class Ranker:
    """The place in the table of a state, once its values are blurred."""

    def __init__(
        self, packing: Any, blur: Callable[[Any], Any], codes: list[Any], goal: Any
    ) -> None:
        """`codes` are those of the blurred puzzle. Give its `goal` only if rules just rearrange.

        Raises OverflowError if there are too many places for a table.
        """
        varied = [cell for cell in range(len(codes)) if len(codes[cell]) > 1]
        counts = Counter([goal[cell] for cell in varied] if goal and len(varied) <= 256 else ())
        is_ranked = counts and len(counts) * (len(varied) - 1).bit_length() <= 64
        size = arrangements(counts.values()) if is_ranked else prod(map(len, codes))
        if size > LARGEST_DENSE:
            raise OverflowError("a group has too many arrangements for a table")
        # For each code of a cell: where its terms start, the shift of its counters, and their rise.
        cells, entries, terms = self.arrays = array("Q"), array("Q"), array("Q")
        if is_ranked:
            bits, increments, weights = rank_terms(list(counts.values()))
            terms.extend(weights)
            self.pair_mask = (1 << 2 * bits) - 1
            by_value = {
                value: (code << 2 * bits, bits * code, increments[code])
                for code, value in enumerate(counts)
            }
        weight: Any = 1
        for cell in varied:
            if not is_ranked:
                by_value = {value: (len(terms) + at, 0, 0) for value, at in codes[cell].items()}
                terms.extend(range(0, weight * len(by_value), weight))
                weight *= len(by_value)
            cells.extend(_reading(packing, cell, len(entries)))
            for value in packing.codes[cell]:
                entries.extend((*by_value.get(blur(value), (0, 0, 0)), 0))
        self.size, self.cells, self.end = size, address_of(cells), address_of(cells) + len(cells)
        self.entries, self.terms = address_of(entries), address_of(terms)

    def rank(self, state: words) -> word:
        rank: word = 0
        counters: word = 0
        cell: words = self.cells
        while cell < self.end:
            entry: words = self.entries + cell[3] + 4 * (state[cell[0]] >> cell[1] & cell[2])
            rank += self.terms[entry[0] + (counters >> entry[1] & self.pair_mask)]
            counters += entry[2]
            cell += 4
        return rank


class Owners:
    """The group that a rule moves in a state, or -1."""

    def __init__(self, packing: Any, movers: Sequence[Any], group_of: dict[Any, int]) -> None:
        rules, groups = self.arrays = array("Q"), array("q")
        starts = []
        for codes in packing.codes:
            starts.append(len(groups))
            groups.extend([group_of.get(value, -1) for value in codes])
        for cell, values in movers:
            if cell is None:
                rules.extend((0, 0, 0, len(groups)))
                groups.append(max([group_of.get(value, -1) for value in values], default=-1))
            else:
                rules.extend(_reading(packing, cell, starts[cell]))
        self.rules, self.groups = address_of(rules), address_of(groups)

    def of(self, rule: word, state: words) -> cython.int:
        cell: words = self.rules + 4 * rule
        return cython.cast(cython.int, self.groups[cell[3] + (state[cell[0]] >> cell[1] & cell[2])])


def _reading(packing: Any, cell: int, start: int) -> tuple[int, ...]:
    return *packing.places[cell], (1 << packing.bits[cell]) - 1, start
