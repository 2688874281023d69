/* One set of operations on several floats at once. Each is exactly rounded and picks the same operand on a tie, so
 * neither the width nor the processor shows in a result.
 *
 * There are 4 lanes with SSE2 or NEON, and 1 elsewhere. Before any include, a file may set CC_LANE_WIDTH to 1, or to 8
 * if it is compiled for AVX2. */
#ifndef CC_GEOMETRY_LANES_H
#define CC_GEOMETRY_LANES_H

#include "geometry/processor.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if !defined(CC_LANE_WIDTH) && (defined(CC_HAS_SSE2) || defined(CC_HAS_NEON))
#define CC_LANE_WIDTH 4
#elif !defined(CC_LANE_WIDTH)
#define CC_LANE_WIDTH 1
#endif

/* lanes_bits gives a mask as a number, with bit i for lane i. lanes_of_shorts loads an int16_t into each lane.
 * lanes_most is the greatest float of any lane, and is only for comparing, as a zero may have either sign. */
#if CC_LANE_WIDTH == 1
typedef float lanes;
typedef bool lane_mask;
#define lanes_of(value) (value)
#define lanes_of_shorts(from) ((float)*(from))
#define lanes_load(from) (*(from))
#define lanes_store(to, value) (*(to) = (value))
#define lanes_add(a, b) ((a) + (b))
#define lanes_sub(a, b) ((a) - (b))
#define lanes_mul(a, b) ((a) * (b))
#define lanes_div(a, b) ((a) / (b))
#define lanes_sqrt sqrtf
#define lanes_both(a, b) ((a) && (b))
#define lanes_either(a, b) ((a) || (b))
#define lanes_less(a, b) ((a) < (b))
#define lanes_at_most(a, b) ((a) <= (b))
#define lanes_pick(mask, yes, no) ((mask) ? (yes) : (no))
#define lanes_bits(mask) ((unsigned)(mask))
#define lanes_most(a) (a)

#elif defined(CC_HAS_NEON)
#include <arm_neon.h>
typedef float32x4_t lanes;
typedef uint32x4_t lane_mask;
#define lanes_of vdupq_n_f32
#define lanes_of_shorts(from) vcvtq_f32_s32(vmovl_s16(vld1_s16(from)))
#define lanes_load vld1q_f32
#define lanes_store vst1q_f32
#define lanes_add vaddq_f32
#define lanes_sub vsubq_f32
#define lanes_mul vmulq_f32
#define lanes_div vdivq_f32
#define lanes_sqrt vsqrtq_f32
#define lanes_both vandq_u32
#define lanes_either vorrq_u32
#define lanes_less vcltq_f32
#define lanes_at_most vcleq_f32
#define lanes_pick vbslq_f32
#define lanes_most vmaxvq_f32

static inline unsigned lanes_bits(lane_mask mask) {
  static const uint32_t bits[] = {1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

#else
#if CC_LANE_WIDTH == 8
#include <immintrin.h>
typedef __m256 lanes;
typedef __m256 lane_mask;
#define LANE_OP(name) _mm256_##name##_ps
#define lanes_of_shorts(from) _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(shorts_load(from)))
#define lanes_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define lanes_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)
#define lanes_pick(mask, yes, no) _mm256_blendv_ps(no, yes, mask)
#else
#include <emmintrin.h>
typedef __m128 lanes;
typedef __m128 lane_mask;
#define LANE_OP(name) _mm_##name##_ps
#define lanes_less _mm_cmplt_ps
#define lanes_at_most _mm_cmple_ps
#define lanes_pick(mask, yes, no) _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no))

static inline lanes lanes_of_shorts(const int16_t *from) {
  __m128i four = _mm_loadl_epi64((const __m128i *)from);
  return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(four, four), 16));
}
#endif
#define lanes_of LANE_OP(set1)
#define lanes_load LANE_OP(loadu)
#define lanes_store LANE_OP(storeu)
#define lanes_add LANE_OP(add)
#define lanes_sub LANE_OP(sub)
#define lanes_mul LANE_OP(mul)
#define lanes_div LANE_OP(div)
#define lanes_sqrt LANE_OP(sqrt)
#define lanes_min LANE_OP(min)
#define lanes_max LANE_OP(max)
#define lanes_both LANE_OP(and)
#define lanes_either LANE_OP(or)
#define lanes_bits(mask) ((unsigned)LANE_OP(movemask)(mask))

static inline float lanes_most(lanes a) {
#if CC_LANE_WIDTH == 8
  __m128 four = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
#else
  __m128 four = a;
#endif
  __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
  return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
}
#endif

/* These are what x86 does. NEON's own differ from them on zeros of opposite sign, and on a NaN. */
#ifndef lanes_min
static inline lanes lanes_min(lanes a, lanes b) {
  return lanes_pick(lanes_less(a, b), a, b);
}

static inline lanes lanes_max(lanes a, lanes b) {
  return lanes_pick(lanes_less(b, a), a, b);
}
#endif

/* Doubles, of which a register holds half as many. lanes_of_doubles rounds two registers to one, with the second for
 * the lanes from CC_LANE_WIDTH / 2 on. doubles_if_less(a, b, yes, no) is `a < b ? yes : no`. */
