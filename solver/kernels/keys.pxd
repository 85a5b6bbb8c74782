from solver.kernels.native cimport word, words

cdef class Symmetry:
    cdef void canonical(self, words states, int count, words forms) noexcept nogil
    cdef void restore(self, words forms, int count) noexcept nogil
    cdef int twins(self, words state) noexcept nogil

cdef class Ranking:
    cdef readonly word size

    cdef void rank(self, words forms, int count, words ranks) noexcept nogil
    cdef void unrank(self, words ranks, int count, words forms) noexcept nogil
