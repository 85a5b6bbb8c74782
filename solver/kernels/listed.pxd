from solver.kernels.account cimport Block
from solver.kernels.batch cimport Batch
from solver.kernels.hashtable cimport HashTable
from solver.kernels.native cimport indexes, word, words
from solver.kernels.space cimport Space

cdef class Listed(Space):
    cdef HashTable table
    cdef Block state_block, distance_block
    cdef words states
    cdef indexes distances
    cdef word last_distance
    cdef word layer_end
    cdef bint is_graded

    cdef plant(self)
    cdef bint advance(self, word most) except -1
    cdef finish(self)
    cdef _grow(self)
    cdef void _add(self, Batch batch, int count) noexcept nogil
    cdef word work(self, Batch batch, word first, word end) noexcept nogil
    cdef void locate(self, words states, int count, words numbers) noexcept nogil
    cdef void fetch(self, words numbers, int count, words states) noexcept nogil
    cdef int numbers_in(self, word stretch, bint last_only, words numbers) noexcept nogil
    cdef bint lies_at(self, word number, word distance) noexcept nogil

cdef void _look_up(Listed space, words states, int count, words numbers, bint adds) noexcept nogil
cdef words _slot_for(words slots, int bits, word hashed, word place) noexcept nogil
cdef word _number(Listed space, words state, word hashed, bint adds) noexcept nogil
