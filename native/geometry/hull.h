/* The convex hull of a set of points. Bullet's own moves them onto a grid of about ten thousand cells a side. */
#ifndef CC_GEOMETRY_HULL_H
#define CC_GEOMETRY_HULL_H

#include "character_controller/types.h"

typedef enum cc_hull_result { CC_HULL_BUILT, CC_HULL_FLAT, CC_HULL_OUT_OF_MEMORY } cc_hull_result;

/** Reduces the shape's vertices, 4 or more, to the corners of their hull, and writes its triangles to `hull_indices`,
 * which has room for two a vertex. A point less than 1e-12 of the largest coordinate outside the rest is no corner. */
cc_hull_result cc_hull_build(cc_shape *shape);

#endif
