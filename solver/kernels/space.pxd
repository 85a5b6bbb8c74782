from solver.kernels.account cimport Account
from solver.kernels.batch cimport Batch
from solver.kernels.kernel cimport Kernel
from solver.kernels.native cimport word, words

cdef class Space:
    cdef readonly Kernel kernel
    cdef Account account
    cdef Batch batch
    cdef list batches
    cdef readonly list layers
    cdef readonly object start_distance
    cdef int width, parents, threads, task
    cdef word stretches, end, step, most_found
    # The counters that every thread writes are kept off the cache lines that they only read.
    cdef word before[8]
    cdef word found, cursor, imbalance
    cdef word after[8]

    cdef word share(self, int task, word first, word end, word step) except? 0
    cdef int _take_part(self, Batch batch, bint reports) except -1 nogil
    cdef word start_number(self) except? 0
    cdef _add_layer(self, word size)
    cdef int _expand(self, Batch batch, words states, int count) noexcept nogil
    cdef plant(self)
    cdef bint advance(self, word most) except -1
    cdef finish(self)
    cdef word work(self, Batch batch, word first, word end) noexcept nogil
    cdef void locate(self, words states, int count, words numbers) noexcept nogil
    cdef void fetch(self, words numbers, int count, words states) noexcept nogil
    cdef int numbers_in(self, word stretch, bint last_only, words numbers) noexcept nogil
    cdef bint lies_at(self, word number, word distance) noexcept nogil
