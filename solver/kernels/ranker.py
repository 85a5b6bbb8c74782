"""What a table for one group needs to know of a state, be that a real one or a blurred one.

Both classes read a cell by four words: its word, shift and mask, and where its entries start.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import cython
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import word, words

from solver.kernels.matcher import fields_of
from solver.kernels.packing import LARGEST_DENSE, arrangements, rank_terms

_MOST_WASTE = 4


class Ranker:
    """The place in the table of a state, once its values are blurred.

    Where it can be, that is a plain sum with a term for each cell, and neighbours share a look-up.
    Otherwise it is the dense rank of `rank_terms`.
    """

    def __init__(
        self, packing: Any, blur: Callable[[Any], Any], codes: list[Any], goal: Any
    ) -> None:
        """`codes` are those of the blurred puzzle. Give its `goal` only if rules just rearrange.

        Raises OverflowError if there are too many places for a table.
        """
        varied = [cell for cell in range(len(codes)) if len(codes[cell]) > 1]
        counts = Counter([goal[cell] for cell in varied] if goal else ())
        size, terms = _sum_of_terms(varied, codes, counts)
        states = arrangements(counts.values()) if counts else size
        can_rank = len(varied) <= 256 and len(counts) * (len(varied) - 1).bit_length() <= 64
        self.is_sum = size <= _MOST_WASTE * states or not can_rank
        if (size := size if self.is_sum else states) > LARGEST_DENSE:
            raise OverflowError("a group has too many arrangements for a table")
        self.size, self.states = size, states
        self.arrays = array("Q"), array("Q"), array("Q")
        blurred = {cell: list(map(blur, packing.codes[cell])) for cell in varied}
        if self.is_sum:
            self._prepare_sum(packing, blurred, terms)
        else:
            self._prepare_rank(packing, blurred, counts)
        self.cells, self.entries = address_of(self.arrays[0]), address_of(self.arrays[1])
        self.end, self.terms = self.cells + len(self.arrays[0]), address_of(self.arrays[2])

    def rank(self, state: words) -> word:
        rank: word = 0
        cell: words = self.cells
        if self.is_sum:
            while cell < self.end:
                rank += self.entries[cell[3] + (state[cell[0]] >> cell[1] & cell[2])]
                cell += 4
            return rank
        counters: word = 0
        while cell < self.end:
            entry: words = self.entries + cell[3] + 4 * (state[cell[0]] >> cell[1] & cell[2])
            rank += self.terms[entry[0] + (counters >> entry[1] & self.pair_mask)]
            counters += entry[2]
            cell += 4
        return rank

    def _prepare_sum(self, packing: Any, blurred: dict[int, Any], terms: dict[int, Any]) -> None:
        cells, entries, _ = self.arrays
        for field in fields_of([cell for cell in blurred if packing.bits[cell]], packing):
            at, shift = packing.places[field[0]]
            sums = [0]
            for cell in range(field[0], field[-1] + 1):
                own = [terms[cell].get(value, 0) for value in blurred.get(cell, ())]
                own += [0] * ((1 << packing.bits[cell]) - len(own))
                sums = [term + lower for term in own for lower in sums]
            cells.extend((at, shift, len(sums) - 1, len(entries)))
            entries.extend(sums)
        # A cell that varies only when blurred adds the same to every state.
        fixed = [terms[c].get(blurred[c][0], 0) for c in blurred if not packing.bits[c]]
        if any(fixed):
            cells.extend((0, 0, 0, len(entries)))
            entries.append(sum(fixed))

    def _prepare_rank(self, packing: Any, blurred: dict[int, Any], counts: Any) -> None:
        """An entry is where a code's terms start, the shift of its counters, and their rise."""
        cells, entries, terms = self.arrays
        bits, increments, weights = rank_terms(list(counts.values()))
        terms.extend(weights)
        self.pair_mask = (1 << 2 * bits) - 1
        by_value = {
            v: (at << 2 * bits, bits * at, increments[at], 0) for at, v in enumerate(counts)
        }
        for cell, values in blurred.items():
            cells.extend(_reading(packing, cell, len(entries)))
            for value in values:
                entries.extend(by_value.get(value, (0, 0, 0, 0)))


def _sum_of_terms(varied: list[int], codes: list[Any], counts: Any) -> tuple[Any, dict[int, Any]]:
    """The number of places, and by cell and value the term that it adds.

    If all values but the commonest are single, their cells are the digits. Else the codes are.
    """
    singles = [value for value, _ in counts.most_common()[1:]]
    if counts and all(counts[value] == 1 for value in singles):
        base: Any = len(varied)
        weights = {value: base**at for at, value in enumerate(singles)}
        terms = {c: {v: at * weights[v] for v in singles} for at, c in enumerate(varied)}
        return base ** len(singles), terms
    weight: Any = 1
    terms = {}
    for cell in varied:
        terms[cell] = {value: weight * code for value, code in codes[cell].items()}
        weight *= len(codes[cell])
    return weight, terms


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
