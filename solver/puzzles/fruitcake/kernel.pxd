from solver.kernels.native cimport index, word

cdef word moved(word state, int size, index move) noexcept nogil
