cimport cython

from solver.kernels.account cimport Account
from solver.kernels.native cimport acquire, index, word, words

cdef enum:
    LEGAL = 1
    ILLEGAL = 2
    VERDICT_SHIFT = 62

ctypedef struct Table:
    word shift, room, width, stride
    word[1] entries

@cython.final
cdef class Answers:
    cdef readonly object failure
    cdef readonly list values
    cdef readonly size_t size
    cdef readonly unsigned long asker
    cdef word has_failed, asked, owed
    cdef list codes, bits, blocks
    cdef object addresses
    cdef words tables
    cdef Account account
    cdef cython.pymutex lock

    cdef words learn(self, index table, void* call, words key) noexcept nogil
    cdef words _ask(self, index number, object function, object cells, words key) except NULL
    cpdef index code_of(self, Py_ssize_t cell, object value) except? 0
    cdef Table* _grown(self, index number, word width, word stride) except NULL

cdef inline word spread(word first, word second) noexcept nogil:
    """Codes are dense, and these two fractions lay a grid more evenly than chance would."""
    return first * 0xC13FA9A902A6328FULL + second * 0x91E10DA5C79E7B1DULL

cdef inline bint is_known_illegal(Table* table, word first, word second) noexcept nogil:
    """For one or two arguments. It has no branch, and so overlooks an entry that was displaced."""
    cdef words entry = table.entries + (spread(first, second) >> table.shift) * table.stride
    return acquire(entry) == first | second << 32 | <word>ILLEGAL << VERDICT_SHIFT

cdef inline words entry_for(Table* table, int width, words key, words verdict) noexcept nogil:
    """The entry with this key, or else the free one where it belongs, whose verdict is 0."""
    cdef word place = spread(code_in(key, 0), key[0] << 2 >> 34), difference, first
    cdef words entry
    cdef int i
    for i in range(1, width):
        place = spread(place ^ place >> 32, key[i] ^ key[i] >> 20)
    place >>= table.shift
    while True:
        entry = table.entries + place * table.stride
        first = acquire(entry)
        verdict[0] = first >> VERDICT_SHIFT
        if not first:
            return entry
        difference = (first ^ key[0]) << 64 - VERDICT_SHIFT
        for i in range(1, width):
            difference |= entry[i] ^ key[i]
        if not difference:
            return entry
        place = place + 1 & ~(<word>0) >> table.shift

cdef inline index code_in(words codes, word place) noexcept nogil:
    return <index>(codes[place >> 1] >> 32 * (place & 1))
