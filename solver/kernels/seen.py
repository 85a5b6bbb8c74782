"""The keys that a search has seen, each with a `mark`: its depth modulo 3, plus 1.

It starts as a small hash table, so a tiny search pays for nothing big. Where keys are dense it
turns into an array of two bits a key, once clearing that is cheaper than growing. Both forms take
keys by the batch, so that every slot is already on its way from memory when it is needed.
"""

import cython
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.hashtable import (
    MARK_SHIFT,
    HashTable,
    find,
    slot_count,
    unmarked,
)
from cython.cimports.solver.kernels.kernel import Kernel
from cython.cimports.solver.kernels.native import hash_of, indexes, mark_in, prefetch, word, words

FIRST_BITS = cython.declare(cython.int, 6)
# Filling a byte of hash table takes about as long as clearing this many bytes of array.
DENSE_ADVANTAGE = cython.declare(word, 24)
SMALL_ARRAY = cython.declare(word, 64 << 20)


class Seen(HashTable):
    def __init__(self, kernel: Kernel, account: Account) -> None:
        """An empty set. Pointing `marks` at an array makes it a view of that array."""
        self.account = account
        self.width, self.key_range = kernel.width, kernel.key_range
        self.bits, self.room = FIRST_BITS, 0

    def add(self, keys: words, count: cython.int, depth: word, fresh: indexes) -> cython.int:
        """Mark the keys that are new, and write their positions to `fresh`. Returns how many."""
        if not self.marks and self.room < cython.cast(cython.size_t, count):
            with cython.gil:
                self._grow(count)
        self.prefetch_all(keys, count)
        mark: word = depth % 3 + 1
        if self.marks:
            return _add_dense(self.marks, keys, count, mark, fresh)
        added: cython.int = (
            _add_hashed(self.slots, self.bits, 1, keys, count, mark, fresh)
            if self.width == 1
            else _add_hashed(self.slots, self.bits, self.width, keys, count, mark, fresh)
        )
        self.room -= added
        return added

    def mark_of(self, key: words) -> cython.int:
        """The key's mark, or 0 if it has not been seen."""
        if self.marks:
            return mark_in(self.marks, key[0])
        return find(self.slots, self.bits, 0, self.width, key)[0] >> MARK_SHIFT

    def prefetch_all(self, keys: words, count: cython.int) -> cython.void:
        i: cython.int
        if self.marks:
            for i in range(count):
                prefetch(self.marks + (keys[i] >> 2))
        else:
            for i in range(count):
                place: word = hash_of(keys + i * self.width, self.width) >> 64 - self.bits
                prefetch(self.slots + place * self.width)

    def _grow(self, more: cython.size_t) -> cython.int:
        self.account.report()
        bits: cython.int = self.bits
        used: cython.size_t = slot_count(bits) // 2 - self.room if self.slots else 0
        # Fourfold while the table is small saves most of the rehashing.
        while slot_count(bits) // 2 < used + more:
            bits += 2 if bits < 16 else 1
        self.room = slot_count(bits) // 2 - used
        size: cython.size_t = slot_count(bits) * self.width * cython.sizeof(word)
        array_size: word = self.key_range // 4 + 1
        # An array that is bigger than the hash table is used only while it is small.
        small: word = min(DENSE_ADVANTAGE * size, SMALL_ARRAY, self.account.budget.room() // 8)
        if self.key_range and array_size <= max(size, small):
            return self._become_array(array_size)
        return self.resize(bits)

    def _become_array(self, size: cython.size_t) -> cython.int:
        old_block: Block = self.block
        self.block = Block(self.account)
        self.marks = cython.cast(cython.p_uchar, self.block.zeroed(size))
        i: cython.size_t
        if self.slots:
            with cython.nogil:
                for i in range(slot_count(self.bits)):
                    key: word = unmarked(self.slots[i])
                    if self.slots[i]:
                        self.marks[key >> 2] |= self.slots[i] >> MARK_SHIFT << 2 * (key & 3)
                    if i & 1023 == 0:
                        self.account.spend(1024)
            old_block.release()
            self.slots = cython.NULL
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_dense(
    marks: cython.p_uchar, keys: words, count: cython.int, mark: word, fresh: indexes
) -> cython.int:
    added: cython.int = 0
    i: cython.int
    # No branch here: whether a key is new cannot be predicted.
    for i in range(count):
        cell: cython.p_uchar = marks + (keys[i] >> 2)
        shift: cython.int = 2 * (keys[i] & 3)
        new: word = (cell[0] >> shift & 3) == 0
        cell[0] |= new * mark << shift
        fresh[added] = i
        added += new
    return added


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_hashed(
    slots: words,
    bits: cython.int,
    width: cython.int,
    keys: words,
    count: cython.int,
    mark: word,
    fresh: indexes,
) -> cython.int:
    added: cython.int = 0
    i: cython.int
    at: cython.int
    for i in range(count):
        key: words = keys + i * width
        slot: words = find(slots, bits, 0, width, key)
        if not slot[0]:
            slot[0] = key[0] | mark << MARK_SHIFT
            for at in range(1, width):
                slot[at] = key[at]
            fresh[added] = i
            added += 1
    return added
