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

/** A body's geometry, in the body's own frame. Read a vertex with `cc_shape_vertex`, which scales it. */
typedef struct cc_shape {
  cc_shape_kind kind;
  cc_vec3 low, high;  /**< Its bounds. A box is its bounds. */
  double radius;      /**< Sphere, capsule, cylinder. */
  double half_length; /**< Along Y: of a cylinder, or of a capsule without its caps. */
  cc_vec3 *vertices;  /**< Hull, mesh, heightfield. Bodies of any scale share them. */
  uint32_t *indices;  /**< Three to a triangle, each with area. A hull's run anticlockwise seen from outside. */
  uint32_t vertex_count, triangle_count;
  cc_vec3 scale;              /**< Of the vertices. Everything else is scaled already. */
  const struct cc_tree *tree; /**< For `cc_shape_visit_triangles`. */
  uint64_t digest;            /**< A hash of the kind, the triangles and the scale. */
} cc_shape;

static inline cc_vec3 cc_shape_vertex(const cc_shape *shape, uint32_t number) {
  const cc_vec3 *given = &shape->vertices[number];
  cc_vec3 vertex = {given->x * shape->scale.x, given->y * shape->scale.y, given->z * shape->scale.z};
  return vertex;
}

/** Corner 0, 1 or 2 of a triangle. */
static inline cc_vec3 cc_shape_corner(const cc_shape *shape, size_t triangle, int corner) {
  return cc_shape_vertex(shape, shape->indices[3 * triangle + (size_t)corner]);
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
