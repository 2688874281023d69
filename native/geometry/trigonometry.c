/* Each function moves its argument near to zero without losing precision, and sums a Taylor series there. A series
 * ends where its next term is under a fiftieth of the last place. */
#include "character_controller/maths.h"
#include "geometry/vector.h"
#include "geometry/wide.h"

/* Pi / 2. */
static const cc_wide QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/* Pi / 2 again, cut into 33 bits at a time and the rest, so that a count of under 2^20 multiplies those exactly. */
static const double QUARTER_TURN_PARTS[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69, 0x1.b839a252049c1p-104};
static const double HUGE_ANGLE = 0x1p20;

/* The digits of 2 / pi after the point, in base 2^32: `echo 'scale=400; obase=16; 2 / (4 * a(1))' | bc -l`. */
static const uint32_t QUARTERS_PER_RADIAN[] = {
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};

/* Below this an angle, its sine and its tangent round to one number, and its cosine to 1. */
static const double TINY_ANGLE = 0x1p-27;

/* An angle as whole quarter turns, of which only the last two bits count, and at most an eighth of a turn. */
typedef struct reduced_angle {
  unsigned quarters;
  cc_wide rest;
} reduced_angle;

/* Long multiplication by 2 / pi in base 2^32, leaving out the columns that hold only whole turns (Payne and Hanek's
 * method). No double is within 2^-62 of a quarter turn, so five columns after the point leave enough of the rest. */
static reduced_angle reduce_huge(double angle) {
  enum { BITS = 32, DIGITS = 3, COLUMNS = 6 };
  int place = (cc_exponent_of(angle) - CC_FRACTION_BITS + BITS) / BITS - 1; /* Of the angle's last digit. */
  double whole = cc_shifted(angle, -BITS * place);
  uint64_t columns[COLUMNS + 1] = {0}; /* The carries out of the top, the units, and then the fraction. */
  for (int i = DIGITS - 1; i >= 0; i--) {
    uint64_t digit = (uint64_t)cc_shifted(whole, -BITS * i);
    whole -= cc_shifted((double)digit, BITS * i);
    for (int column = 1; column <= COLUMNS; column++) {
      int index = place + i + column - 2;
      uint64_t product = index < 0 ? 0 : digit * QUARTERS_PER_RADIAN[index];
      columns[column] += (uint32_t)product;
      columns[column - 1] += product >> BITS;
    }
  }
  for (int column = COLUMNS; column > 0; column--) {
    columns[column - 1] += columns[column] >> BITS;
  }
  unsigned rounds_up = (uint32_t)columns[2] >> (BITS - 1);
  cc_wide fraction = cc_widen(-(double)rounds_up);
  for (int column = 2; column <= COLUMNS; column++) {
    fraction = cc_wide_add(fraction, cc_widen(cc_shifted((uint32_t)columns[column], -BITS * (column - 1))));
  }
  return (reduced_angle){(unsigned)columns[1] + rounds_up, cc_wide_mul(fraction, QUARTER_TURN)};
}

/* For a finite angle that is not negative. */
static reduced_angle reduce(double angle) {
  if (angle >= HUGE_ANGLE) {
    return reduce_huge(angle);
  }
  const double *parts = QUARTER_TURN_PARTS;
  int quarters = cc_nearest_int(angle * (1 / QUARTER_TURN.high));
  cc_wide rough = cc_exact_sum(angle - quarters * parts[0], -quarters * parts[1]);
  cc_wide fine = cc_exact_sum(rough.high, -quarters * parts[2]);
  return (reduced_angle){(unsigned)quarters, {fine.high, (rough.low + fine.low) - quarters * parts[3]}};
}

/* A point of the unit circle. */
typedef struct circle_point {
  cc_wide sine, cosine;
} circle_point;

