/* Hints to the compiler, for the path of a plain step. None changes a result. */
#ifndef CC_GEOMETRY_HINTS_H
#define CC_GEOMETRY_HINTS_H

#ifdef __GNUC__
/** Which way a test mostly goes, so that this way is laid out with no jump. Jumps took a tenth of a step on a floor. */
#define CC_USUALLY(condition) __builtin_expect(!!(condition), 1)
#define CC_RARELY(condition) __builtin_expect(!!(condition), 0)
/** For a function that passes more lanes than there are registers, which a call would copy through memory. */
#define CC_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define CC_USUALLY(condition) (condition)
#define CC_RARELY(condition) (condition)
#define CC_ALWAYS_INLINE inline
#endif

#endif
