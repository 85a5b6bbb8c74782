from solver.kernels.answers cimport Answers
from solver.kernels.fields cimport Fields
from solver.kernels.kernel cimport Kernel
from solver.kernels.native cimport index, indexes, word, words

# A step is its kind, a number, the address of its function, a count of cells, and those cells.
cdef enum:
    NEEDS  # The number is a code.
    TESTS  # A table.
    SETS  # A code.
    COPIES  # The source.
    CHANGES  # A table.

cdef class Learner(Kernel):
    cdef tuple source, arrays
    cdef list groups, calls, fields
    cdef dict tables
    cdef object watchdog
    cdef Answers answers
    cdef Fields row
    cdef words steps, ends, gates
    cdef int patterns

    cdef int expand(self, words state, words children, indexes moves) noexcept nogil
    cdef bint is_goal(self, words state) noexcept nogil
    cdef str move_name(self, index move)
    cdef inline word _sift(self, words old, int first) noexcept nogil
    cdef inline void _write(
        self, words step, words stop, words old, words new, words state, words child
    ) noexcept nogil
    cdef inline words _play(self, words step, words end, words old, words new, words key) noexcept nogil
