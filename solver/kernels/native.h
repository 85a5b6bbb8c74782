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
static inline uint64_t atomic_add(uint64_t *at, uint64_t more) {
    return _InterlockedExchangeAdd64((volatile __int64 *)at, more);
}
static inline int swap_if(uint64_t *at, uint64_t old, uint64_t value) {
    return (uint64_t)_InterlockedCompareExchange64((volatile __int64 *)at, value, old) == old;
}
static inline uint64_t acquire(uint64_t *at) { return _InterlockedOr64((volatile __int64 *)at, 0); }
static inline void publish(uint64_t *at, uint64_t value) {
    _InterlockedExchange64((volatile __int64 *)at, value);
}
#else
static inline void prefetch(const void *address) { __builtin_prefetch(address); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
/* For words that threads share. What was written before `publish` is seen after `acquire`. */
static inline uint64_t atomic_add(uint64_t *at, uint64_t more) {
    return __atomic_fetch_add(at, more, __ATOMIC_RELAXED);
}
static inline int swap_if(uint64_t *at, uint64_t old, uint64_t value) {
    return __atomic_compare_exchange_n(at, &old, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
static inline uint64_t acquire(uint64_t *at) { return __atomic_load_n(at, __ATOMIC_ACQUIRE); }
static inline void publish(uint64_t *at, uint64_t value) {
    __atomic_store_n(at, value, __ATOMIC_RELEASE);
}
#endif

/* Its high bits are the best mixed. */
static inline uint64_t hash_of(const uint64_t *words, int count) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t mixed = 0;
    for (int i = 0; i < count; i++) {
        mixed = (mixed ^ words[i]) * golden_ratio;
        mixed = (mixed ^ mixed >> 32) * golden_ratio;
    }
    return mixed;
}

/* From an array of two bits a key. */
static inline uint64_t mark_in(const void *marks, uint64_t key) {
    return ((const uint8_t *)marks)[key >> 2] >> 2 * (key & 3) & 3;
}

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
