/* Hashes that are the same in every process and every release, as a snapshot holds them. */
#ifndef CC_GEOMETRY_HASH_H
#define CC_GEOMETRY_HASH_H

#include "character_controller/types.h"

#include <string.h>

static inline uint64_t cc_hash_mix(uint64_t hash, double value) {
  uint64_t bits = 0;
  value += 0.0; /* Makes -0 into 0. */
  memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32);
}

static inline uint64_t cc_hash_mix_vector(uint64_t hash, cc_vec3 v) {
  return cc_hash_mix(cc_hash_mix(cc_hash_mix(hash, v.x), v.y), v.z);
}

/** Tells apart shapes that have the same bounds, such as a terrain before and after a crater is dug in it. It leaves
 * out the scale, which an instance can mix in without reading the triangles again. */
static inline uint64_t cc_shape_digest(const cc_shape *shape) {
  uint64_t hash = cc_hash_mix(1, (double)shape->kind);
  for (uint32_t i = 0; i < shape->vertex_count; i++) {
    hash = cc_hash_mix_vector(hash, cc_shape_unscaled_vertex(shape, i));
  }
  for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++) {
    hash = cc_hash_mix(hash, (double)cc_shape_index(shape, i));
  }
  return hash;
}

#endif
