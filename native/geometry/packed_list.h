/* A list of whole numbers in few bits each, which can be read anywhere.
 *
 * It is cut into runs. A run keeps its least number, and each number's excess over that in as many bits as the largest
 * needs. The indices of a mesh's neighbouring triangles are close together, so they take about ten bits. */
#ifndef CC_GEOMETRY_PACKED_LIST_H
#define CC_GEOMETRY_PACKED_LIST_H

#include "geometry/hints.h"
#include "geometry/invariants.h"

#include <stddef.h>
#include <stdint.h>

enum {
  CC_PACKED_RUN = 96,  /* Whole triangles, and whole leaves of a tree. */
  CC_PACKED_WORD = 57, /* The bits of eight bytes, from any bit of the first. */
  CC_PACKED_BITS = 24  /* The most that a number may have. */
};

/** A list is an array of these, and then the bits. */
typedef struct cc_packed_list {
  uint32_t width : 8; /* In bits. */
  uint32_t least : CC_PACKED_BITS;
  uint32_t start; /* In bits from the start of the list. */
} cc_packed_list;

/** The bytes that one or more numbers take, a multiple of four. */
size_t cc_packed_list_size(const uint32_t *numbers, size_t count);

/** Packs them into `block`, which has that size, and returns it. */
const cc_packed_list *cc_packed_list_write(void *block, const uint32_t *numbers, size_t count);

/** A place in a list, from which the rest of its run can be read. Past the end of the list, that is padding. */
typedef struct cc_packed_row {
  const uint8_t *bytes;
  uint32_t bit, width, least;
} cc_packed_row;

/** The start of a row, with the list taken as rows of `length`, which must divide a run. */
static inline cc_packed_row cc_packed_list_row(const cc_packed_list *list, uint32_t row, uint32_t length) {
  CC_ASSERT(CC_PACKED_RUN % length == 0);
  const uint32_t rows_in_run = CC_PACKED_RUN / length;
  const cc_packed_list *run = &list[row / rows_in_run];
  cc_packed_row start = {(const uint8_t *)list, run->start + row % rows_in_run * length * run->width, run->width,
                         run->least};
  return start;
}

/** The bits from a place in a row on. Compilers make one load of it. */
static inline uint64_t cc_packed_word(cc_packed_row row, uint32_t place) {
  const uint32_t bit = row.bit + place * row.width;
  const uint8_t *at = row.bytes + bit / 8;
  uint64_t word = at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 | (uint64_t)at[4] << 32 |
                  (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 | (uint64_t)at[7] << 56;
  return word >> bit % 8;
}

/** Reads up to four numbers of a row, from the place `first` on. A word always holds two, and mostly all. */
static inline void cc_packed_read(cc_packed_row row, uint32_t first, uint32_t count, uint32_t *numbers) {
  CC_ASSERT(count > 0 && count <= 4);
  uint64_t word = cc_packed_word(row, first);
  CC_UNROLLED
  for (uint32_t i = 0; i < count; i++) {
    if (i == 2 && CC_RARELY(row.width > CC_PACKED_WORD / count)) {
      word = cc_packed_word(row, first + i);
    }
    numbers[i] = row.least + ((uint32_t)word & ((1U << row.width) - 1));
    word >>= row.width;
  }
}

static inline uint32_t cc_packed_list_at(const cc_packed_list *list, size_t place) {
  uint32_t number;
  cc_packed_read(cc_packed_list_row(list, (uint32_t)place, 1), 0, 1, &number);
  return number;
}

#endif
