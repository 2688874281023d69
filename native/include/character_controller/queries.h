/* Every body along a ray, and the overlaps and sweeps of a sphere, box or capsule at any rotation.
 *
 * They allocate nothing, and may run on several threads at once. `filter` may be NULL. Where there is a list, `count`
 * is how many hits there are, and the first `capacity` of them go to `hits`, which may be NULL if that is 0.
 *
 * Of a `shape` only the geometry is read: its kind, sizes and `scale`, or its `shared` and `scale`. `position` is its
 * centre. It touches a body until it is 0.6 mm deep in it, or 3% of its own least width if that is less. */
#ifndef CHARACTER_CONTROLLER_QUERIES_H
#define CHARACTER_CONTROLLER_QUERIES_H

#include "character_controller/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/** What `cc_world_raycast` would hit of each body if it were alone, nearest first. The first is that call's own hit. */
CC_API bool cc_world_raycast_all(const cc_world *world, cc_vec3 origin, cc_vec3 direction, double distance,
                                 const cc_filter *filter, cc_hit *hits, size_t capacity, size_t *count,
                                 cc_error *error);

/** A hit for each body that the shape overlaps, in byte order of the ids. Touching is no overlap.
 *
 * `distance` is the depth, `normal` the shortest way out and `point` on the body's surface. The hit of a mesh or a
 * heightfield is that of its deepest triangle. Only a sensor's closed mesh has an inside, which a shape leaves by the
 * triangle nearest to its centre. Under CC_ONE_WAY_TOP a one-way body is never overlapped. */
CC_API bool cc_world_overlap(const cc_world *world, const cc_body_def *shape, cc_vec3 position, cc_quat rotation,
                             const cc_filter *filter, cc_hit *hits, size_t capacity, size_t *count, cc_error *error);

/** The first body that the shape runs into, and how far it went until they touched. `distance` has no upper limit.
 *
 * A body that it slides along or leaves is no hit. One that it starts in by its radius or more, or by half of a box's
 * least side, is hit at distance 0 whichever way it goes, with the way out as the normal. */
CC_API bool cc_world_sweep(const cc_world *world, const cc_body_def *shape, cc_vec3 position, cc_quat rotation,
                           cc_vec3 direction, double distance, const cc_filter *filter, cc_hit *hit, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
