/* A list of whole numbers in few bits each, which can be read anywhere.
 *
 * It is cut into runs. A run keeps its least number, and each number's excess over that in as many bits as the largest
 * needs. The indices of a mesh's neighbouring triangles are close together, so they take about ten bits. */
#ifndef CC_GEOMETRY_PACKED_LIST_H
#define CC_GEOMETRY_PACKED_LIST_H

#include "geometry/invariants.h"

#include <stddef.h>
#include <stdint.h>

enum {
  CC_PACKED_RUN = 96, /* Whole triangles, and whole leaves of a tree. */
  CC_PACKED_BITS = 24 /* The most that a number may have. At any bit of a byte, it then lies within four. */
};

/** A list is an array of these, and then the bits. */
typedef struct cc_packed_list {
  uint32_t least;
  uint32_t width : 5;  /* In bits. */
  uint32_t start : 27; /* In bytes from the start of the list. */
} cc_packed_list;

/** The bytes that one or more numbers take, a multiple of four. */
size_t cc_packed_list_size(const uint32_t *numbers, size_t count);

/** Packs them into `block`, which has that size, and returns it. */
const cc_packed_list *cc_packed_list_write(void *block, const uint32_t *numbers, size_t count);

/** A place in a list, from which the rest of its run can be read. Past the end of the list, that is padding. */
typedef struct cc_packed_reader {
  const uint8_t *bytes;
  size_t bit;
  uint32_t width, least;
} cc_packed_reader;

/** The start of a row, with the list taken as rows of `length`, which must divide a run. */
static inline cc_packed_reader cc_packed_list_row(const cc_packed_list *list, size_t row, size_t length) {
  CC_ASSERT(CC_PACKED_RUN % length == 0);
  const size_t rows_in_run = CC_PACKED_RUN / length;
  cc_packed_list run = list[row / rows_in_run];
  cc_packed_reader reader = {(const uint8_t *)list + run.start, row % rows_in_run * length * run.width, run.width,
                             run.least};
  return reader;
}

static inline uint32_t cc_packed_next(cc_packed_reader *reader) {
  CC_ASSERT(reader->bit + reader->width <= (size_t)CC_PACKED_RUN * reader->width);
  const uint8_t *at = reader->bytes + reader->bit / 8;
  uint32_t word = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
  uint32_t excess = word >> reader->bit % 8 & ((1U << reader->width) - 1);
  reader->bit += reader->width;
  return reader->least + excess;
}

static inline uint32_t cc_packed_list_at(const cc_packed_list *list, size_t place) {
  cc_packed_reader reader = cc_packed_list_row(list, place, 1);
  return cc_packed_next(&reader);
}

#endif
