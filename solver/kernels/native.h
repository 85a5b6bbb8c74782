/* The few things that a search needs and that Cython has no portable word for. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef _MSC_VER
#include <intrin.h>
static inline void prefetch(const void *address) { (void)address; }
static inline int lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
#else
static inline void prefetch(const void *address) { __builtin_prefetch(address); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#endif

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
/* Random access to a big table otherwise misses the TLB nearly every time. The advice covers whole
 * pages at both ends: a mapping advised in part is split, and realloc would then have to copy it. */
static inline void advise_huge_pages(void *data, size_t size) {
    uintptr_t before = (uintptr_t)data % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (size >= 2u << 20) madvise((char *)data - before, before + size + 16, MADV_HUGEPAGE);
}
#else
static inline void advise_huge_pages(void *data, size_t size) { (void)data, (void)size; }
#endif

#define SMALL_BLOCK (8u << 20)

/* glibc gives freed memory straight back to the system unless it has once freed a block that big
 * (see M_MMAP_THRESHOLD in mallopt(3)). Each small search would then fault all its pages in again,
 * which takes as long as the search. */
static inline void keep_small_blocks(void) {
    void *volatile block = malloc(SMALL_BLOCK);
    free(block);
}

/* After a big search, though, what glibc has kept is worth giving back. */
#ifdef __GLIBC__
#include <malloc.h>
static inline void give_back_kept_blocks(void) { malloc_trim(0); }
#else
static inline void give_back_kept_blocks(void) {}
#endif
