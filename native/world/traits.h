/* The traits that a body or a definition owns. */
#ifndef CC_WORLD_TRAITS_H
#define CC_WORLD_TRAITS_H

#include "character_controller/world.h"

/** Each is NULL or a block of its own. */
typedef struct cc_traits {
  const cc_surface *surface;
  const cc_volume *volume;
  const cc_value *user;
  const cc_material_surface *surfaces; /* In the order of their materials. */
  size_t surface_count;
} cc_traits;

static inline cc_traits cc_traits_of(const cc_body_def *def) {
  return (cc_traits){def->surface, def->volume, def->user, def->surfaces, def->surface_count};
}

static inline void cc_def_set_traits(cc_body_def *def, cc_traits traits) {
  def->surface = traits.surface;
  def->volume = traits.volume;
  def->user = traits.user;
  def->surfaces = traits.surfaces;
  def->surface_count = traits.surface_count;
}

/** Makes a checked copy. On failure there is nothing to free. */
bool cc_traits_copy(cc_traits *copy, cc_traits traits, cc_error *error);
void cc_traits_free(cc_traits traits);

/** Whether two copies hold the same. */
bool cc_traits_equal(cc_traits a, cc_traits b);

/** A copy's surface for this material, or NULL. */
const cc_surface *cc_traits_find_surface(cc_traits traits, const char *material);

/** Whether a material may have this name. An error calls it `field`. */
bool cc_check_material(const char *field, const char *name, cc_error *error);

/** Whether a body that is a sensor or not may have this volume, which may be NULL. */
bool cc_check_volume_owner(const cc_volume *volume, bool sensor, cc_error *error);

#endif
