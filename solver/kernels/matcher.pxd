from solver.kernels.native cimport word, words

cdef class Matcher:
    cdef readonly object arrays
    cdef int blocks
    cdef words heads, fields, tables

    cdef word fitting(self, words state, int block) noexcept nogil

cdef words address_of(object numbers) except? NULL
