#include "crowd/grid.h"

#include <stdlib.h>
#include <string.h>

/* So many may outrun the cells. Else one character that fell off the world would put all the others in one cell. */
enum { MOST_RUNAWAYS = 32 };

void cc_grid_free(cc_grid *grid) {
  free(grid->unsorted);
  free(grid->members);
  free(grid->starts);
}

bool cc_grid_resize(cc_grid *grid, size_t count) {
  size_t buckets = 1;
  while (2 * buckets < count) {
    buckets *= 2;
  }
  if (count > grid->capacity) {
    cc_grid larger = {.capacity = 2 * buckets,
                      .unsorted = calloc(2 * buckets, sizeof(cc_member)),
                      .members = calloc(2 * buckets, sizeof(cc_member)),
                      .starts = calloc(CC_COLOURS * buckets + 1, sizeof(uint32_t))};
    if (!larger.unsorted || !larger.members || !larger.starts) {
      cc_grid_free(&larger);
      return false;
    }
    cc_grid_free(grid);
    *grid = larger;
  }
  CC_ASSERT(count <= grid->capacity && 2 * buckets <= grid->capacity);
  grid->count = count;
  grid->buckets = (uint32_t)buckets;
  grid->row = (uint32_t)sqrt((double)buckets) | 1U;
  return true;
}

/* The longest travel but for the runaways'. */
static double usual_travel(const cc_grid *grid, double limit) {
  for (;;) {
    size_t runaways = 0;
    double longest = 0;
    for (size_t i = 0; i < grid->count; i++) {
      double travel = grid->unsorted[i].travel;
      runaways += travel > limit;
      longest = travel > limit ? longest : cc_max(longest, travel);
    }
    if (runaways <= MOST_RUNAWAYS) {
      return longest;
    }
    limit *= 2;
  }
}

void cc_grid_sort(cc_grid *grid, double radius) {
  grid->travel = usual_travel(grid, 2 * radius);
  double cells_per_metre = 1 / (2 * (radius + grid->travel));
  size_t buckets = (size_t)CC_COLOURS * grid->buckets;
  memset(grid->starts, 0, (buckets + 1) * sizeof *grid->starts);
  for (size_t i = 0; i < grid->count; i++) {
    cc_member *member = &grid->unsorted[i];
    CC_ASSERT(cc_is_finite(member->feet) && member->travel > 0);
    member->index = (uint32_t)i;
    member->cell =
        (cc_cell){(int32_t)floor(member->feet.x * cells_per_metre), (int32_t)floor(member->feet.z * cells_per_metre)};
    grid->starts[cc_grid_bucket(grid, member->cell)]++;
  }
  for (size_t i = 0; i < buckets; i++) {
    grid->starts[i + 1] += grid->starts[i];
  }
  CC_ASSERT(grid->starts[buckets] == grid->count);
  for (size_t i = grid->count; i-- > 0;) {
    const cc_member *member = &grid->unsorted[i];
    grid->members[--grid->starts[cc_grid_bucket(grid, member->cell)]] = *member;
  }
  CC_ASSERT(grid->starts[0] == 0);
}
