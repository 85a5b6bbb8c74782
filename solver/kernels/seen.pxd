from solver.kernels.hashtable cimport HashTable
from solver.kernels.native cimport indexes, word, words

cdef class Seen(HashTable):
    cdef word key_range
    cdef size_t room
    cdef unsigned char* marks

    cdef int add(self, words keys, int count, word depth, indexes fresh) except -1 nogil
    cdef int mark_of(self, words key) noexcept nogil
    cdef void prefetch_all(self, words keys, int count) noexcept nogil
    cdef int _grow(self, size_t more) except -1
    cdef int _become_array(self, size_t size) except -1
