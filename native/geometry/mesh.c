#include "geometry/mesh.h"

void cc_shape_read_corners(const cc_shape *shape, const uint32_t *numbers, size_t count, cc_corners *corners) {
  CC_ASSERT(count <= CC_LOT);
  for (size_t i = 0; i < count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      cc_vec3 vertex = cc_shape_corner(shape, numbers[i], corner);
      corners->at[corner][0][i] = vertex.x;
      corners->at[corner][1][i] = vertex.y;
      corners->at[corner][2][i] = vertex.z;
    }
  }
}
