/* The SIMD instructions that every processor of the target has. The build defines CC_HAS_AVX2, which only some have. */
#ifndef CC_GEOMETRY_PROCESSOR_H
#define CC_GEOMETRY_PROCESSOR_H

#include <stdalign.h>

#if defined(__aarch64__) || defined(_M_ARM64)
#define CC_HAS_NEON /* That of 32-bit ARM has no exact division or square root. */
#elif defined(__SSE2__) || defined(_M_X64)
#define CC_HAS_SSE2
#endif

/** The most floats that any of them takes at once. */
enum { CC_WIDEST_LANES = 8 };

/** For the first of a struct's columns. Lanes that lie across two cache lines are slow to store and to load again.
 * `malloc` and Lua align less, so such a struct belongs on the stack. */
#define CC_LANE_ALIGNED alignas(CC_WIDEST_LANES * sizeof(float))

#endif
