cimport cython

from solver.kernels.keys cimport Symmetry
from solver.kernels.native cimport word, words

@cython.final
cdef class Fields:
    cdef object array
    cdef words places
    cdef int count

cdef class Sorting(Symmetry):
    cdef Fields cells
    cdef Sorting rest
    cdef int width

    cdef void canonical(self, words states, int count, words forms) noexcept nogil

cdef inline void read(Fields cells, words state, words codes) noexcept nogil:
    cdef words place = cells.places
    cdef int cell
    for cell in range(cells.count):
        codes[cell] = state[place[0]] >> place[1] & place[2]
        place += 3

cdef inline void flip(Fields cells, words state, word cell, word bits) noexcept nogil:
    state[cells.places[3 * cell]] ^= bits << cells.places[3 * cell + 1]
