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

static inline void set_corner(cc_corners *corners, size_t triangle, int corner, cc_vec3 vertex) {
  corners->at[corner][0][triangle] = vertex.x;
  corners->at[corner][1][triangle] = vertex.y;
  corners->at[corner][2][triangle] = vertex.z;
}

/* Each stage is a loop of its own, so that none asks for each corner how the mesh is kept. */
static void read_mesh(const cc_packed_mesh *mesh, const uint32_t *numbers, size_t count, cc_corners *corners) {
  uint32_t points[CC_LOT][3];
  for (size_t i = 0; i < count; i++) {
    CC_ASSERT(numbers[i] < mesh->kept_count);
    cc_packed_reader indices = cc_packed_list_row(mesh->indices, numbers[i], 3);
    for (int corner = 0; corner < 3; corner++) {
      points[i][corner] = cc_packed_next(&indices);
    }
  }
  for (size_t i = 0; mesh->points && i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      points[i][corner] = cc_packed_list_at(mesh->points, points[i][corner]);
    }
  }
  for (size_t i = 0; mesh->floats && i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      set_corner(corners, i, corner, cc_packed_mesh_float_point(mesh, points[i][corner]));
    }
  }
  for (size_t i = 0; mesh->doubles && i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      set_corner(corners, i, corner, mesh->doubles[points[i][corner]]);
    }
  }
}

static void read_heightfield(const cc_heightfield *field, const uint32_t *numbers, size_t count, cc_corners *corners) {
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      set_corner(corners, i, corner, cc_heightfield_vertex(field, cc_heightfield_corner(field, numbers[i], corner)));
    }
  }
}

static void read_hull(const cc_shape *hull, const uint32_t *numbers, size_t count, cc_corners *corners) {
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      set_corner(corners, i, corner, hull->hull_vertices[hull->hull_indices[3 * numbers[i] + (uint32_t)corner]]);
    }
  }
}

void cc_shape_read_corners(const cc_shape *shape, const uint32_t *numbers, size_t count, cc_corners *corners) {
  CC_ASSERT(count <= CC_LOT);
  if (shape->mesh) {
    read_mesh(shape->mesh, numbers, count, corners);
  } else if (shape->heightfield) {
    read_heightfield(shape->heightfield, numbers, count, corners);
  } else {
    read_hull(shape, numbers, count, corners);
  }
  if (cc_is_scaled(shape->scale)) {
    for (size_t i = 0; i < count; i++) {
      for (int corner = 0; corner < 3; corner++) {
        set_corner(corners, i, corner, cc_times(cc_corner_of(corners, i, corner), shape->scale));
      }
    }
  }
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
