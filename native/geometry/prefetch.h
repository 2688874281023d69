/* Asking for memory ahead of its use, so that several cache misses overlap. */
#ifndef CC_GEOMETRY_PREFETCH_H
#define CC_GEOMETRY_PREFETCH_H

enum { CC_CACHE_LINE = 64 };

/** Only a hint: it reads nothing, so any address will do. */
static inline void cc_prefetch(const void *address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  __asm__ volatile(""); /* Or GCC drops a function that only prefetches, as one with no effect. */
#else
  (void)address;
#endif
}

#endif
