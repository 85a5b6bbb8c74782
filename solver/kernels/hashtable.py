"""The hash table, with linear probing. A slot is `lead` words of its user's and then a key.

A slot whose first word is 0 is free. Its users differ in what they can afford to keep:

    Seen     mark:key        no lead, so a mark takes the top two bits of the key
    Visits   stamp | key
    Listed   hash:number     no key, which is kept in a list, so the lead starts with its hash
"""

import cython
from cython.cimports.solver.kernels.account import Account, Block
from cython.cimports.solver.kernels.hashtable import slot_count, unmarked
from cython.cimports.solver.kernels.native import hash_of, word, words

STEP = cython.declare(cython.size_t, 1024)
"""The slots that are moved between two looks at the limits."""


class HashTable:
    def __init__(self, lead: cython.int, width: cython.int, account: Account) -> None:
        """It has no slots until it is resized."""
        self.lead, self.width, self.account = lead, width, account

    def resize(self, bits: cython.int) -> cython.int:
        """Move everything into a table of 2 ** bits slots."""
        old_block: Block = self.block
        old: words = self.slots
        old_count: cython.size_t = slot_count(self.bits) if old else 0
        size: cython.size_t = slot_count(bits) * (self.lead + self.width) * cython.sizeof(word)
        self.block, self.bits = Block(self.account), bits
        self.slots = cython.cast(words, self.block.zeroed(size))
        first: cython.size_t = 0
        if old:
            with cython.nogil:
                while first < old_count:
                    count: cython.int = min(STEP, old_count - first)
                    if self.width == 0:
                        _move_in(self.slots, bits, 1, 0, old + first, count)
                    elif self.lead + self.width == 1:
                        _move_in(self.slots, bits, 0, 1, old + first, count)
                    else:
                        some: words = old + first * (self.lead + self.width)
                        _move_in(self.slots, bits, self.lead, self.width, some, count)
                    self.account.spend(count)
                    first += count
            old_block.release()
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _move_in(
    slots: words,
    bits: cython.int,
    lead: cython.int,
    width: cython.int,
    old: words,
    count: cython.int,
) -> cython.void:
    stride: cython.int = lead + width
    _slot: cython.int
    i: cython.int
    for _slot in range(count):
        first: word = old[0]
        if first:
            old[0] = unmarked(first)
            place: word = (hash_of(old + lead, width) if width else first) >> 64 - bits
            while slots[place * stride]:
                place = place + 1 & slot_count(bits) - 1
            slots[place * stride] = first
            for i in range(1, stride):
                slots[place * stride + i] = old[i]
        old += stride
