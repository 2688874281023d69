/* A config table as a cc_config. */
#ifndef CCL_CONFIG_H
#define CCL_CONFIG_H

#include "lua/api/filter.h"
#include "resolver/own_move.h"

typedef enum ccl_edge_guard { CCL_GUARD_NEVER, CCL_GUARD_CROUCHING, CCL_GUARD_ALWAYS } ccl_edge_guard;

/** A userdata. With `has_ignore`, its user value is that set. */
typedef struct ccl_config_object {
  cc_config config;
  double skin_width, max_slope_angle; /* As they were given: characters of several sizes shape one object. */
  cc_own_gravity gravity;             /* For a spawned character, */
  double max_fall_speed;              /* as is this, */
  bool guards_a_crouch;               /* and this. */
  uint32_t group, mask;
  bool has_group, has_mask, has_ignore;
} ccl_config_object;

ccl_config_object *ccl_check_config_object(lua_State *L, int index);

/** `ccl_check_config_filter` for the object at `index`. */
void ccl_check_object_filter(lua_State *L, int index, const ccl_config_object *object, int self_id, ccl_filter *filter);

/** Gives a config the capsule and the slope limit that a spawned character has now. */
static inline void ccl_shape_config(cc_config *config, double skin_width, double radius, double height,
                                    double max_slope_angle) {
  config->radius = radius;
  config->height = height;
  config->max_slope_angle = max_slope_angle;
  /* A capsule that waits to grow may be thinner than its tuning's skin. */
  config->skin_width = skin_width < radius ? skin_width : radius / 2;
}

/** A flag, or one of a tuning's words. Only a spawned character crouches. */
ccl_edge_guard ccl_check_edge_guard(lua_State *L, int index, int type);

/** How many values `ccl_check_config` and then `ccl_check_config_filter` may have on the stack. */
enum { CCL_CONFIG_STACK = 32 };

/** Reads a config table, all but its filter. It checks types; the resolver checks ranges. What it reads stays on the
 * stack. */
void ccl_check_config(lua_State *L, ccl_record table, cc_config *config);

#endif