static circle_point point_near_zero(cc_wide angle) {
  /* 1 / n!, from the third power and from the fourth. */
  static const double SINE[] = {-1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
                                -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
  static const double COSINE[] = {1 / 24.0,        -1 / 720.0,         1 / 40320.0,         -1 / 3628800.0,
                                  1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
  double x = angle.high;
  cc_wide square = cc_exact_product(x, x);
  double z = square.high;
  cc_wide parabola = cc_exact_ordered_sum(1, -z / 2);
  /* What the two low parts add is their product with the slope. */
  double sine_rest = x * z * CC_POLYNOMIAL(SINE, z) + (angle.low * parabola.high + x * square.low * SINE[0]);
  double cosine_rest = z * z * CC_POLYNOMIAL(COSINE, z) + (parabola.low - square.low / 2 - angle.low * (x + sine_rest));
  return (circle_point){cc_exact_ordered_sum(x, sine_rest), cc_exact_ordered_sum(parabola.high, cosine_rest)};
}

/* For a finite angle. */
static circle_point point_at(double angle) {
  if (fabs(angle) < TINY_ANGLE) {
    return (circle_point){cc_widen(angle), cc_widen(1)};
  }
  reduced_angle reduced = reduce(fabs(angle));
  circle_point point = point_near_zero(reduced.rest);
  if (reduced.quarters & 1) {
    point = (circle_point){point.cosine, cc_wide_negate(point.sine)};
  }
  if (reduced.quarters & 2) {
    point = (circle_point){cc_wide_negate(point.sine), cc_wide_negate(point.cosine)};
  }
  return (circle_point){angle < 0 ? cc_wide_negate(point.sine) : point.sine, point.cosine};
}

cc_sine_cosine cc_sin_cos(double angle) {
  if (!isfinite(angle)) {
    return (cc_sine_cosine){NAN, NAN};
  }
  circle_point point = point_at(angle);
  return (cc_sine_cosine){point.sine.high, point.cosine.high};
}

double cc_sin(double angle) {
  return cc_sin_cos(angle).sine;
}

double cc_cos(double angle) {
  return cc_sin_cos(angle).cosine;
}

double cc_tan(double angle) {
  if (!isfinite(angle)) {
    return NAN;
  }
  circle_point point = point_at(angle);
  return angle == 0 ? angle : cc_wide_div(point.sine, point.cosine).high;
}

/* For a tangent t from 0 to 1. With c as the nearest fourth, atan(t) = atan(c) + atan((t - c) / (1 + t c)). */
static cc_wide arc_of_tangent(cc_wide tangent) {
  static const cc_wide ARCS_OF_FOURTHS[] = {{0, 0},
                                            {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                            {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                            {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                            {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
  static const double SERIES[] = {-1 / 3.0, 1 / 5.0,   -1 / 7.0, 1 / 9.0,  -1 / 11.0,
                                  1 / 13.0, -1 / 15.0, 1 / 17.0, -1 / 19.0};
  int fourths = cc_nearest_int(4 * tangent.high);
  cc_wide nearest = cc_widen(fourths / 4.0);
  cc_wide rest = cc_wide_div(cc_wide_sub(tangent, nearest), cc_wide_add(cc_widen(1), cc_wide_mul(tangent, nearest)));
  double z = rest.high * rest.high;
  rest.low += rest.high * z * CC_POLYNOMIAL(SERIES, z);
  return cc_wide_add(ARCS_OF_FOURTHS[fourths], rest);
}

/* The angle of (x, y), from 0 to pi. `y` is not negative, and the larger in size is near 1. */
static double angle_of(cc_wide y, cc_wide x) {
  bool backward = signbit(x.high);
  cc_wide across = backward ? cc_wide_negate(x) : x;
  bool steep = y.high > across.high;
  cc_wide angle = arc_of_tangent(steep ? cc_wide_div(across, y) : cc_wide_div(y, across));
  angle = steep ? cc_wide_sub(QUARTER_TURN, angle) : angle;
  return backward ? cc_wide_sub(cc_wide_add(QUARTER_TURN, QUARTER_TURN), angle).high : angle.high;
}

double cc_atan2(double y, double x) {
  if (isnan(x) || isnan(y)) {
    return NAN;
  }
  if (isinf(x) || isinf(y)) {
    x = copysign(isinf(x) ? 1 : 0, x);
    y = copysign(isinf(y) ? 1 : 0, y);
  } else if (y == 0) {
    x = copysign(1, x);
  }
  if (x > 0 && fabs(y / x) < TINY_ANGLE) {
    return y / x; /* Wide numbers lose their precision as they near underflow. */
  }
  int shift = -cc_exponent_of(cc_max(fabs(x), fabs(y)));
  return copysign(angle_of(cc_widen(cc_shifted(fabs(y), shift)), cc_widen(cc_shifted(x, shift))), y);
}

double cc_atan(double tangent) {
  return cc_atan2(tangent, 1);
}

/* sqrt(1 - x^2), for an x from -1 to 1. */
static cc_wide other_leg(double x) {
  return fabs(x) == 1 ? cc_widen(0) : cc_wide_sqrt(cc_wide_mul(cc_exact_sum(1, x), cc_exact_sum(1, -x)));
}

double cc_asin(double sine) {
  return fabs(sine) <= 1 ? copysign(angle_of(cc_widen(fabs(sine)), other_leg(sine)), sine) : NAN;
}

double cc_acos(double cosine) {
  return fabs(cosine) <= 1 ? angle_of(other_leg(cosine), cc_widen(cosine)) : NAN;
}
