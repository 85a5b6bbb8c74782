from solver.kernels.keys cimport Ranking
from solver.kernels.lanes cimport Lehmer
from solver.kernels.native cimport words

cdef class Permutations(Ranking):
    cdef Lehmer lehmer

    cdef void rank(self, words forms, int count, words ranks) noexcept nogil
    cdef void unrank(self, words ranks, int count, words forms) noexcept nogil

cdef void play_all(words program, words rows, int count, words after) noexcept nogil
