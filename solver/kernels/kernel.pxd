from libc.string cimport memcpy

from solver.kernels.keys cimport Ranking, Symmetry
from solver.kernels.native cimport index, indexes, word, words

cdef enum:
    NO_MOVE = 0x7FFFFFFF

cdef class Kernel:
    cdef readonly int width, max_moves
    cdef readonly word key_range
    cdef readonly bint is_undirected
    cdef readonly list start, goals
    cdef Symmetry symmetry
    cdef Ranking ranking

    cdef int expand(self, words state, words children, indexes moves) noexcept nogil
    cdef int expand_all(self, words states, int count, words children, indexes parents) noexcept nogil
    cdef int onward(self, words state, index last_move, indexes moves) noexcept nogil
    cdef void play(self, words state, index move, words child) noexcept nogil
    cdef bint is_goal(self, words state) noexcept nogil
    cdef str move_name(self, index move)

cdef inline void keys_of(Kernel kernel, words states, int count, words keys) noexcept nogil:
    if kernel.symmetry is not None:
        kernel.symmetry.canonical(states, count, keys)
        states = keys
    if kernel.ranking is not None:
        kernel.ranking.rank(states, count, keys)
    elif states != keys:
        memcpy(keys, states, count * kernel.width * sizeof(word))

cdef inline void states_of(Kernel kernel, words keys, int count, words states) noexcept nogil:
    """The reverse, for dense keys."""
    if kernel.ranking is not None:
        kernel.ranking.unrank(keys, count, states)
    else:
        memcpy(states, keys, count * sizeof(word))
    if kernel.symmetry is not None:
        kernel.symmetry.restore(states, count)