enum { CC_DOUBLES = (CC_LANE_WIDTH + 1) / 2 };

#if CC_LANE_WIDTH == 1
typedef double doubles;
#define doubles_of(value) (value)
#define doubles_of_each(v) ((v)[0])
#define doubles_store(to, value) (*(to) = (value))
#define doubles_add(a, b) ((a) + (b))
#define doubles_sub(a, b) ((a) - (b))
#define doubles_mul(a, b) ((a) * (b))
#define doubles_div(a, b) ((a) / (b))
#define doubles_sqrt sqrt
#define doubles_if_less(a, b, yes, no) ((a) < (b) ? (yes) : (no))
#define lanes_of_doubles(first, second) ((void)(second), (float)(first))

#else
#if defined(CC_HAS_NEON)
typedef float64x2_t doubles;
#define DOUBLE_OP(name) v##name##q_f64
#define doubles_of vdupq_n_f64
#define doubles_store vst1q_f64
#define doubles_of_each(v) vsetq_lane_f64((v)[1], vdupq_n_f64((v)[0]), 1)
#define doubles_if_less(a, b, yes, no) vbslq_f64(vcltq_f64(a, b), yes, no)
#define lanes_of_doubles(first, second) vcvt_high_f32_f64(vcvt_f32_f64(first), second)
#elif CC_LANE_WIDTH == 8
typedef __m256d doubles;
#define DOUBLE_OP(name) _mm256_##name##_pd
#define doubles_of _mm256_set1_pd
#define doubles_store _mm256_storeu_pd
#define doubles_of_each(v) _mm256_setr_pd((v)[0], (v)[1], (v)[2], (v)[3])
#define doubles_if_less(a, b, yes, no) _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_LT_OQ))
#define lanes_of_doubles(first, second)                                                                                \
  _mm256_insertf128_ps(_mm256_castps128_ps256(_mm256_cvtpd_ps(first)), _mm256_cvtpd_ps(second), 1)
#else
typedef __m128d doubles;
#define DOUBLE_OP(name) _mm_##name##_pd
#define doubles_of _mm_set1_pd
#define doubles_store _mm_storeu_pd
#define doubles_of_each(v) _mm_setr_pd((v)[0], (v)[1])
#define doubles_if_less(a, b, yes, no)                                                                                 \
  _mm_or_pd(_mm_and_pd(_mm_cmplt_pd(a, b), yes), _mm_andnot_pd(_mm_cmplt_pd(a, b), no))
#define lanes_of_doubles(first, second) _mm_movelh_ps(_mm_cvtpd_ps(first), _mm_cvtpd_ps(second))
#endif
#define doubles_add DOUBLE_OP(add)
#define doubles_sub DOUBLE_OP(sub)
#define doubles_mul DOUBLE_OP(mul)
#define doubles_div DOUBLE_OP(div)
#define doubles_sqrt DOUBLE_OP(sqrt)
#endif

/* Eight int16_t at once, whatever the width. A comparison gives a mask, in which a true lane is -1. */
enum { CC_SHORTS = 8 };

#if CC_LANE_WIDTH == 1
typedef struct shorts {
  int16_t lane[CC_SHORTS];
} shorts;

static inline shorts shorts_of(int16_t value) {
  shorts all = {{value, value, value, value, value, value, value, value}};
  return all;
}

static inline shorts shorts_load(const int16_t *from) {
  shorts all = {{from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]}};
  return all;
}

static inline shorts shorts_less(shorts a, shorts b) {
  for (int i = 0; i < CC_SHORTS; i++) {
    a.lane[i] = (int16_t)(a.lane[i] < b.lane[i] ? -1 : 0);
  }
  return a;
}

static inline shorts shorts_either(shorts a, shorts b) {
  for (int i = 0; i < CC_SHORTS; i++) {
    a.lane[i] = (int16_t)(a.lane[i] | b.lane[i]);
  }
  return a;
}

static inline unsigned shorts_bits(shorts mask) {
  unsigned bits = 0;
  for (int i = 0; i < CC_SHORTS; i++) {
    bits |= (unsigned)(mask.lane[i] < 0) << i;
  }
  return bits;
}

#elif defined(CC_HAS_NEON)
typedef int16x8_t shorts;
#define shorts_of vdupq_n_s16
#define shorts_load vld1q_s16
#define shorts_less(a, b) vreinterpretq_s16_u16(vcltq_s16(a, b))
#define shorts_either vorrq_s16

static inline unsigned shorts_bits(shorts mask) {
  static const int16_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  return (unsigned)vaddvq_s16(vandq_s16(mask, vld1q_s16(bits)));
}

#else
typedef __m128i shorts;
#define shorts_of _mm_set1_epi16
#define shorts_load(from) _mm_loadu_si128((const __m128i *)(from))
#define shorts_less _mm_cmplt_epi16
#define shorts_either _mm_or_si128
#define shorts_bits(mask) ((unsigned)_mm_movemask_epi8(_mm_packs_epi16(mask, _mm_setzero_si128())))
#endif

#endif
