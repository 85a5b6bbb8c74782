cimport cython

from solver.kernels.account cimport Account, Block
from solver.kernels.batch cimport Batch
from solver.kernels.kernel cimport Kernel
from solver.kernels.native cimport indexes, words
from solver.kernels.seen cimport Seen

@cython.final
cdef class Sweep:
    cdef Kernel kernel
    cdef Account account
    cdef Seen seen
    cdef Batch batch
    cdef Block state_block, parent_block
    cdef words states
    cdef indexes parents
    cdef size_t first, count, capacity, depth
    cdef bint until_goal

    cdef int plant(self, object roots) except -1
    cdef int advance(self, Seen other, int mark) except -1 nogil
    cdef int mark(self) noexcept nogil
    cdef list path_to(self, size_t place)
    cdef int _store(self, int count, Seen other, int mark) except -1 nogil
    cdef int _grow(self, size_t needed) except -1

cdef list descend(Kernel kernel, Seen distances, words start, Batch batch)
