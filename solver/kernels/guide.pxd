from solver.kernels.native cimport index, indexes, words

cdef class Guide:
    cdef readonly int width, key_width, max_moves
    cdef readonly list start
    cdef readonly long least
    cdef long overshoot
    cdef size_t generated

    cdef int expand(self, words node, long left, words children, indexes moves) noexcept nogil
    cdef bint is_goal(self, words node) noexcept nogil
    cdef str move_name(self, index move)
