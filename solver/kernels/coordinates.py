"""A few tokens as one number, their `coordinate`, with tables of what each rule makes of it.

The tokens' places are the digits of a `key`, with those of like tokens in order. Only the keys from
which a goal can be reached get a coordinate, counted from 1, so two tokens in one cell take no
room. 0 stands for all the others.

An entry of the tables is twice a coordinate, plus 1 if the rule has moved a token that counts.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, count, groupby, product
from typing import Any

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.native import index, word, words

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
    account: Account
    numbers: dict[int, int]
    tokens: cython.int
    shared: cython.int
    rules: cython.size_t
    backs: list[bytes]
    back_of: cython.p_uchar[32]
    radix_of: word[32]
    follows_its_like: cython.bint[32]

    def __init__(self, tokens: Any, budget: Any, tracks: Sequence[Any], shared: int) -> None:
        """From each token's `Track`. The moves of the first `shared` do not count."""
        self.tokens, self.shared, self.rules = len(tracks), shared, tokens.rules
        self.account = Account(budget)
        self.account.states, self.account.depth = budget.states, budget.depth
        self.backs = [_backwards(track.steps, len(track.places)) for track in tracks]
        for at, track in enumerate(tracks):
            self.back_of[at], self.radix_of[at] = self.backs[at], len(track.places)
            self.follows_its_like[at] = at > 0 and track is tracks[at - 1]
        roots = [list(map(self._key_of, _homes(tracks, goal))) for goal in range(tokens.goals)]
        # In order, so that tokens that move alike get equal tables.
        keys = sorted(self._reaching({key for keys in roots for key in keys}))
        self.numbers, self.size = dict(zip(keys, count(1), strict=False)), len(keys) + 1
        self.goals = [list(map(self.numbers.get, keys)) for keys in roots]
        self._tabulate()
        self.account = None

    def of(self, places: Iterable[int]) -> int:
        return self.numbers.get(self._key_of(places), 0)

    def _reaching(self, known: set[int]) -> set[int]:
        earlier: word[::1] = array("Q", [0]) * (self.rules + 1)
        keys = list(known)
        rule: cython.size_t
        for key in keys:
            self._undo(key, earlier)
            self.account.spend(4 * self.rules + 16)
            for rule in range(self.rules):
                if earlier[rule] and (parent := earlier[rule] // 2 - 1) not in known:
                    known.add(parent)
                    keys.append(parent)
        return known

    def _tabulate(self) -> None:
        self.after = array("I", [1]) * (self.size * self.rules + 1)
        self.before = array("I", [0]) * (self.size * self.rules + 1)
        after: index[::1] = self.after
        before: index[::1] = self.before
        earlier: word[::1] = array("Q", [0]) * (self.rules + 1)
        number: cython.size_t
        rule: cython.size_t
        for key, number in self.numbers.items():
            self._undo(key, earlier)
            self.account.spend(4 * self.rules + 16)
            for rule in range(self.rules):
                if earlier[rule]:
                    parent: cython.size_t = self.numbers[earlier[rule] // 2 - 1]
                    before[rule * self.size + number] = 2 * parent + earlier[rule] % 2
                    after[parent * self.rules + rule] = 2 * number + earlier[rule] % 2

    @cython.cfunc
    def _undo(self, key: word, earlier: word[::1]) -> cython.void:
        """For each rule, an entry for one more than the key before it, or 0 if there is none."""
        places = cython.declare(word[32])
        olds = cython.declare(word[32])
        at: cython.int
        rule: cython.size_t
        for at in range(self.tokens - 1, -1, -1):
            places[at], key = key % self.radix_of[at], key // self.radix_of[at]
        for rule in range(self.rules):
            moved: word = 0
            earlier[rule] = 0
            for at in range(self.tokens):
                olds[at] = self.back_of[at][places[at] * self.rules + rule]
                if olds[at] == 255:
                    break
                moved |= at >= self.shared and olds[at] != places[at]
            else:
                earlier[rule] = 2 * (self._key(olds) + 1) + moved

    def _key_of(self, places: Iterable[int]) -> int:
        digits = cython.declare(word[32])
        for at, place in enumerate(places):
            digits[at] = place
        return self._key(digits)

    @cython.cfunc
    def _key(self, places: words) -> word:
        key: word = 0
        at: cython.int
        for at in range(self.tokens):
            while self.follows_its_like[at] and places[at] < places[at - 1]:
                places[at], places[at - 1] = places[at - 1], places[at]
                at -= 1
        for at in range(self.tokens):
            key = key * self.radix_of[at] + places[at]
        return key


def _homes(tracks: Sequence[Any], goal: int) -> Iterable[Iterable[int]]:
    families = [list(alike) for _, alike in groupby(tracks, id)]
    choices = [combinations(family[0].homes[goal], len(family)) for family in families]
    return map(chain.from_iterable, product(*choices))


def _backwards(steps: Sequence[bytes], places: cython.size_t) -> bytes:
    """By place and then rule, where a token was before."""
    back = bytearray([ILLEGAL]) * (places * len(steps))
    place: cython.size_t
    for rule, step in enumerate(steps):
        for place in range(places):
            if step[place] != ILLEGAL:
                back[step[place] * len(steps) + rule] = place
    return bytes(back)
