/* Functions that give the same bits on every platform, which the C library's do not. Use them for whatever feeds a
 * simulation that other machines repeat.
 *
 * Angles are radians. A result is less than one unit in the last place from the true one, for any argument. Zeros,
 * infinities and NaNs give what C's Annex F says, but every NaN has the same bits, and `errno` is left alone. */
#ifndef CHARACTER_CONTROLLER_MATHS_H
#define CHARACTER_CONTROLLER_MATHS_H

#include "character_controller/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cc_sine_cosine {
  double sine, cosine;
} cc_sine_cosine;

CC_API double cc_sin(double angle);
CC_API double cc_cos(double angle);
CC_API double cc_tan(double angle);

/** What cc_sin and cc_cos give, for the cost of one. */
CC_API cc_sine_cosine cc_sin_cos(double angle);

CC_API double cc_asin(double sine);
CC_API double cc_acos(double cosine);
CC_API double cc_atan(double tangent);
CC_API double cc_atan2(double y, double x);

CC_API double cc_exp(double x);
CC_API double cc_log(double x);

/** Exact where a double can hold the result, as for 1000 and 10. */
CC_API double cc_log_base(double x, double base);

/** Exact where a double can hold the result. The powers 2, 0.5 and -1 are x * x, sqrt(x) and 1 / x. */
CC_API double cc_pow(double x, double power);

/** The length of (x, y), with no overflow or underflow on the way. */
CC_API double cc_hypot(double x, double y);

#ifdef __cplusplus
}
#endif

#endif
