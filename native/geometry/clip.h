/* Cuts a triangle down to a box. */
#ifndef CC_GEOMETRY_CLIP_H
#define CC_GEOMETRY_CLIP_H

#include "geometry/vector.h"

/* A box adds six corners at most; the rest is room for what rounding may add. */
enum { CC_POLYGON_CORNERS = 16 };

typedef struct cc_convex_polygon {
  int count;
  cc_vec3 corners[CC_POLYGON_CORNERS];
} cc_convex_polygon;

/** Keeps the part of a convex polygon that is between `low` and `high`. */
void cc_clip_polygon(cc_convex_polygon *polygon, cc_vec3 low, cc_vec3 high);

#endif
