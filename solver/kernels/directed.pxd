from solver.kernels.batch cimport Batch
from solver.kernels.listed cimport Listed
from solver.kernels.native cimport indexes, word, words

cdef class Directed(Listed):
    cdef words ends
    cdef indexes links
    cdef Py_ssize_t layers_wanted

    cdef bint advance(self, word most) except -1
    cdef word work(self, Batch batch, word first, word end) noexcept nogil
