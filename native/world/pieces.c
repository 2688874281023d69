#include "world/pieces.h"

#include "geometry/kernels.h"

void cc_pieces_keep(cc_pieces *pieces, int count) {
  CC_ASSERT(count <= pieces->triangles.count);
  pieces->first_triangle = pieces->triangles.count = count;
  pieces->open_face_count = count > 0 ? pieces->open_face_count : 0;
  cc_pieces_forget_rests(pieces);
}

static inline void drop_in_lanes(cc_pieces *pieces, int first, const cc_drop *drop) {
  const cc_kernels *kernels = cc_fastest_kernels();
  cc_batch *batch = &pieces->triangles;
  if (first + cc_in_whole_lanes(kernels, batch->count - first) > pieces->sealed_count) {
    cc_batch_seal(batch);
    pieces->sealed_count = batch->count + CC_WIDEST_LANES;
  }
  kernels->drop(batch, first, drop, &pieces->rests);
}

void cc_pieces_finish_drop(cc_pieces *pieces, const cc_drop *drop) {
  cc_batch *batch = &pieces->triangles;
  const int first = pieces->dropped_count;
  CC_ASSERT(pieces->open_face_count <= batch->count);
  if (pieces->open_face_count == batch->count) {
    cc_drop_on_planes(batch, first, drop, &pieces->rests);
  } else {
    drop_in_lanes(pieces, first, drop);
  }
  pieces->dropped = (cc_drop){drop->x, drop->z, drop->radius, drop->side};
  pieces->dropped_count = batch->count;
}

static bool show_when_full(cc_filling *filling) {
  filling->overflowed = true;
  if (filling->question) {
    cc_pieces_show(filling->pieces, filling->question);
  }
  return filling->question != NULL;
}

bool cc_make_room_for_triangles(cc_filling *filling) {
  CC_ASSERT(filling->kept < CC_BATCH_TRIANGLES);
  if (!show_when_full(filling)) {
    return false;
  }
  cc_pieces_keep(filling->pieces, filling->kept);
  return true;
}

void cc_add_round(cc_filling *filling, const cc_round *round, const cc_body *body) {
  cc_pieces *pieces = filling->pieces;
  if (pieces->round_count == CC_PIECES_ROUNDS) {
    if (!show_when_full(filling)) {
      return;
    }
    pieces->first_round = pieces->round_count = 0;
  }
  pieces->least_flatness = -FLT_MAX;
  pieces->rounds[pieces->round_count] = *round;
  pieces->round_bodies[pieces->round_count++] = body;
}
