from solver.kernels.account cimport Account, Block
from solver.kernels.native cimport hash_of, word, words

cdef enum:
    MARK_SHIFT = 62

cdef class HashTable:
    cdef Account account
    cdef Block block
    cdef words slots
    cdef int lead, width, bits

    cdef int resize(self, int bits) except -1

cdef inline size_t slot_count(int bits) noexcept nogil:
    return <size_t>1 << bits

cdef inline word unmarked(word first) noexcept nogil:
    return first << 64 - MARK_SHIFT >> 64 - MARK_SHIFT

cdef inline words find(words slots, int bits, int lead, int width, words key) noexcept nogil:
    """The slot that holds the key, or else the free one where it belongs.

    Given a constant lead and width, the C compiler drops the loop over words.
    """
    cdef word place = hash_of(key, width) >> 64 - bits, difference
    cdef words slot
    cdef int i
    while True:
        slot = slots + place * (lead + width)
        difference = (slot[lead] if lead else unmarked(slot[0])) ^ key[0]
        for i in range(1, width):
            difference |= slot[lead + i] ^ key[i]
        if not (slot[0] and difference):
            return slot
        place = place + 1 & slot_count(bits) - 1
