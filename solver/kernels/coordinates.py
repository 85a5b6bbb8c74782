"""A few tokens as one number, their `coordinate`, with tables of what each rule makes of it.

The tokens' places are the digits of a `key`. Only the keys from which a goal can be reached get a
coordinate, counted from 1, so two tokens in one cell take no room. 0 stands for all the others.

An entry of the tables is twice a coordinate, plus 1 if the rule has moved a token that counts.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

import cython
from cython.cimports.solver.kernels.native import index

from solver.rules.tokens import ILLEGAL


@cython.final
@cython.cclass
class Coordinates:
    size = cython.declare(cython.size_t, visibility="readonly")
    after = cython.declare(object, visibility="public")
    """By coordinate and then rule, for the search."""
    before = cython.declare(object, visibility="readonly")
    """By rule and then coordinate, for the sweep back from the goals."""
    goals = cython.declare(list, visibility="readonly")
    """For each goal pattern, the coordinates that fit it."""
    numbers: Any
    tokens: cython.int
    shared: cython.int
    rules: cython.size_t
    radices: list[int]
    backs: list[bytes]
    back_of: cython.p_uchar[32]
    radix_of: index[32]

    def __init__(self, rules: int, goals: int, tracks: Sequence[Any], shared: int) -> None:
        """From each token's `Track`. The moves of the first `shared` do not count."""
        self.tokens, self.shared, self.rules = len(tracks), shared, rules
        self.radices = [len(track.places) for track in tracks]
        self.backs = [_backwards(track.steps, len(track.places)) for track in tracks]
        for at in range(len(tracks)):
            self.back_of[at], self.radix_of[at] = self.backs[at], self.radices[at]
        homes = (product(*[track.homes[goal] for track in tracks]) for goal in range(goals))
        roots = [list(map(self._key, places)) for places in homes]
        self.numbers = array("I", [0]) * prod(self.radices)
        self._tabulate(self._reaching({key for keys in roots for key in keys}))
        self.goals = [[self.numbers[key] for key in keys] for keys in roots]

    def of(self, places: Iterable[int]) -> int:
        return self.numbers[self._key(places)]

    def _key(self, places: Iterable[int]) -> int:
        key = 0
        for place, radix in zip(places, self.radices, strict=True):
            key = key * radix + place
        return key

    def _reaching(self, roots: set[int]) -> list[int]:
        """The keys that lead to these, in order, so that like tokens get like tables."""
        is_known: index[::1] = self.numbers
        entries = array("I", [0]) * (self.rules + 1)
        earlier: index[::1] = entries
        keys = list(roots)
        rule: cython.size_t
        key: index
        for key in keys:
            is_known[key] = 1
        for key in keys:
            self._undo(key, earlier)
            for rule in range(self.rules):
                if earlier[rule] and not is_known[earlier[rule] // 2 - 1]:
                    is_known[earlier[rule] // 2 - 1] = 1
                    keys.append(earlier[rule] // 2 - 1)
        return sorted(keys)

    def _tabulate(self, keys: list[int]) -> None:
        self.size = len(keys) + 1
        numbers: index[::1] = self.numbers
        number: index
        rule: cython.size_t
        for number in range(1, self.size):
            numbers[cython.cast(index, keys[number - 1])] = number
        self.after = array("I", [1]) * (self.size * self.rules + 1)
        self.before = array("I", [0]) * (self.size * self.rules + 1)
        after: index[::1] = self.after
        before: index[::1] = self.before
        earlier: index[::1] = array("I", [0]) * (self.rules + 1)
        for number in range(1, self.size):
            self._undo(keys[number - 1], earlier)
            for rule in range(self.rules):
                if earlier[rule]:
                    parent: index = numbers[earlier[rule] // 2 - 1]
                    before[rule * self.size + number] = 2 * parent + earlier[rule] % 2
                    after[parent * self.rules + rule] = 2 * number + earlier[rule] % 2

    @cython.cfunc
    def _undo(self, key: index, earlier: index[::1]) -> cython.void:
        """For each rule, an entry for one more than the key before it, or 0 if there is none."""
        places = cython.declare(index[32])
        at: cython.int
        rule: cython.size_t
        for at in range(self.tokens - 1, -1, -1):
            places[at], key = key % self.radix_of[at], key // self.radix_of[at]
        for rule in range(self.rules):
            moved: index = 0
            key = 0
            for at in range(self.tokens):
                place: index = self.back_of[at][places[at] * self.rules + rule]
                if place == 255:
                    earlier[rule] = 0
                    break
                key = key * self.radix_of[at] + place
                moved |= at >= self.shared and place != places[at]
            else:
                earlier[rule] = 2 * (key + 1) + moved


def _backwards(steps: Sequence[bytes], places: cython.size_t) -> bytes:
    """By place and then rule, where a token was before."""
    back = bytearray([ILLEGAL]) * (places * len(steps))
    place: cython.size_t
    for rule, step in enumerate(steps):
        for place in range(places):
            if step[place] != ILLEGAL:
                back[step[place] * len(steps) + rule] = place
    return bytes(back)
