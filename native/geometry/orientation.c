#include "geometry/orientation.h"

#include "geometry/vector.h"
#include "geometry/wide.h"

#include <float.h>

/* More than the rounding of a volume, as a share of the product of its three edges. Smaller: a rounded sign is trusted.
 * Larger: the slow exact sum runs more often. */
static const double VOLUME_ROUNDING = 32 * DBL_EPSILON;

/* A sum kept as doubles that share no bits, the largest last (Shewchuk's expansions). A determinant has 24 products,
 * each of 4 parts. */
typedef struct exact_sum {
  double parts[24 * 4];
  int count;
} exact_sum;

static void add(exact_sum *sum, double value) {
  CC_ASSERT(sum->count < (int)(sizeof sum->parts / sizeof *sum->parts));
  int kept = 0;
  for (int i = 0; i < sum->count; i++) {
    cc_wide total = cc_exact_sum(value, sum->parts[i]);
    if (total.low != 0) {
      sum->parts[kept++] = total.low;
    }
    value = total.high;
  }
  if (value != 0) {
    sum->parts[kept++] = value;
  }
  sum->count = kept;
}

static void add_product(exact_sum *sum, double a, double b, double c) {
  const cc_wide ab = cc_exact_product(a, b);
  const cc_wide parts[] = {cc_exact_product(ab.high, c), cc_exact_product(ab.low, c)};
  for (int i = 0; i < 2; i++) {
    add(sum, parts[i].high);
    add(sum, parts[i].low);
  }
}

/* Adds a . (b x c). */
static void add_volume(exact_sum *sum, cc_vec3 a, cc_vec3 b, cc_vec3 c) {
  add_product(sum, a.x, b.y, c.z);
  add_product(sum, a.y, b.z, c.x);
  add_product(sum, a.z, b.x, c.y);
  add_product(sum, -a.x, b.z, c.y);
  add_product(sum, -a.y, b.x, c.z);
  add_product(sum, -a.z, b.y, c.x);
}

bool cc_is_above_plane(cc_vec3 a, cc_vec3 b, cc_vec3 c, cc_vec3 point) {
  cc_vec3 ab = cc_sub(b, a);
  cc_vec3 ac = cc_sub(c, a);
  cc_vec3 offset = cc_sub(point, a);
  double volume = cc_dot(offset, cc_cross(ab, ac));
  if (fabs(volume) > VOLUME_ROUNDING * cc_length(ab) * cc_length(ac) * cc_length(offset)) {
    return volume > 0;
  }
  exact_sum sum = {.count = 0};
  add_volume(&sum, point, b, c);
  add_volume(&sum, a, point, c);
  add_volume(&sum, a, b, point);
  add_volume(&sum, b, a, c);
  return sum.count > 0 && sum.parts[sum.count - 1] > 0;
}
