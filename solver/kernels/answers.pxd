cimport cython
from libc.string cimport memcmp

from solver.kernels.account cimport Account, Block
from solver.kernels.native cimport acquire, hash_of, index, word, words

cdef enum:
    LEGAL = 1
    ILLEGAL = 2
    VERDICT_SHIFT = 62

ctypedef struct Table:
    word shift, room
    word[2] entries

@cython.final
cdef class Answers:
    cdef readonly object failure
    cdef readonly list values
    cdef readonly size_t size
    cdef readonly unsigned long asker
    cdef word has_failed, asked, owed, spare
    cdef list codes, bits, blocks
    cdef object addresses
    cdef words tables, records
    cdef Account account
    cdef cython.pymutex lock

    cdef words learn(self, index table, void* function, words cells, int count, words key) noexcept nogil
    cdef words _ask(self, index number, object function, words cells, int count, words key) except NULL
    cpdef index code_of(self, Py_ssize_t cell, object value) except? 0
    cdef words _record(self, word size) except NULL
    cdef Table* _grown(self, index number) except NULL
    cdef Block _block(self, size_t size)

cdef inline index code_in(words codes, word place) noexcept nogil:
    return <index>(codes[place >> 1] >> 32 * (place & 1))

cdef inline word tag_of(words key, int width) noexcept nogil:
    return key[0] if width == 1 else hash_of(key, width) >> 64 - VERDICT_SHIFT

cdef inline word home_of(Table* table, word low, word high) noexcept nogil:
    """Codes are dense, and these two fractions lay a grid more evenly than chance would."""
    return (low * 0xC13FA9A902A6328FULL + high * 0x91E10DA5C79E7B1DULL) >> table.shift

cdef inline bint is_known_illegal(Table* table, word first, word second) noexcept nogil:
    """For one or two arguments. It has no branch, and so overlooks an entry that was displaced."""
    cdef words entry = table.entries + 2 * home_of(table, first, second)
    return acquire(entry) == first | second << 32 | <word>ILLEGAL << VERDICT_SHIFT

cdef inline words entry_for(Table* table, word tag, words key, int width, words verdict) noexcept nogil:
    """The entry with this key, or else the free one where it belongs, whose verdict is 0."""
    cdef word place = home_of(table, <index>tag, tag << 64 - VERDICT_SHIFT >> 96 - VERDICT_SHIFT)
    cdef word first
    cdef words entry
    while True:
        entry = table.entries + 2 * place
        first = acquire(entry)
        verdict[0] = first >> VERDICT_SHIFT
        if not first or (first == tag | verdict[0] << VERDICT_SHIFT and (
            width == 1 or not memcmp(<words>entry[1], key, width * sizeof(word))
        )):
            return entry
        place = place + 1 & ~(<word>0) >> table.shift
