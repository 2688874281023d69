/* What a snapshot says of a body apart from its id and its movement, and the geometry that it may carry. */
#ifndef CC_WORLD_DESIGN_H
#define CC_WORLD_DESIGN_H

#include "world/body.h"
#include "world/packing.h"

/** All that equal bodies have in common. Only `def` and `digest` show in a hash. */
typedef struct cc_design {
  cc_body_def def;  /* Without an id, a pose, lists or a shared shape. Its `scale` is that of an instance. */
  uint64_t digest;  /* The `cc_geometry.digest` of its shape. */
  uint32_t outline; /* With a made-up id, `cc_outline_of` its shape. */
  bool shared, made_up_id, added_in_play, mirrored;
  bool only_motion; /* Format 1 said nothing of a body but that, and its outline. */
} cc_design;

/** It points into the body. */
cc_design cc_design_of(const cc_body *body);

/** A hash of the kind and the size of a shape, which mostly ignores the last bits that machines differ in. */
uint32_t cc_outline_of(const cc_shape *shape);

/** Whether the body differs only in what its setters change. */
bool cc_design_matches(const cc_design *design, const cc_body *body);

void cc_pack_design(cc_packer *to, const cc_design *design, bool for_hash);

/** A checked design that owns its traits, for `cc_design_free`. On failure there is nothing to free. */
bool cc_unpack_design(cc_unpacker from, cc_design *design, cc_error *error);
void cc_design_free(cc_design *design);

/** Of a hull, a mesh or a heightfield: how many numbers `cc_pack_geometry` writes, near enough. */
size_t cc_geometry_size(const cc_body_def *given);
void cc_pack_geometry(cc_packer *to, const cc_body_def *given);

/** A new shape, which the caller holds. */
cc_shared_shape *cc_unpack_geometry(cc_unpacker from, cc_error *error);

#endif
