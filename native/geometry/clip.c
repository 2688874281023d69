#include "geometry/clip.h"

static void append(cc_convex_polygon *polygon, cc_vec3 corner) {
  if (polygon->count < CC_POLYGON_CORNERS) {
    polygon->corners[polygon->count++] = corner;
  }
}

static void keep_behind(cc_convex_polygon *polygon, cc_vec3 normal, cc_vec3 point) {
  cc_convex_polygon whole = *polygon;
  polygon->count = 0;
  for (int i = 0; i < whole.count; i++) {
    cc_vec3 from = whole.corners[i];
    cc_vec3 to = whole.corners[i + 1 < whole.count ? i + 1 : 0];
    double from_past = cc_dot(cc_sub(from, point), normal);
    double to_past = cc_dot(cc_sub(to, point), normal);
    if (from_past <= 0) {
      append(polygon, from);
    }
    if (from_past * to_past < 0) {
      append(polygon, cc_add_scaled(from, cc_sub(to, from), from_past / (from_past - to_past)));
    }
  }
}

void cc_clip_polygon(cc_convex_polygon *polygon, cc_vec3 low, cc_vec3 high) {
  CC_ASSERT(polygon->count <= CC_POLYGON_CORNERS);
  CC_ASSERT(cc_is_ordered(low, high));
  static const cc_vec3 axes[] = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  for (int i = 0; i < 3; i++) {
    keep_behind(polygon, axes[i], high);
    keep_behind(polygon, cc_scale(axes[i], -1), low);
  }
}
