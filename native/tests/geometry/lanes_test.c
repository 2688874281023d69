/* The operations on lanes in which processors differ, against plain C. */
#include "geometry/brute.h"
#include "geometry/lanes.h"

static void the_least_and_the_most_are_the_second_on_a_tie(void **state) {
  (void)state;
  const float values[] = {0.0F, -0.0F, 1, -1, INFINITY, NAN};
  const size_t count = sizeof values / sizeof *values;
  for (size_t i = 0; i < count * count; i++) {
    float a = values[i / count];
    float b = values[i % count];
    const float wanted[] = {a < b ? a : b, a > b ? a : b};
    float got[2][CC_LANE_WIDTH];
    lanes_store(got[0], lanes_min(lanes_of(a), lanes_of(b)));
    lanes_store(got[1], lanes_max(lanes_of(a), lanes_of(b)));
    assert_memory_equal(got[0], &wanted[0], sizeof(float));
    assert_memory_equal(got[1], &wanted[1], sizeof(float));
  }
}

static void a_mask_has_a_bit_for_each_lane(void **state) {
  (void)state;
  for (unsigned bits = 0; bits < 1U << CC_SHORTS; bits++) {
    int16_t values[CC_SHORTS];
    for (int i = 0; i < CC_SHORTS; i++) {
      values[i] = (int16_t)(bits >> i & 1 ? INT16_MIN + i : INT16_MAX - i);
    }
    shorts negative = shorts_less(shorts_load(values), shorts_of(0));
    assert_int_equal(shorts_bits(negative), bits);
    assert_int_equal(shorts_bits(shorts_either(negative, shorts_less(shorts_of(0), shorts_load(values)))), 0xff);
    assert_int_equal(lanes_bits(lanes_less(lanes_of_shorts(values), lanes_of(0))), bits % (1U << CC_LANE_WIDTH));
    float floats[CC_LANE_WIDTH];
    lanes_store(floats, lanes_of_shorts(values));
    assert_true(floats[CC_LANE_WIDTH - 1] == values[CC_LANE_WIDTH - 1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_least_and_the_most_are_the_second_on_a_tie),
      cmocka_unit_test(a_mask_has_a_bit_for_each_lane),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
