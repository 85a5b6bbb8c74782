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
    cdef word has_failed, asked
    cdef list codes, limits, blocks
    cdef object addresses
    cdef words tables
    cdef Account account
    cdef cython.pymutex lock

    cdef words learn(self, index table, void* call, words key) noexcept nogil
    cdef words _ask(self, index number, object function, object cells, words key) except NULL
    cpdef index code_of(self, Py_ssize_t cell, object value) except? 0
    cdef Table* _grown(self, index number, word width, word stride) except NULL

cdef inline words entry_for(Table* table, int width, words key, words verdict) noexcept nogil:
    """The entry with this key, or else the free one where it belongs, whose verdict is 0."""
    cdef word place = key[0] << 64 - VERDICT_SHIFT, difference, first
    cdef words entry
    cdef int i
    for i in range(1, width):
        place = (place ^ place >> 29) * 0x9E3779B97F4A7C15ULL ^ key[i]
    place = (place ^ place >> 23) * 0x9E3779B97F4A7C15ULL >> table.shift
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
