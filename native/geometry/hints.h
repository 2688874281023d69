/* Hints to the compiler, for the path of a plain step. None changes a result. */
#ifndef CC_GEOMETRY_HINTS_H
#define CC_GEOMETRY_HINTS_H

#ifdef __GNUC__
/** Which way a test mostly goes, so that this way is laid out with no jump. Jumps took a tenth of a step on a floor. */
#define CC_USUALLY(condition) __builtin_expect(!!(condition), 1)
#define CC_RARELY(condition) __builtin_expect(!!(condition), 0)
/** For a function whose call would copy lanes or fresh results through memory. */
#define CC_ALWAYS_INLINE inline __attribute__((always_inline))
/** For a large frame, and for what a step runs several times or hardly ever. A step's usual code barely fits the
 * processor's cache of decoded instructions, and copies would push it out. */
#define CC_NEVER_INLINE __attribute__((noinline))
#else
#define CC_USUALLY(condition) (condition)
#define CC_RARELY(condition) (condition)
#define CC_ALWAYS_INLINE inline
#define CC_NEVER_INLINE
#endif

/** For a short loop over an array that must stay in registers, also in a host's build with -O2. Clang is not asked, as
 * it warns wherever it cannot unroll. */
#if defined(__GNUC__) && !defined(__clang__)
#define CC_UNROLLED _Pragma("GCC unroll 4")
#else
#define CC_UNROLLED
#endif

#endif
