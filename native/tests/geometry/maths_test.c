#include "character_controller/maths.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double PI = 3.14159265358979323846;

static uint64_t bits_of(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

/* Tells the zeros apart, and the NaNs. */
#define assert_same(a, b) assert_int_equal(bits_of(a), bits_of(b))

static uint64_t seed = 1;

static double between(double low, double high) {
  seed = seed * 6364136223846793005U + 1442695040888963407U;
  return low + (high - low) * ((double)(seed >> 11) * 0x1p-53);
}

/* Of either sign, with any exponent in the range. */
static double sized(int least, int most) {
  double fraction = between(1, 2);
  double size = ldexp(fraction, (int)floor(between(least, most + 1)));
  return between(0, 1) < 0.5 ? size : -size;
}

static void expect_near(const char *name, double x, double result, long double truth, double most_ulps) {
  int exponent = ilogbl(truth) < DBL_MIN_EXP - 1 ? DBL_MIN_EXP - 1 : ilogbl(truth);
  double ulps = (double)ldexpl(fabsl(result - truth), DBL_MANT_DIG - 1 - exponent);
  if (!(ulps <= most_ulps)) {
    fail_msg("%s at %a is %a, which is %.3f units in the last place off", name, x, result, ulps);
  }
}

/* Other C libraries' long doubles are not always more precise than we are. */
static void need_precise_library(void) {
#if !defined(__GLIBC__) || LDBL_MANT_DIG < 64
  skip();
#endif
}

enum { SAMPLES = 3000 };

static void angles_are_accurate_at_every_size(void **state) {
  (void)state;
  need_precise_library();
  for (int i = 0; i < SAMPLES; i++) {
    double near_a_quarter_turn = floor(fabs(sized(0, 30))) * (PI / 2);
    double huge = sized(-40, 1023);
    const double angles[] = {between(-7, 7), huge, near_a_quarter_turn};
    for (size_t j = 0; j < COUNT(angles); j++) {
      double x = angles[j];
      expect_near("sin", x, cc_sin(x), sinl(x), 0.8);
      expect_near("cos", x, cc_cos(x), cosl(x), 0.8);
      expect_near("tan", x, cc_tan(x), tanl(x), 0.95);
    }
  }
}

static void arcs_are_accurate_at_every_size(void **state) {
  (void)state;
  need_precise_library();
  for (int i = 0; i < SAMPLES; i++) {
    double x = i % 3 == 0 ? between(-1, 1) : i % 3 == 1 ? sized(-1070, -1) : 1 - fabs(sized(-53, -1));
    expect_near("asin", x, cc_asin(x), asinl(x), 0.55);
    expect_near("acos", x, cc_acos(x), acosl(x), 0.55);
    int reach = i % 3 == 0 ? 1 : i % 3 == 1 ? 35 : 1022;
    double y = sized(-reach, reach);
    x = sized(-reach, reach);
    expect_near("atan", y, cc_atan(y), atanl(y), 0.8);
    expect_near("atan2", y, cc_atan2(y, x), atan2l(y, x), 0.8);
    expect_near("hypot", y, cc_hypot(x, y), hypotl(x, y), 0.55);
  }
}

/* A result that is too small for a double's full precision is rounded twice. */
static double allowance_for(double result) {
  return result < DBL_MIN ? 0.8 : 0.6;
}

static void powers_are_accurate_at_every_size(void **state) {
  (void)state;
  need_precise_library();
  for (int i = 0; i < SAMPLES; i++) {
    double exponent = i % 2 ? between(-2, 2) : between(-745, 709);
    double x = i % 3 == 0 ? between(0, 4) : i % 3 == 1 ? fabs(sized(-1074, 1023)) : 1 + sized(-50, -2);
    double power = exponent / cc_log(x);
    double base = between(0, 12);
    expect_near("exp", exponent, cc_exp(exponent), expl(exponent), allowance_for(cc_exp(exponent)));
    expect_near("pow", x, cc_pow(x, power), powl(x, power), allowance_for(cc_pow(x, power)));
    expect_near("log", x, cc_log(x), logl(x), 0.51);
    expect_near("log_base", x, cc_log_base(x, base), logl(x) / logl(base), 0.51);
  }
}

/* The values are from `bc -l`, with a scale of 400. */
static void huge_angles_are_reduced_exactly(void **state) {
  (void)state;
  assert_same(cc_sin(1e22), -0.85220084976718880177);
  assert_same(cc_cos(DBL_MAX), -0.99998768942655993746);
  assert_same(cc_sin(PI), 1.2246467991473531772e-16);
  assert_same(cc_cos(6381956970095103 * 0x1p797), -4.6871659242546276111e-19); /* All but a quarter turn. */
}

static void one_call_gives_both_sine_and_cosine(void **state) {
  (void)state;
  for (int i = 0; i < 100; i++) {
    double angle = sized(-30, 30);
    assert_same(cc_sin_cos(angle).sine, -cc_sin(-angle));
    assert_same(cc_sin_cos(angle).cosine, cc_cos(-angle));
  }
}

static void results_that_a_double_can_hold_are_exact(void **state) {
  (void)state;
  for (int base = 2; base <= 100; base++) {
    uint64_t product = 1;
    for (int power = 0; product < UINT64_C(1) << DBL_MANT_DIG; power++, product *= (uint64_t)base) {
      assert_same(cc_pow(base, power), (double)product);
      assert_same(cc_pow(-base, power), power % 2 ? -(double)product : (double)product);
      assert_same(cc_log_base((double)product, base), power);
    }
  }
  for (int power = -1074; power <= 1023; power++) {
    assert_same(cc_pow(2, power), ldexp(1, power));
    assert_same(cc_log_base(ldexp(1, power), 2), power);
  }
  assert_same(cc_pow(10, -3), 0.001);
  assert_same(cc_log_base(0.001, 10), -3);
  assert_same(cc_pow(81, 0.25), 3);
  assert_same(cc_hypot(3, -4), 5);
  assert_same(cc_hypot(0x3p1020, 0x4p1020), 0x5p1020);
  assert_same(cc_hypot(0x3p-1074, 0x4p-1074), 0x5p-1074);
  assert_same(cc_exp(0), 1);
  assert_same(cc_log(cc_exp(1)), 1);
  assert_same(cc_sin(PI / 2), 1);
  assert_same(cc_cos(PI), -1);
  assert_same(cc_atan(1), PI / 4);
  assert_same(cc_asin(-1), -PI / 2);
  assert_same(cc_acos(-1), PI);
  assert_same(cc_acos(1), 0);
}

static void three_powers_are_plain_arithmetic(void **state) {
  (void)state;
  for (int i = 0; i < SAMPLES; i++) {
    double x = sized(-600, 600);
    assert_same(cc_pow(x, 2), x * x);
    assert_same(cc_pow(x, -1), 1 / x);
    assert_same(cc_pow(fabs(x), 0.5), sqrt(fabs(x)));
  }
}

static void zeros_and_infinities_follow_the_standard(void **state) {
  (void)state;
  double (*const odd[])(double) = {cc_sin, cc_tan, cc_asin, cc_atan};
  for (size_t i = 0; i < COUNT(odd); i++) {
    assert_same(odd[i](0.0), 0.0);
    assert_same(odd[i](-0.0), -0.0);
    assert_same(odd[i](-0x1p-1074), -0x1p-1074);
  }
  const double inf = INFINITY;
  const double arcs[][3] = {{0, 0, 0},
                            {0, -0.0, PI},
                            {0, -3, PI},
                            {2, 0, PI / 2},
                            {2, -0.0, PI / 2},
                            {2, inf, 0},
                            {2, -inf, PI},
                            {inf, 2, PI / 2},
                            {inf, inf, PI / 4},
                            {inf, -inf, 3 * PI / 4},
                            {0x1p-1074, -DBL_MAX, PI}};
  for (size_t i = 0; i < COUNT(arcs); i++) {
    assert_same(cc_atan2(arcs[i][0], arcs[i][1]), arcs[i][2]);
    assert_same(cc_atan2(-arcs[i][0], arcs[i][1]), -arcs[i][2]);
  }
  const double powers[][3] = {{NAN, 0, 1},      {1, NAN, 1},      {-1, inf, 1},    {0, -3, inf},     {-0.0, -3, -inf},
                              {-0.0, -2, inf},  {-0.0, 3, -0.0},  {-0.0, 0.5, 0},  {0.5, inf, 0},    {0.5, -inf, inf},
                              {-2, inf, inf},   {-2, -inf, 0},    {-inf, 3, -inf}, {-inf, 0.5, inf}, {-inf, -3, -0.0},
                              {-2, 1025, -inf}, {-2, 1e300, inf}, {2, -1076, 0}};
  for (size_t i = 0; i < COUNT(powers); i++) {
    assert_same(cc_pow(powers[i][0], powers[i][1]), powers[i][2]);
  }
  assert_same(cc_exp(-inf), 0);
  assert_same(cc_exp(-746), 0);
  assert_same(cc_exp(710), inf);
  assert_same(cc_log(-0.0), -inf);
  assert_same(cc_log(inf), inf);
  assert_same(cc_log_base(0, 10), -inf);
  assert_same(cc_hypot(NAN, -inf), inf);
  assert_same(cc_hypot(DBL_MAX, DBL_MAX), inf);
  assert_same(cc_hypot(-0.0, 0), 0);
}

static void every_nan_has_the_same_bits(void **state) {
  (void)state;
  const double other = -nan("1");
  const double results[] = {cc_sin(INFINITY), cc_cos(other),    cc_tan(-INFINITY),  cc_asin(1.5),
                            cc_acos(other),   cc_atan(other),   cc_atan2(1, other), cc_exp(other),
                            cc_log(-1),       cc_log(other),    cc_log_base(1, 1),  cc_log_base(2, -2),
                            cc_pow(-8, 0.5),  cc_pow(other, 3), cc_hypot(other, 1)};
  for (size_t i = 0; i < COUNT(results); i++) {
    assert_int_equal(bits_of(results[i]), UINT64_C(0x7ff8) << 48);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(angles_are_accurate_at_every_size),   cmocka_unit_test(arcs_are_accurate_at_every_size),
      cmocka_unit_test(powers_are_accurate_at_every_size),   cmocka_unit_test(huge_angles_are_reduced_exactly),
      cmocka_unit_test(one_call_gives_both_sine_and_cosine), cmocka_unit_test(results_that_a_double_can_hold_are_exact),
      cmocka_unit_test(three_powers_are_plain_arithmetic),   cmocka_unit_test(zeros_and_infinities_follow_the_standard),
      cmocka_unit_test(every_nan_has_the_same_bits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
