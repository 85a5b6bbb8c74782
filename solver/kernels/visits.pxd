from solver.kernels.hashtable cimport HashTable
from solver.kernels.native cimport word, words

cdef class Visits(HashTable):
    cdef size_t room, next_growth

    cdef int is_due(self, words state, word depth, word limit) except -1 nogil
    cdef int _grow(self) except -1
