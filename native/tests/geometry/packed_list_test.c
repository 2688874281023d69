#include "geometry/brute.h"
#include "geometry/packed_list.h"

#include <stdlib.h>

enum { MOST = 3 * CC_PACKED_RUN + 1 };

/* The block is no larger than asked for, so a sanitizer sees any read past it. */
static void assert_reads_back(const uint32_t *numbers, size_t count) {
  void *block = malloc(cc_packed_list_size(numbers, count));
  const cc_packed_list *list = cc_packed_list_write(block, numbers, count);
  for (size_t i = 0; i < count; i++) {
    assert_int_equal(cc_packed_list_at(list, i), numbers[i]);
  }
  for (uint32_t length = 2; length <= 4; length++) {
    for (uint32_t first = 0; first < count; first += length) {
      uint32_t read[4];
      cc_packed_read(cc_packed_list_row(list, first / 12, 12), first % 12, length, read);
      for (uint32_t i = 0; i < length && first + i < count; i++) {
        assert_int_equal(read[i], numbers[first + i]);
      }
    }
  }
  free(block);
}

static void gives_back_numbers_of_every_width(void **state) {
  (void)state;
  const size_t counts[] = {1, 2, CC_PACKED_RUN - 1, CC_PACKED_RUN, CC_PACKED_RUN + 1, MOST};
  const uint32_t largest = (1U << CC_PACKED_BITS) - 1;
  uint64_t seed = 1;
  for (int width = 0; width <= CC_PACKED_BITS; width++) {
    uint32_t numbers[MOST], spread = (1U << width) - 1;
    for (size_t i = 0; i < MOST; i++) {
      numbers[i] = largest - (i % 7 < 2 ? spread * (uint32_t)(i % 7) : (uint32_t)brute_uniform(&seed, 0, spread));
    }
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
      assert_reads_back(numbers, counts[i]);
    }
  }
}

static void a_far_number_widens_only_its_own_run(void **state) {
  (void)state;
  uint32_t numbers[MOST];
  for (uint32_t i = 0; i < MOST; i++) {
    numbers[i] = 1000000 + i % 16;
  }
  size_t before = cc_packed_list_size(numbers, MOST);
  assert_true(before < MOST);
  numbers[CC_PACKED_RUN] = 0;
  assert_int_equal(cc_packed_list_size(numbers, MOST) - before, CC_PACKED_RUN * (20 - 4) / 8);
  assert_reads_back(numbers, MOST);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gives_back_numbers_of_every_width),
      cmocka_unit_test(a_far_number_widens_only_its_own_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
