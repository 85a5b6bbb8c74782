from solver.kernels.native cimport indexes, word, words

cdef enum:
    NEVER = 0x40000000  # The bound of a state that reaches no goal.

ctypedef struct Nodes:  # Side by side: the move to each, its state, its notes and its bound.
    indexes moves
    words states, notes, bounds

cdef class Estimator:
    cdef readonly int width
    cdef readonly list start
    cdef readonly word least

    cdef void estimate(
        self, words state, words notes, Nodes* children, int count, word enough
    ) noexcept nogil
