from solver.kernels.native cimport word, words

cdef class Ranker:
    cdef readonly object arrays
    cdef readonly word size, states
    cdef bint is_sum
    cdef words cells, end, entries, terms
    cdef word pair_mask

    cdef word rank(self, words state) noexcept nogil

cdef class Owners:
    cdef readonly object arrays
    cdef words rules, groups

    cdef int of(self, word rule, words state) noexcept nogil
