from libc.stdint cimport uint32_t, uint64_t

ctypedef uint64_t word
ctypedef uint64_t* words
ctypedef uint32_t index
ctypedef uint32_t* indexes

cdef enum:
    MOST_PARENTS = 64  # Of one batch, so that a word has a bit for each.

cdef extern from "native.h" nogil:
    void prefetch(const void* address)
    int lowest_bit(word bits)
    word atomic_add(words at, word more)
    bint swap_if(words at, word old, word value)
    word acquire(words at)
    void publish(words at, word value)
    word hash_of(words state, int width)
    word mark_in(const void* marks, word key)
    void advise_huge_pages(void* data, size_t size)
    const size_t SMALL_BLOCK
    void keep_small_blocks()
    void give_back_kept_blocks()

cdef extern from *:
    const word KERNELS_HASH  # Defined by the build, for the stamp alone.
