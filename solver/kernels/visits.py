"""The states that a depth-first search has met, so that it follows only one path to each.

A slot is a `stamp` and a state: the least depth at which that was met, above the limit of the
round. The table grows only as the search does more work and meets repeats, and takes no new state
while it is full. So a search with a good bound stays small, and one that goes in circles ends.
"""

import cython
from cython.cimports.solver.kernels.account import Account
from cython.cimports.solver.kernels.hashtable import HashTable, find, slot_count
from cython.cimports.solver.kernels.native import hash_of, prefetch, word, words

FIRST_BITS = cython.declare(cython.int, 6)
FREE_BITS = cython.declare(cython.int, 14)
STATES_A_SLOT = cython.declare(word, 32)
SLOTS_A_REPEAT = cython.declare(word, 32)


class Visits(HashTable):
    def __init__(self, width: cython.int, account: Account) -> None:
        HashTable.__init__(self, 1, width, account)
        self.resize(FIRST_BITS)
        self.room = slot_count(FIRST_BITS) // 2

    def expect(self, state: words) -> cython.void:
        """Send for the slot that `is_due` will look at."""
        prefetch(self.slots + (hash_of(state, self.width) >> 64 - self.bits) * (1 + self.width))

    def repays(self, depth: word, limit: word) -> cython.bint:
        """In a full table, only a state with much of the search below it is worth a look."""
        return self.room or 3 * depth <= limit or self.account.states >= self.next_growth

    def is_due(self, state: words, depth: word, limit: word) -> cython.int:
        """Note a visit. False if the state was met by a shorter path, or as short in this round."""
        if not self.room and self.account.states >= self.next_growth:
            with cython.gil:
                self._grow()
        slot: words = find(self.slots, self.bits, 1, self.width, state)
        stamp: word = depth << 32 | limit + 1
        old: word = slot[0]
        if old and (old == stamp or old >> 32 < depth):
            self.repeats += 1
            return False
        i: cython.int
        if old or self.room:
            slot[0] = stamp
            for i in range(self.width):
                slot[1 + i] = state[i]
            self.room -= not old
        return True

    def _grow(self) -> cython.int:
        count: cython.size_t = slot_count(self.bits + 1)
        if self.bits >= FREE_BITS and self.repeats * SLOTS_A_REPEAT < count:
            self.next_growth = 2 * self.account.states
            return 0
        if count * (1 + self.width) * cython.sizeof(word) > self.account.budget.room() // 2:
            self.next_growth = cython.cast(cython.size_t, -1)  # The search can do without.
            return 0
        self.resize(self.bits + 1)
        self.room = count // 4
        self.next_growth = 2 * count * STATES_A_SLOT if self.bits >= FREE_BITS else 0
        return 0
