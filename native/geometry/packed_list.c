#include "geometry/packed_list.h"

#include <string.h>

static cc_packed_list measure_run(const uint32_t *numbers, size_t count) {
  uint32_t least = numbers[0];
  uint32_t most = numbers[0];
  for (size_t i = 0; i < count; i++) {
    least = numbers[i] < least ? numbers[i] : least;
    most = numbers[i] > most ? numbers[i] : most;
  }
  CC_ASSERT(most >> CC_PACKED_BITS == 0);
  uint32_t width = 0;
  while ((most - least) >> width != 0) {
    width++;
  }
  return (cc_packed_list){.width = width, .least = least};
}

static void write_run(uint8_t *bytes, cc_packed_list run, const uint32_t *numbers, size_t count) {
  uint32_t waiting = 0;
  uint32_t bits = 0;
  for (size_t i = 0; i < CC_PACKED_RUN; i++) {
    waiting |= (i < count ? numbers[i] - run.least : 0) << bits;
    for (bits += run.width; bits >= 8; bits -= 8) {
      *bytes++ = (uint8_t)waiting;
      waiting >>= 8;
    }
  }
}

/* Without a block it only measures. */
static size_t pack(cc_packed_list *block, const uint32_t *numbers, size_t count) {
  CC_ASSERT(count > 0);
  size_t size = (count + CC_PACKED_RUN - 1) / CC_PACKED_RUN * sizeof *block;
  for (size_t first = 0; first < count; first += CC_PACKED_RUN) {
    size_t length = count - first < CC_PACKED_RUN ? count - first : CC_PACKED_RUN;
    cc_packed_list run = measure_run(numbers + first, length);
    run.start = (uint32_t)(8 * size);
    CC_ASSERT(run.start == 8 * size);
    if (block) {
      block[first / CC_PACKED_RUN] = run;
      write_run((uint8_t *)block + size, run, numbers + first, length);
    }
    size += (size_t)CC_PACKED_RUN / 8 * run.width;
  }
  if (block) {
    memset((uint8_t *)block + size, 0, sizeof(uint64_t)); /* The last number is read as a whole word too. */
  }
  return size + sizeof(uint64_t);
}

size_t cc_packed_list_size(const uint32_t *numbers, size_t count) {
  return pack(NULL, numbers, count);
}

const cc_packed_list *cc_packed_list_write(void *block, const uint32_t *numbers, size_t count) {
  pack(block, numbers, count);
  return block;
}
