/* Saving the bodies that move, and putting them back. */
#ifndef CHARACTER_CONTROLLER_SAVING_H
#define CHARACTER_CONTROLLER_SAVING_H

#include "character_controller/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

/** All that changes about a kinematic or dynamic body. */
typedef struct cc_saved_body {
  cc_body_state now;
  cc_body_state start;  /**< As its last step began. */
  cc_body_state course; /**< The pose that `cc_world_move_to` gave it, while `drive` is 1. */
  int drive;            /**< 0: it keeps its velocity. 1: the next step ends at `course`. 2: the last step did. */
} cc_saved_body;

/** The kinematic and dynamic bodies that are no characters, in no set order. NULL past the last. */
CC_API cc_body *cc_world_moving_body_at(const cc_world *world, size_t index);

CC_API cc_saved_body cc_body_save(const cc_body *body);

/** Whether `cc_world_load_body` would take this. */
CC_API bool cc_body_check_saved(const cc_body *body, const cc_saved_body *saved, cc_error *error);

/** The same for a body that has yet to be added: a kinematic one, or else a dynamic one. */
CC_API bool cc_check_saved(const cc_saved_body *saved, bool kinematic, cc_error *error);

/** Puts a body back bit for bit. It is no teleport: its stamp and the world's revision stay. */
CC_API bool cc_world_load_body(cc_world *world, cc_body *body, const cc_saved_body *saved, cc_error *error);

/** What the engine keeps of a body beside that, such as its sleep. It is empty unless the engine moves the body. */
CC_API void cc_world_save_memory(const cc_world *world, const cc_body *body, cc_engine_memory *memory);

/** Whether `cc_world_load_memory` would take this. */
CC_API bool cc_check_memory(const cc_engine_memory *memory, cc_error *error);

/** Follows `cc_world_load_body`, which leaves the memory empty. With both, the world goes on exactly as it did. */
CC_API bool cc_world_load_memory(cc_world *world, cc_body *body, const cc_engine_memory *memory, cc_error *error);

/** The dynamic body that a character has pushed since the last step, or NULL. */
CC_API const cc_body *cc_world_pushed_by(const cc_world *world, const cc_body *character);
CC_API void cc_character_set_pushed(cc_body *character, const cc_body *pushed);

/** While pinned, a character keeps its place and support, so a copy can move under its id. Returns whether it was. */
CC_API bool cc_character_pin(cc_body *character, bool pinned);

/** How far any body moved in the last step, at most. Riders look that far for what may have hit them. */
CC_API double cc_world_furthest_step(const cc_world *world);

/** Ends a load. What follows depends only on what was loaded. */
CC_API bool cc_world_finish_load(cc_world *world, double furthest_step, cc_error *error);

#ifdef __cplusplus
}
#endif

#endif
