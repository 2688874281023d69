/* What the world's rays, overlaps and sweeps share. */
#ifndef CC_WORLD_QUERY_H
#define CC_WORLD_QUERY_H

#include "world/one_way.h"

/** No point of any body is this far from any point of a query's shape. */
#define CC_LONGEST_COURSE (10 * CC_MAX_COORDINATE)

/** Whether an overlap or a sweep takes this kind of shape. */
bool cc_check_query_kind(cc_shape_kind kind, cc_error *error);

/** Checks the direction and the distance of a ray or a sweep. It brings the one to unit length, and cuts the other down
 * to what can matter. */
bool cc_check_course(cc_vec3 *direction, double *distance, cc_error *error);

/** Gives the filter's unit `up` if one-way bodies are met only from above, or else zero. */
bool cc_check_one_way_up(const cc_filter *filter, cc_vec3 *up, cc_error *error);

/** The foot by which a query that goes along `heading` meets the tops of one-way bodies. */
cc_foot cc_query_foot(const cc_world *world, const cc_filter *filter, cc_vec3 feet, cc_vec3 up, double radius,
                      cc_vec3 heading);

typedef bool cc_hit_order(const cc_hit *a, const cc_hit *b);

/** Counts hits, and keeps those that come first in a caller's array. Start with `count` at 0. */
typedef struct cc_hit_list {
  cc_hit *hits;
  size_t capacity, count;
  cc_hit_order *comes_before;
} cc_hit_list;

void cc_hit_list_add(cc_hit_list *list, const cc_hit *hit);

/** Puts the array in order, and returns the count. */
size_t cc_hit_list_finish(cc_hit_list *list);

#endif
