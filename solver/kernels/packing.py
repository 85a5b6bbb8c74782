"""Where each cell of a row lies in machine words, and the `code` of each value that it can hold.

A cell gets only the bits for its own values. Cells that copy each other share their codes. Where
every rule only rearranges values, all that move share them, and a state has a dense `rank`.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import factorial, prod
from typing import Any

from solver.rules.rule import Row, Rule, made_or_lost, possible_values

MOST_VALUES = 4096
MOST_WORDS = 128
KEY_BITS = 62
"""The first word's top two bits belong to the seen-set."""
LARGEST_DENSE = 2**36


class Packing:
    def __init__(self, start: Row, rules: Sequence[Rule], goals: Sequence[Row]) -> None:
        self.codes = possible_values(len(start), rules, goals)
        self.ranked: list[int] = []
        """The cells whose arrangement is ranked, if any is."""
        self.counts: list[int] = []
        """By code, how many of those hold each value."""
        self.is_general = all(value in self.codes[cell] for cell, value in enumerate(start))
        """Whether this start adds nothing, so that every start that fits gets the same packing."""
        for codes, value in zip(self.codes, start, strict=True):
            codes.setdefault(value, len(codes))
        self._rank_if_it_pays(start, rules, goals)
        self.bits = [(len(codes) - 1).bit_length() for codes in self.codes]
        self.places = lay_out(self.bits, 64 if self.ranked else KEY_BITS)
        self.width = self.places[-1][0] + 1 if self.places else 1
        if max(map(len, self.codes), default=0) > MOST_VALUES:
            raise OverflowError(f"a cell can hold more than {MOST_VALUES:,} values")
        if self.width > MOST_WORDS:
            raise OverflowError(f"a state takes more than {MOST_WORDS} machine words")

    @property
    def key_range(self) -> int:
        """A number above all keys, if they are dense. Unranked, a state is its own key."""
        if self.ranked:
            return count_arrangements(self.counts)
        return 2 ** sum(self.bits) if 2 ** sum(self.bits) <= LARGEST_DENSE else 0

    def values(self, state: Sequence[int]) -> list[Any]:
        """What each cell of a packed state holds."""
        return [
            values[state[word] >> shift & (1 << bits) - 1]
            for values, (word, shift), bits in zip(
                self._values, self.places, self.bits, strict=True
            )
        ]

    @cached_property
    def _values(self) -> list[list[Any]]:
        return [list(codes) for codes in self.codes]

    def _rank_if_it_pays(self, start: Row, rules: Sequence[Rule], goals: Sequence[Row]) -> None:
        cells = [cell for cell, codes in enumerate(self.codes) if len(codes) > 1]
        counts = Counter(start[cell] for cell in cells)
        bits = len(cells) * (len(counts) - 1).bit_length()
        if len(counts) < 2 or bits > 64:
            return
        unranked = sum((len(self.codes[cell]) - 1).bit_length() for cell in cells)
        size = count_arrangements(counts.values())
        # A rank costs time, so it must shrink the space enough for an array, or save a word.
        pays = 4 * size <= 2**unranked and (size <= LARGEST_DENSE or unranked > KEY_BITS)
        if pays and not any(map(made_or_lost, rules)):
            # The goal's order, so that all the starts that can reach it are packed alike.
            values = [row[cell] for row in (*goals, start) for cell in cells if row[cell] in counts]
            shared = {value: code for code, value in enumerate(dict.fromkeys(values))}
            self.ranked, self.counts = cells, [counts[value] for value in shared]
            for cell in cells:
                self.codes[cell] = shared


def lay_out(cell_bits: Sequence[int], first_word_bits: int = KEY_BITS) -> list[tuple[int, int]]:
    """Each cell's word, and its shift within that."""
    places, word, shift = [], 0, 0
    for bits in cell_bits:
        if shift + bits > (64 if word else first_word_bits):
            word, shift = word + 1, 0
        places.append((word, shift if bits else 0))
        shift += bits
    return places


def have_inverses(rules: Sequence[Rule]) -> bool:
    """Whether each only permutes cells, and has a rule that permutes them back."""
    if any(rule.sets or made_or_lost(rule) for rule in rules):
        return False
    turns = {frozenset(way for way in rule.copies.items() if way[0] != way[1]) for rule in rules}
    return all(frozenset(way[::-1] for way in turn) in turns for turn in turns)


def count_arrangements(counts: Any) -> int:
    return factorial(sum(counts)) // prod(map(factorial, counts))
