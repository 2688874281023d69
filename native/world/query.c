#include "world/query.h"

#include "world/error.h"
#include "world/keys.h"

#include <float.h>

/* A query has no slope limit. The tops of one-way bodies that are steeper than this, 45 degrees, stop only a fall. */
static const double QUERY_SLOPE_COSINE = 0.707;

bool cc_check_query_kind(cc_shape_kind kind, cc_error *error) {
  return kind == CC_SHAPE_SPHERE || kind == CC_SHAPE_BOX || kind == CC_SHAPE_CAPSULE ||
         cc_fail(error, "shape: expected a sphere, a box or a capsule, got a %s", cc_shape_names[kind]);
}

bool cc_check_course(cc_vec3 *direction, double *distance, cc_error *error) {
  if (!cc_check_direction("direction", *direction, direction, error) ||
      !cc_check_range("distance", *distance, 0, DBL_MAX, error)) {
    return false;
  }
  *distance = cc_min(*distance, CC_LONGEST_COURSE);
  return true;
}

bool cc_check_one_way_up(const cc_filter *filter, cc_vec3 *up, cc_error *error) {
  bool from_above = filter && filter->one_way == CC_ONE_WAY_TOP;
  *up = cc_vec(0, from_above ? 1 : 0, 0);
  return !from_above || cc_is_zero(filter->up) || cc_check_direction("filter.up", filter->up, up, error);
}

cc_foot cc_query_foot(const cc_world *world, const cc_filter *filter, cc_vec3 feet, cc_vec3 up, double radius,
                      cc_vec3 heading) {
  cc_foot foot = cc_foot_at(feet, up, radius, QUERY_SLOPE_COSINE);
  foot.heading = heading;
  foot.slides = cc_dot(heading, up) < 0;
  cc_foot_survey(&foot, world, filter);
  return foot;
}

/* Until it is finished, the array is a heap with its last hit on top. This puts `hit` in the place of that one. */
static void replace_top(cc_hit_list *list, size_t size, cc_hit hit) {
  size_t place = 0;
  for (size_t child = 1; child < size; child = 2 * place + 1) {
    child += child + 1 < size && list->comes_before(&list->hits[child], &list->hits[child + 1]);
    if (!list->comes_before(&hit, &list->hits[child])) {
      break;
    }
    list->hits[place] = list->hits[child];
    place = child;
  }
  list->hits[place] = hit;
}

void cc_hit_list_add(cc_hit_list *list, const cc_hit *hit) {
  size_t place = list->count++;
  if (place < list->capacity) {
    for (; place > 0 && list->comes_before(&list->hits[(place - 1) / 2], hit); place = (place - 1) / 2) {
      list->hits[place] = list->hits[(place - 1) / 2];
    }
    list->hits[place] = *hit;
  } else if (list->capacity > 0 && list->comes_before(hit, &list->hits[0])) {
    replace_top(list, list->capacity, *hit);
  }
}

size_t cc_hit_list_finish(cc_hit_list *list) {
  for (size_t size = list->count < list->capacity ? list->count : list->capacity; size > 1; size--) {
    cc_hit last = list->hits[0];
    replace_top(list, size - 1, list->hits[size - 1]);
    list->hits[size - 1] = last;
  }
  return list->count;
}
