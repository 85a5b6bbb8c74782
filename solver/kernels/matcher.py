"""Which of many patterns a packed state fits, found for a `block` of 64 at once.

A `field` is a few neighbouring cells. For each of its values, a table has the set of the block's
patterns that allow it, so the AND over the fields is the set that fit, already in order.
"""

from array import array
from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.solver.kernels.native import word, words

from solver.rules.rule import Pattern, choices

MOST_TABLE_BYTES = 128 * 2**20
FIELD_BITS = 8
EVERY = 2**64 - 1


class Matcher:
    def __init__(self, patterns: Sequence[Pattern], packing: Any) -> None:
        # For each block: its patterns, and where its fields end. For each field: its word, shift
        # and mask, and where its table starts.
        heads, fields, tables = self.arrays = array("Q"), array("Q"), array("Q")
        for first in range(0, len(patterns), 64):
            block = patterns[first : first + 64]
            live, allowed = EVERY >> 64 - len(block), _allowed(block, packing.codes)
            for cell in [cell for cell in allowed if not packing.bits[cell]]:
                live &= allowed.pop(cell)[0]
            for cells in _fields(sorted(allowed), packing):
                at, shift = packing.places[cells[0]]
                bits = packing.places[cells[-1]][1] + packing.bits[cells[-1]] - shift
                fields.extend((at, shift, (1 << bits) - 1, len(tables)))
                tables.extend(
                    _table(bits, [(packing.places[c][1] - shift, allowed[c]) for c in cells])
                )
            heads.extend((live, len(fields)))
            if len(tables) * 8 > MOST_TABLE_BYTES:
                raise OverflowError(f"its rules take more than {MOST_TABLE_BYTES >> 20} MiB")
        self.blocks = len(heads) // 2
        self.heads, self.fields = address_of(heads), address_of(fields)
        self.tables = address_of(tables)

    def fitting(self, state: words, block: cython.int) -> word:
        """A bit for each of the block's patterns that the state fits."""
        found: word = self.heads[2 * block]
        field: words = self.fields + (self.heads[2 * block - 1] if block else 0)
        end: words = self.fields + self.heads[2 * block + 1]
        while found and field < end:
            found &= self.tables[field[3] + (state[field[0]] >> field[1] & field[2])]
            field += 4
        return found


def address_of(numbers: object) -> words:
    """The start of an array of words, which must outlive the pointer and never grow."""
    return cython.cast(words, cython.cast(cython.size_t, numbers.buffer_info()[0]))


def _allowed(block: Sequence[Pattern], codes: list[dict[Any, int]]) -> dict[int, Any]:
    """For each cell that the block asks about, and each code, the patterns that allow it there."""
    allowed = {}
    place: cython.int
    code: cython.int
    for place in range(len(block)):
        bit: word = cython.cast(word, 1) << place
        for cell, want in block[place].items():
            known = codes[cell]
            if cell not in allowed:
                allowed[cell] = array("Q", [EVERY]) * (1 << (len(known) - 1).bit_length())
            by_code: words = address_of(allowed[cell])
            for code in range(len(known)):
                by_code[code] &= ~bit
            for value in choices(want):
                if value in known:
                    code = known[value]
                    by_code[code] |= bit
    return allowed


def _fields(cells: list[int], packing: Any) -> list[list[int]]:
    fields: list[list[int]] = []
    for cell in cells:
        at, shift = packing.places[cell]
        first = packing.places[fields[-1][0]] if fields else (-1, 0)
        if at != first[0] or shift + packing.bits[cell] - first[1] > FIELD_BITS:
            fields.append([])
        fields[-1].append(cell)
    return fields


def _table(bits: cython.int, cells: list[tuple[int, Any]]) -> Any:
    """From each cell's shift within the field, and what each of its codes allows."""
    table = array("Q", [EVERY]) * (1 << bits)
    entries: words = address_of(table)
    shift: cython.int
    value: cython.int
    for shift, allowed in cells:
        by_code: words = address_of(allowed)
        mask: cython.int = len(allowed) - 1
        for value in range(1 << bits):
            entries[value] &= by_code[value >> shift & mask]
    return table
