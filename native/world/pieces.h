/* Surfaces that are ready for the exact tests, and the questions that are put to them. All is in the local frame. */
#ifndef CC_WORLD_PIECES_H
#define CC_WORLD_PIECES_H

#include "geometry/round.h"
#include "geometry/sieve.h"
#include "world/body.h"

enum { CC_PIECES_ROUNDS = 32 };

/* m. A cut face reaches this far past the region, so that nothing in the region feels the cut. */
#define CC_CUT_MARGIN 0.05

/** Where a piece came from. */
typedef struct cc_source {
  const cc_body *body;
  uint32_t number; /* Of the triangle in its body. */
  bool one_sided;  /* The face of a solid, with its normal outward. */
} cc_source;

/** As many surfaces as fit the buffers. */
typedef struct cc_pieces {
  int first_triangle, first_round; /* The visitor has seen those before these. */
  int open_face_count;             /* Of the triangles, those that are floors or ceilings with no edge in the region. */
  int round_count;
  float least_flatness; /* No piece gives a foot a surface whose normal has less of an upward part. */
  cc_drop dropped;      /* What `rests` holds, */
  int dropped_count;    /* and for how many of the triangles. */
  int sealed_count;     /* The columns hold numbers up to here, which may be past the last triangle. */
  cc_batch triangles;
  cc_source sources[CC_BATCH_TRIANGLES];
  cc_rests rests;
  cc_round rounds[CC_PIECES_ROUNDS];
  const cc_body *round_bodies[CC_PIECES_ROUNDS];
} cc_pieces;

typedef void cc_pieces_visitor(void *context, cc_pieces *pieces);

/** A search among the pieces. Its visitor is shown at least those that pass its sieve, in one or several turns, and
 * some of them more than once. It may raise the sieve's level as it goes. */
typedef struct cc_question {
  const cc_sieve *sieve;
  cc_pieces_visitor *visit;
  void *context;
} cc_question;

/** Pieces while they are being added to. */
typedef struct cc_filling {
  cc_pieces *pieces;
  cc_vec3 low, high;           /* The region that they are for. */
  const cc_question *question; /* Is shown them when they are full, and they then make room. May be NULL. */
  int kept;                    /* How many triangles stay when they do. */
  bool overflowed;
} cc_filling;

static inline void cc_pieces_forget_rests(cc_pieces *pieces) {
  pieces->dropped_count = 0;
  pieces->rests.ranking = cc_no_ranking();
}

static inline void cc_pieces_clear(cc_pieces *pieces) {
  pieces->first_triangle = pieces->first_round = 0;
  pieces->triangles.count = pieces->open_face_count = pieces->round_count = 0;
  pieces->least_flatness = FLT_MAX;
  pieces->dropped = (cc_drop){0};
  pieces->sealed_count = 0;
  cc_pieces_forget_rests(pieces);
}

/** Shows a question's visitor the pieces that it has not seen. */
static inline void cc_pieces_show(cc_pieces *pieces, const cc_question *question) {
  question->visit(question->context, pieces);
  pieces->first_triangle = pieces->triangles.count;
  pieces->first_round = pieces->round_count;
}

/** Forgets all but the first triangles, which must be none or hold all the open faces. */
void cc_pieces_keep(cc_pieces *pieces, int count);

/** Drops a sphere on the triangles from `dropped_count` on. */
void cc_pieces_finish_drop(cc_pieces *pieces, const cc_drop *drop);

/** Where a sphere rests on each triangle. The same drop is not worked out twice in a row. */
static inline const cc_rests *cc_pieces_drop(cc_pieces *pieces, const cc_drop *drop) {
  CC_ASSERT(drop->radius > 0 && fabsf(drop->side) == 1);
  if (!cc_is_same_drop(&pieces->dropped, drop)) {
    cc_pieces_forget_rests(pieces);
  }
  if (pieces->dropped_count < pieces->triangles.count) {
    cc_pieces_finish_drop(pieces, drop);
  }
  return &pieces->rests;
}

/** Whether they are all triangles, on which the sieve's drop rests no higher than its level. */
static inline bool cc_pieces_lie_under(cc_pieces *pieces, const cc_sieve *sieve) {
  return CC_USUALLY(pieces->round_count == 0) &&
         CC_USUALLY(cc_pieces_drop(pieces, &sieve->drop)->ranking.level <= sieve->level);
}

/** Shows full pieces to the question and forgets those that are not kept. False when there is no question. */
bool cc_make_room_for_triangles(cc_filling *filling);

/** Whether there is room for a triangle, or could be made. */
static inline bool cc_has_room(cc_filling *filling) {
  return CC_USUALLY(filling->pieces->triangles.count < CC_BATCH_TRIANGLES) || cc_make_room_for_triangles(filling);
}

/** For a triangle that has just been put in the batch. */
static inline void cc_note_source(cc_pieces *pieces, int index, cc_source source) {
  float upward = pieces->triangles.normal[1][index];
  pieces->sources[index] = source;
  pieces->least_flatness = glm_min(pieces->least_flatness, source.one_sided ? upward : fabsf(upward));
}

static inline void cc_add_triangle(cc_filling *filling, const cc_vec3 corners[3], cc_vec3 normal, cc_source source) {
  cc_pieces *pieces = filling->pieces;
  if (cc_has_room(filling)) {
    cc_triangle triangle = {cc_narrow(corners[0]), cc_narrow(corners[1]), cc_narrow(corners[2]), cc_narrow(normal),
                            (float)cc_dot(normal, corners[0])};
    cc_batch_add(&pieces->triangles, &triangle);
    cc_note_source(pieces, pieces->triangles.count - 1, source);
  }
}

static inline void cc_add_fan(cc_filling *filling, const cc_vec3 *corners, int count, cc_vec3 normal,
                              cc_source source) {
  for (int i = 2; i < count; i++) {
    const cc_vec3 triangle[3] = {corners[0], corners[i - 1], corners[i]};
    cc_add_triangle(filling, triangle, normal, source);
  }
}

void cc_add_round(cc_filling *filling, const cc_round *round, const cc_body *body);

/** An order of pieces that does not depend on how the world was built. */
static inline bool cc_source_before(cc_source a, cc_source b) {
  return a.body->key != b.body->key ? a.body->key < b.body->key : a.number < b.number;
}

#endif
