/* Values that every part of the C API shares. Units are metres, seconds, kilograms and degrees. */
#ifndef CHARACTER_CONTROLLER_TYPES_H
#define CHARACTER_CONTROLLER_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On Windows, whatever uses the DLL defines CC_DLL. The CMake targets and the pkg-config files do. */
#ifndef CC_API
#if defined(_WIN32) && defined(CC_BUILDING_DLL)
#define CC_API __declspec(dllexport)
#elif defined(_WIN32) && defined(CC_DLL)
#define CC_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CC_API __attribute__((visibility("default")))
#else
#define CC_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The limits. A call that would pass one is refused. */
#define CC_MAX_COORDINATE 1e6    /**< m from the origin, on each axis */
#define CC_MAX_TRAVEL 1e3        /**< m in one resolve, probe or capsule sweep */
#define CC_MAX_TRIANGLES 5000000 /**< in one body */
#define CC_MAX_BODIES 100000     /**< in one world */
#define CC_MAX_ID_LENGTH 255     /**< bytes */
#define CC_MIN_SIZE 1e-6         /**< m: a size, radius, height or cell size. The most is twice CC_MAX_COORDINATE. */
#define CC_MIN_CAPSULE_RADIUS 0.01
#define CC_MAX_CAPSULE_HEIGHT 100.0

typedef struct cc_vec3 {
  double x, y, z;
} cc_vec3;

typedef struct cc_quat {
  double x, y, z, w;
} cc_quat;

typedef enum cc_shape_kind {
  CC_SHAPE_BOX,
  CC_SHAPE_SPHERE,
  CC_SHAPE_CAPSULE,
  CC_SHAPE_CYLINDER,
  CC_SHAPE_HULL,
  CC_SHAPE_MESH,
  CC_SHAPE_HEIGHTFIELD
} cc_shape_kind;

/** The vertices and indices of a mesh that has been built, in a compact form. */
typedef struct cc_packed_mesh cc_packed_mesh;

/** A body's geometry, in the body's own frame. Read the triangles of a hull, mesh or heightfield with the calls below.
 * Each has area, and a hull's run anticlockwise seen from outside. */
typedef struct cc_shape {
  cc_shape_kind kind;
  cc_vec3 low, high;  /**< Its bounds. A box is its bounds. */
  double radius;      /**< Sphere, capsule, cylinder. */
  double half_length; /**< Along Y: of a cylinder, or of a capsule without its caps. */
  uint32_t vertex_count, triangle_count;
  cc_vec3 scale;   /**< Of the vertices, which bodies of any scale share. Everything else is scaled already. */
  uint64_t digest; /**< A hash of the kind, the triangles and the scale. */

  /* How each kind keeps its triangles. What does not apply is NULL. */
  cc_vec3 *hull_vertices;
  uint32_t *hull_indices;
  const cc_packed_mesh *mesh;
  const struct cc_heightfield *heightfield;
  const struct cc_tree *tree; /* Hull, mesh. */
} cc_shape;

/** The number of the vertex at a corner. Corners are counted three to a triangle. */
CC_API uint32_t cc_shape_index(const cc_shape *shape, size_t corner);

CC_API cc_vec3 cc_shape_unscaled_vertex(const cc_shape *shape, uint32_t number);

static inline cc_vec3 cc_shape_vertex(const cc_shape *shape, uint32_t number) {
  cc_vec3 given = shape->hull_vertices ? shape->hull_vertices[number] : cc_shape_unscaled_vertex(shape, number);
  cc_vec3 vertex = {given.x * shape->scale.x, given.y * shape->scale.y, given.z * shape->scale.z};
  return vertex;
}

/** Corner 0, 1 or 2 of a triangle, scaled. */
static inline cc_vec3 cc_shape_corner(const cc_shape *shape, size_t triangle, int corner) {
  size_t place = 3 * triangle + (size_t)corner;
  return cc_shape_vertex(shape, shape->hull_indices ? shape->hull_indices[place] : cc_shape_index(shape, place));
}

typedef struct cc_bounds {
  cc_vec3 low, high;
} cc_bounds;

/** A box that moves from `centre` by `travel`: with no travel a region, with no size a ray. */
typedef struct cc_reach {
  cc_vec3 centre, half, travel;
} cc_reach;

typedef void cc_triangle_visitor(void *context, const uint32_t *triangles, size_t count);

/** What `cc_engine.visit_triangles` (engine.h) must do, for a shape that the world gave. */
CC_API void cc_shape_visit_triangles(const cc_shape *shape, const cc_reach *reach, const double *limit,
                                     cc_triangle_visitor *visit, void *context);

/** A shape that bodies share: see shapes.h. */
typedef struct cc_shared_shape cc_shared_shape;

/** Why a call returned false: the field, what was wanted and what came. Every `error` argument may be NULL. */
typedef struct cc_error {
  char message[512];
} cc_error;

typedef struct cc_world cc_world;

/** A body of a world. The pointer is good until the body is removed. */
typedef struct cc_body cc_body;

/** Where a query met a body. `body` is NULL when it met nothing. */
typedef struct cc_hit {
  const cc_body *body;
  cc_vec3 point;
  cc_vec3 normal;
  double distance;   /**< How far the probe went; for an overlap, how deep it is. */
  uint32_t triangle; /**< Of a mesh or a heightfield, as they were given and from 1. Otherwise 0. */
} cc_hit;

/** What a one-way body is to a ray, a sweep or an overlap. The resolver never takes one as solid. */
typedef enum cc_one_way {
  CC_ONE_WAY_SOLID, /**< Like any other body. */
  CC_ONE_WAY_TOP,   /**< Met only from above, as a character meets it. */
  CC_ONE_WAY_NONE   /**< Never seen. */
} cc_one_way;

/** Which bodies a query sees: those whose group is in `mask` and whose mask has a bit of `group`. */
typedef struct cc_filter {
  uint32_t group, mask;
  bool sensors;                 /**< Whether sensors are seen too. */
  const cc_body *self;          /**< Never seen. May be NULL. */
  const cc_body *const *ignore; /**< Never seen either. */
  size_t ignore_count;
  cc_one_way one_way;
  cc_vec3 up; /**< What is above to a ray, of any length. Zero means +Y. A capsule has its own. */
} cc_filter;

/** A filter that sees every body but the sensors. */
static inline cc_filter cc_filter_defaults(void) {
  cc_filter filter = {UINT32_MAX, UINT32_MAX, false, NULL, NULL, 0, CC_ONE_WAY_SOLID, {0, 0, 0}};
  return filter;
}

#ifdef __cplusplus
}
#endif

#endif
