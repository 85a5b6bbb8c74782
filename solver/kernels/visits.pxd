from solver.kernels.hashtable cimport HashTable
from solver.kernels.native cimport word, words

cdef class Visits(HashTable):
    cdef size_t room, next_growth, repeats

    cdef void expect(self, words state) noexcept nogil
    cdef bint repays(self, word depth, word limit) noexcept nogil
    cdef int is_due(self, words state, word depth, word limit) except -1 nogil
    cdef int _grow(self) except -1
