cdef class Account:
    cdef object budget
    cdef size_t states, depth, work

    cdef int spend(self, size_t work) except -1 nogil
    cdef int report(self) except -1
    cdef int close(self) except -1

cdef class Block:
    cdef Account account
    cdef void* data
    cdef size_t size

    cdef void* resize(self, size_t size) except NULL
    cdef void* zeroed(self, size_t size) except NULL
    cdef void release(self) noexcept
