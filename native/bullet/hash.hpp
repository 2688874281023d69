// Hashes that are the same in every process, as a snapshot holds them.
#ifndef CC_BULLET_HASH_HPP
#define CC_BULLET_HASH_HPP

#include "character_controller/types.h"

#include <cstring>

namespace cc {

inline uint64_t mixed(uint64_t hash, double value) {
  uint64_t bits = 0;
  value += 0.0; // Makes -0 into 0.
  std::memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32);
}

inline uint64_t mixed(uint64_t hash, cc_vec3 v) {
  return mixed(mixed(mixed(hash, v.x), v.y), v.z);
}

// Tells apart shapes that have the same bounds, such as a terrain before and after a crater is dug in it.
inline uint64_t hash_of_form(const cc_shape &shape) {
  uint64_t hash = mixed(1, double(shape.kind));
  for (size_t i = 0; i < shape.vertex_count; i++) {
    hash = mixed(hash, shape.vertices[i]);
  }
  for (size_t i = 0; i < 3 * size_t(shape.triangle_count); i++) {
    hash = mixed(hash, double(shape.indices[i]));
  }
  return hash;
}

} // namespace cc

#endif
