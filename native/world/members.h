/* Crowds as a world holds them.
 *
 * One character stands for a whole crowd. It has the crowd's id, so filters and supports can name it, but it is in no
 * list of the store and no query meets it. Queries meet the members, which are copies of it with an `index`. */
#ifndef CC_WORLD_MEMBERS_H
#define CC_WORLD_MEMBERS_H

#include "world/body.h"

/** What all the members of a crowd have alike. */
typedef struct cc_uniform {
  double radius, height;
  cc_vec3 up; /* Of unit length. */
  uint32_t group, mask;
} cc_uniform;

/** Adds a crowd with no members, and gives the character that stands for it. */
cc_body *cc_members_new(cc_world *world, const char *id, cc_error *error);
void cc_members_free(cc_world *world, cc_body *crowd);

size_t cc_members_count(const cc_body *crowd);

/** Makes room for `count` members, so that the calls below cannot fail. */
bool cc_members_reserve(cc_body *crowd, size_t count, cc_error *error);

/** Where a member's feet are, and the key of the body that it moves along with, or 0. */
typedef cc_vec3 cc_member_reader(const void *context, size_t index, uint64_t *support_key);

/** Replaces all the members. */
void cc_members_place(cc_body *crowd, const cc_uniform *uniform, size_t count, cc_member_reader *read,
                      const void *context);

/** Puts one member elsewhere, or adds a last one. */
void cc_members_put(cc_body *crowd, size_t index, cc_member_reader *read, const void *context);

/** Drops those from `count` on. */
void cc_members_cut(cc_body *crowd, size_t count);

/** All the crowds of a world, as they were at one time. NULL stands for none. */
typedef struct cc_muster cc_muster;

/** A crowd that has not changed since it was last taken takes no more memory. False when memory ran out. */
bool cc_muster_take(cc_muster **muster, const cc_world *world);
void cc_muster_free(cc_muster *muster);

/** The crowds of a moment in the past: `back` is the share of the way from `last` to `before`. */
typedef struct cc_past_crowds {
  const cc_muster *last, *before;
  double back;
} cc_past_crowds;

/** Visits at least the members that `reach` touches, but not those of a crowd that `filter` names. `past` is NULL for
 * the present. */
void cc_visit_members(const cc_world *world, const cc_past_crowds *past, const cc_reach *reach, const double *limit,
                      const cc_filter *filter, cc_body_visitor *visit, void *context);

/** The member of a crowd whose surface is nearest to a point; NULL if none is within a metre. */
const cc_body *cc_member_near(const cc_world *world, const cc_body *crowd, cc_vec3 point);

#endif
