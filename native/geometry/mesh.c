#include "geometry/mesh.h"

#include "geometry/heightfield.h"
#include "geometry/packed_mesh.h"
#include "geometry/tree.h"

cc_vec3 cc_shape_unscaled_vertex(const cc_shape *shape, uint32_t number) {
  CC_ASSERT(number < shape->vertex_count);
  const cc_heightfield *field = shape->heightfield;
  if (field) {
    return cc_heightfield_vertex(field, (cc_grid_point){number % field->columns, number / field->columns});
  }
  return shape->mesh ? cc_packed_mesh_vertex(shape->mesh, number) : shape->hull_vertices[number];
}

uint32_t cc_shape_index(const cc_shape *shape, size_t corner) {
  CC_ASSERT(corner / 3 < shape->triangle_count);
  const cc_heightfield *field = shape->heightfield;
  if (field) {
    return cc_heightfield_index(field, cc_heightfield_corner(field, (uint32_t)(corner / 3), (int)(corner % 3)));
  }
  return shape->mesh ? cc_packed_mesh_index(shape->mesh, corner) : shape->hull_indices[corner];
}

/* Each stage is a loop of its own, so that none asks for each corner how the mesh is kept. */
static void read_mesh(const cc_packed_mesh *restrict mesh, const uint32_t *numbers, size_t count,
                      cc_corners *restrict corners) {
  corners->floats = mesh->floats;
  corners->doubles = mesh->doubles;
  for (size_t i = 0; i < count; i++) {
    CC_ASSERT(numbers[i] < mesh->kept_count);
    uint32_t vertices[3];
    cc_packed_mesh_triangle(mesh, numbers[i], vertices);
    for (int corner = 0; corner < 3; corner++) {
      corners->points[corner][i] = vertices[corner];
    }
  }
  for (size_t i = 0; mesh->points && i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      corners->points[corner][i] = cc_packed_mesh_point(mesh, corners->points[corner][i]);
    }
  }
}

static void read_hull(const cc_shape *hull, const uint32_t *numbers, size_t count, cc_corners *corners) {
  corners->floats = NULL;
  corners->doubles = hull->hull_vertices;
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      corners->points[corner][i] = hull->hull_indices[3 * numbers[i] + (uint32_t)corner];
    }
  }
}

static inline void work_out(cc_corners *corners, size_t triangle, int corner, cc_vec3 place) {
  uint32_t point = 3 * (uint32_t)triangle + (uint32_t)corner;
  corners->worked_out[point] = place;
  corners->points[corner][triangle] = point;
}

static void use_worked_out(cc_corners *corners) {
  corners->floats = NULL;
  corners->doubles = corners->worked_out;
}

static void read_heightfield(const cc_heightfield *field, const uint32_t *numbers, size_t count, cc_corners *corners) {
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      work_out(corners, i, corner, cc_heightfield_vertex(field, cc_heightfield_corner(field, numbers[i], corner)));
    }
  }
  use_worked_out(corners);
}

static void scale_corners(cc_corners *corners, size_t count, cc_vec3 scale) {
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      work_out(corners, i, corner, cc_times(cc_corner_of(corners, i, corner), scale));
    }
  }
  use_worked_out(corners);
}

static void repeat_last(cc_corners *corners, size_t count) {
  for (int corner = 0; corner < 3; corner++) {
    uint32_t *last = &corners->points[corner][count - 1];
    for (int lane = 1; lane < CC_WIDEST_LANES; lane++) {
      last[lane] = *last;
    }
  }
}

void cc_shape_read_corners(const cc_shape *shape, const uint32_t *numbers, size_t count, cc_corners *corners) {
  CC_ASSERT(count > 0 && count <= CC_LOT);
  if (shape->mesh) {
    read_mesh(shape->mesh, numbers, count, corners);
  } else if (shape->heightfield) {
    read_heightfield(shape->heightfield, numbers, count, corners);
  } else {
    read_hull(shape, numbers, count, corners);
  }
  if (cc_is_scaled(shape->scale)) {
    scale_corners(corners, count, shape->scale);
  }
  repeat_last(corners, count);
}

void cc_shape_visit_triangles(const cc_shape *shape, const cc_reach *reach, const double *limit,
                              cc_triangle_visitor *visit, void *context) {
  if (!shape->heightfield) {
    cc_tree_visit(shape->tree, reach, limit, visit, context);
    return;
  }
  cc_lot found;
  cc_lot_start(&found, limit, visit, context);
  cc_heightfield_walk(shape->heightfield, reach, &found);
  cc_lot_hand_over(&found);
}
