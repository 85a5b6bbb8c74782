from solver.kernels.batch cimport Batch
from solver.kernels.native cimport word, words
from solver.kernels.space cimport Space

cdef class Dense(Space):
    cdef word coming_keys  # Every thread writes it.
    cdef word padding[8]
    cdef list blocks
    cdef words marks, done, layer, coming
    cdef word list_length, layer_keys, unseen, start
    cdef word mark  # That of the layer in hand.

    cdef words _zeroed(self, word count) except NULL
    cdef _next_layer(self)
    cdef int _visit(self, Batch batch, words keys, int count) noexcept nogil
    cdef void _find_keys(self, Batch batch, int count) noexcept nogil
    cdef void _add(self, Batch batch, int count) noexcept nogil
    cdef plant(self)
    cdef bint advance(self, word most) except -1
    cdef word work(self, Batch batch, word first, word end) noexcept nogil
    cdef void locate(self, words states, int count, words numbers) noexcept nogil
    cdef void fetch(self, words numbers, int count, words states) noexcept nogil
    cdef int numbers_in(self, word stretch, bint last_only, words numbers) noexcept nogil
    cdef bint lies_at(self, word number, word distance) noexcept nogil

cdef word _with_mark(words marks, word stretch, word mark) noexcept nogil
cdef word _key_at(word stretch, word bit) noexcept nogil
cdef word _bit_of(word key) noexcept nogil
cdef bint _claim(words marks, word key, word mark) noexcept nogil
