/* Numbers of twice a double's precision, and tools for series. All is made of +, -, *, /
 * and sqrt, which IEEE 754 rounds in one way. Even `fma` is left out, as some C libraries only approximate it. */
#ifndef CC_GEOMETRY_WIDE_H
#define CC_GEOMETRY_WIDE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/** The number `high + low`, where `low` is what rounding it to `high` loses. */
typedef struct cc_wide {
  double high, low;
} cc_wide;

static inline cc_wide cc_widen(double x) {
  return (cc_wide){x, 0};
}

static inline cc_wide cc_exact_sum(double a, double b) {
  double sum = a + b;
  double taken = sum - a;
  return (cc_wide){sum, (a - (sum - taken)) + (b - taken)};
}

/** The same in half the steps, for a `small` that is no larger than `large`, or a `large` of zero. */
static inline cc_wide cc_exact_ordered_sum(double large, double small) {
  double sum = large + small;
  return (cc_wide){sum, small - (sum - large)};
}

/** Two parts of 26 bits, whose products need no rounding (Veltkamp's split). */
static inline cc_wide cc_halves(double x) {
  double spread = x * (0x1p27 + 1);
  double high = spread - (spread - x);
  return (cc_wide){high, x - high};
}

/** Exact unless it overflows or underflows (Dekker's product). */
static inline cc_wide cc_exact_product(double a, double b) {
  cc_wide x = cc_halves(a);
  cc_wide y = cc_halves(b);
  double product = a * b;
  return (cc_wide){product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

static inline cc_wide cc_wide_negate(cc_wide a) {
  return (cc_wide){-a.high, -a.low};
}

static inline cc_wide cc_wide_add(cc_wide a, cc_wide b) {
  cc_wide sum = cc_exact_sum(a.high, b.high);
  return cc_exact_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline cc_wide cc_wide_sub(cc_wide a, cc_wide b) {
  return cc_wide_add(a, cc_wide_negate(b));
}

static inline cc_wide cc_wide_mul(cc_wide a, cc_wide b) {
  cc_wide product = cc_exact_product(a.high, b.high);
  return cc_exact_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline cc_wide cc_wide_div(cc_wide a, cc_wide b) {
  double estimate = a.high / b.high;
  cc_wide reached = cc_exact_product(estimate, b.high);
  double left = ((a.high - reached.high) - reached.low) + (a.low - estimate * b.low);
  return cc_exact_ordered_sum(estimate, left / b.high);
}

/** For a positive number. */
static inline cc_wide cc_wide_sqrt(cc_wide a) {
  double estimate = sqrt(a.high);
  cc_wide reached = cc_exact_product(estimate, estimate);
  return cc_exact_ordered_sum(estimate, (((a.high - reached.high) - reached.low) + a.low) / (2 * estimate));
}

/** terms[0] + terms[1] x + terms[2] x^2 + ..., for an array. */
#define CC_POLYNOMIAL(terms, x) cc_polynomial(terms, sizeof(terms) / sizeof *(terms), x)

static inline double cc_polynomial(const double *terms, size_t count, double x) {
  double sum = terms[count - 1];
  for (size_t i = count - 1; i > 0; i--) {
    sum = sum * x + terms[i - 1];
  }
  return sum;
}

/** For a number that an int can hold. */
static inline int cc_nearest_int(double x) {
  return (int)(x + copysign(0.5, x));
}

enum { CC_FRACTION_BITS = 52, CC_EXPONENT_BIAS = 1023 };

/** For an exponent from -1022 to 1023. */
static inline double cc_power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(exponent + CC_EXPONENT_BIAS) << CC_FRACTION_BITS;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}

/** x * 2^exponent, for up to twice those exponents. C libraries differ in how `ldexp` rounds what underflows. */
static inline double cc_shifted(double x, int exponent) {
  return x * cc_power_of_two(exponent / 2) * cc_power_of_two(exponent - exponent / 2);
}

/** The shift that divides a finite `x` other than zero down to a size from 1 up to 2. */
static inline int cc_exponent_of(double x) {
  int exponent = 0;
  (void)frexp(x, &exponent);
  return exponent - 1;
}

#endif
