from solver.kernels.account cimport Account, Block
from solver.kernels.native cimport word, words

cdef class Visits:
    cdef Account account
    cdef Block block
    cdef words slots
    cdef int width, bits
    cdef size_t room, next_growth

    cdef int is_due(self, words state, word depth, word limit) except -1 nogil
    cdef words _find(self, words state) noexcept nogil
    cdef int _grow(self) except -1
