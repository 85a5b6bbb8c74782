from solver.kernels.account cimport Account, Block
from solver.kernels.kernel cimport Kernel
from solver.kernels.native cimport indexes, words

cdef class Batch:
    cdef Block block
    cdef int size
    cdef words states, keys
    cdef indexes moves, parents, fresh

cdef int unpack(object packed, words out) except -1
