from solver.kernels.account cimport Account, Block
from solver.kernels.kernel cimport Kernel
from solver.kernels.native cimport indexes, word, words

cdef class Seen:
    cdef Account account
    cdef Block block
    cdef int width, bits
    cdef word key_range
    cdef size_t room
    cdef words slots
    cdef unsigned char* marks

    cdef int add(self, words keys, int count, word mark, indexes fresh) except -1 nogil
    cdef int mark_of(self, words key) noexcept nogil
    cdef void prefetch_all(self, words keys, int count) noexcept nogil
    cdef int _grow(self, size_t more) except -1
    cdef int _move_in(self, words slots, size_t count) except -1 nogil
