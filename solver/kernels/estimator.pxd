from solver.kernels.native cimport indexes, word, words

cdef enum:
    NEVER = 0x40000000  # The bound of a state that reaches no goal.

ctypedef struct Nodes:  # Side by side: the number of each one's parent, the move from there, and so on.
    indexes parents, moves, spare
    words states, notes, bounds

cdef class Estimator:
    cdef readonly int width
    cdef readonly list start
    cdef readonly word least

    cdef void estimate(self, Nodes known, Nodes children, int count, word enough) noexcept nogil
