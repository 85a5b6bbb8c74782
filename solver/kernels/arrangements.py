"""Rankings of a row of cells, in whatever way it is packed.

Each is given what the cells hold, as a list of values for each cell, by code. Several codes may
stand for one value, so a real state can be ranked as the blurred state that it looks like.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Mapping
from math import comb
from typing import Any

import cython
from cython.cimports.solver.kernels.keys import Ranking
from cython.cimports.solver.kernels.matcher import address_of
from cython.cimports.solver.kernels.native import word, words

from solver.kernels.matcher import fields_of
from solver.kernels.packing import LARGEST_DENSE, count_arrangements

_MOST_WASTE = 4


def blurred_ranking(
    packing: Any, blur: Callable[[Any], Any], codes: list[Any], goal: Any
) -> tuple[Ranking, int]:
    """A ranking for the table of a blurred puzzle, and about how many of its ranks are used.

    `codes` are that puzzle's. Give its `goal` only if its rules just rearrange. Raises
    OverflowError if there are too many ranks for a table.
    """
    varied = [cell for cell in range(len(codes)) if len(codes[cell]) > 1]
    values = {cell: list(map(blur, packing.codes[cell])) for cell in varied}
    counts = Counter([goal[cell] for cell in varied] if goal else ())
    size, terms = _digits(varied, codes, counts)
    states = count_arrangements(counts.values()) if counts else size
    can_count = len(varied) <= 256 and len(counts) * (len(varied) - 1).bit_length() <= 64
    is_sum = size <= _MOST_WASTE * states or not can_count
    if (size if is_sum else states) > LARGEST_DENSE:
        raise OverflowError("a group has too many arrangements for a table")
    if is_sum:
        return Digits(packing, values, terms, size), states
    return Arrangements(packing, values, counts), states


@cython.final
@cython.cclass
class Arrangements(Ranking):
    """The exact rank among all the orders of some values, which may repeat.

    It says, for each value in turn, which of the cells with no earlier value hold it. So a cell's
    term depends on how many cells before it have its value or a later one, and how many a later.
    One word holds such a counter for every value, and those two are neighbours in it.
    """

    arrays = cython.declare(object, visibility="readonly")
    width: cython.int
    runs: words
    """Of like cells side by side: their word, shift, bits and number, and their first entry."""
    end: words
    entries: words
    """For each code: where its terms start, the shift of its counters, and their rise."""
    terms: words
    counter_bits: cython.int
    kinds: cython.int
    counts: cython.int[64]

    def __init__(self, packing: Any, values: dict[int, Any], counts: Mapping[Any, int]) -> None:
        runs, entries, terms = self.arrays = array("Q"), array("Q"), array("Q")
        self.size, self.kinds = count_arrangements(counts.values()), len(counts)
        bits: Any = (len(values) - 1).bit_length()
        self.width, self.counter_bits = packing.width, bits
        entry_of, left = {}, len(values)
        weight: Any = 1
        rise: Any = 0
        for at, (value, count) in enumerate(counts.items()):
            self.counts[at], rise = count, rise | 1 << bits * at
            entry_of[value] = len(terms), bits * at, rise, 0
            terms.extend(_terms(count, left - count, weight, bits))
            weight, left = weight * comb(left, count), left - count
        next_in_run = None
        for cell, held in values.items():
            at, shift = packing.places[cell]
            if (at, shift, held) != next_in_run:
                runs.extend((at, shift, packing.bits[cell], 0, len(entries)))
                for value in held:
                    entries.extend(entry_of.get(value, (0, 0, 0, 0)))
            runs[len(runs) - 2] += 1
            next_in_run = at, shift + packing.bits[cell], held
        self.runs, self.entries = address_of(runs), address_of(entries)
        self.end, self.terms = self.runs + len(runs), address_of(terms)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        terms: words = self.terms
        pair: word = (1 << 2 * self.counter_bits) - 1
        i: cython.int
        for i in range(count):
            rank: word = 0
            counters: word = 0
            run: words = self.runs
            while run < self.end:
                row: word = forms[i * self.width + run[0]] >> run[1]
                entries: words = self.entries + run[4]
                mask: word = (1 << run[2]) - 1
                left: word = run[3]
                while left:
                    entry: words = entries + 4 * (row & mask)
                    rank += terms[entry[0] + (counters >> entry[1] & pair)]
                    counters += entry[2]
                    row >>= run[2]
                    left -= 1
                run += 5
            ranks[i] = rank

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unrank(self, ranks: words, count: cython.int, forms: words) -> cython.void:
        """Only for a row that is one run, with a code for each value, in the order of `counts`."""
        i: cython.int
        for i in range(count):
            forms[i] = self._row_of(ranks[i])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _row_of(self, rank: word) -> word:
        """Put each code in among the higher ones, wherever its term fits in what is left."""
        size: cython.int = self.counter_bits
        bits: cython.int = self.runs[2]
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


@cython.final
@cython.cclass
class Digits(Ranking):
    """A sum with a term for each cell. It may waste ranks, but neighbours share a look-up."""

    arrays = cython.declare(object, visibility="readonly")
    width: cython.int
    fields: words
    """For each: its word, shift and mask, and where its sums start."""
    end: words
    sums: words

    def __init__(
        self, packing: Any, values: dict[int, Any], terms: dict[int, Any], size: word
    ) -> None:
        fields, every_sum = self.arrays = array("Q"), array("Q")
        for field in fields_of([cell for cell in values if packing.bits[cell]], packing):
            sums = [0]
            for cell in range(field[0], field[-1] + 1):
                own = [terms[cell].get(value, 0) for value in values.get(cell, ())]
                own += [0] * ((1 << packing.bits[cell]) - len(own))
                sums = [term + lower for term in own for lower in sums]
            fields.extend((*packing.places[field[0]], len(sums) - 1, len(every_sum)))
            every_sum.extend(sums)
        # A cell that varies only when blurred adds the same to every state.
        fixed = [terms[c].get(values[c][0], 0) for c in values if not packing.bits[c]]
        if any(fixed):
            fields.extend((0, 0, 0, len(every_sum)))
            every_sum.append(sum(fixed))
        self.fields, self.sums = address_of(fields), address_of(every_sum)
        self.end, self.size, self.width = self.fields + len(fields), size, packing.width

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def rank(self, forms: words, count: cython.int, ranks: words) -> cython.void:
        i: cython.int
        for i in range(count):
            rank: word = 0
            field: words = self.fields
            while field < self.end:
                rank += self.sums[field[3] + (forms[field[0]] >> field[1] & field[2])]
                field += 4
            ranks[i] = rank
            forms += self.width


def _digits(varied: list[int], codes: list[Any], counts: Any) -> tuple[Any, dict[int, Any]]:
    """The number of ranks, and by cell and value the term that it adds.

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
