/* A hit as Lua sees it: one userdata that holds its own id and material, and so outlives its body and its world. */
#ifndef CCL_HIT_H
#define CCL_HIT_H

#include "lua/binding.h"

typedef struct ccl_hit {
  cc_vec3 point, normal;
  double distance;
  uint32_t triangle, index;
  bool sliding, blocked;
  uint8_t id_length;                /* 0 when nothing was hit. */
  uint8_t material_length;          /* 0 for none. */
  char names[2 * CC_MAX_ID_LENGTH]; /* The id and then the material. A userdata ends where they do. */
} ccl_hit;

/** Gives a hit its id and its material, which may be NULL. A name that is too long counts as none. */
void ccl_name_hit(ccl_hit *hit, const char *id, const char *material);

/** Copies a hit out of its world. Copy every hit of a call before pushing the first. */
void ccl_copy_hit(ccl_hit *copy, const cc_hit *hit, bool sliding, bool blocked);

/** Pushes the hit, or nil. */
void ccl_push_hit(lua_State *L, const ccl_hit *hit);

/** Pushes a resolve's ground, wall and ceiling hits, and returns 3. */
int ccl_push_hits(lua_State *L, const cc_result *result);

/** `ccl_copy_hit` for a list. Copy every hit before pushing any, as that may run a script that removes a body. */
void ccl_copy_hits(ccl_hit *copies, const cc_hit *hits, size_t count);

void ccl_push_hit_list(lua_State *L, const ccl_hit *copies, size_t count);

/** Pushes a call's only hit, or nil, and returns 1. */
int ccl_return_hit(lua_State *L, const cc_hit *hit, bool sliding);

#endif
