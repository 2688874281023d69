#include "world/traits.h"

#include "world/error.h"
#include "world/keys.h"
#include "world/value.h"

#include <stdlib.h>
#include <string.h>

bool cc_check_material(const char *field, const char *name, cc_error *error) {
  size_t length = name ? strlen(name) : 0;
  return (length > 0 && length <= CC_MAX_ID_LENGTH) ||
         cc_fail(error, "%s: expected a material's name of 1 to %d bytes, got %zu", field, CC_MAX_ID_LENGTH, length);
}

bool cc_check_volume_owner(const cc_volume *volume, bool sensor, cc_error *error) {
  return !volume || sensor || cc_fail(error, "volume: expected a body with sensor = true, got a solid one");
}

static bool check_surfaces(cc_traits traits, size_t *name_bytes, cc_error *error) {
  if (traits.surface_count > CC_MAX_MATERIALS || (traits.surface_count > 0 && !traits.surfaces)) {
    return cc_fail(error, "surfaces: expected a list of at most %d, got %zu", CC_MAX_MATERIALS, traits.surface_count);
  }
  for (size_t i = 0; i < traits.surface_count; i++) {
    const cc_material_surface *each = &traits.surfaces[i];
    cc_error cause;
    if (!cc_check_material("surfaces", each->material, error)) {
      return false;
    }
    if (!cc_check_keys(cc_surface_keys, &each->surface, "", &cause)) {
      return cc_fail(error, "surfaces.%s.%s", each->material, cause.message);
    }
    *name_bytes += strlen(each->material) + 1;
  }
  return true;
}

static int compare_materials(const void *a, const void *b) {
  return strcmp(((const cc_material_surface *)a)->material, ((const cc_material_surface *)b)->material);
}

static bool copy_surfaces(cc_traits *copy, cc_traits traits, size_t name_bytes, cc_error *error) {
  size_t count = traits.surface_count;
  if (count == 0) {
    return true;
  }
  cc_material_surface *surfaces = malloc(count * sizeof *surfaces + name_bytes);
  if (!surfaces) {
    return cc_fail(error, "out of memory for %zu surfaces", count);
  }
  copy->surfaces = surfaces;
  copy->surface_count = count;
  char *names = (char *)(surfaces + count);
  for (size_t i = 0; i < count; i++) {
    size_t bytes = strlen(traits.surfaces[i].material) + 1;
    surfaces[i] = (cc_material_surface){memcpy(names, traits.surfaces[i].material, bytes), traits.surfaces[i].surface};
    names += bytes;
  }
  qsort(surfaces, count, sizeof *surfaces, compare_materials);
  for (size_t i = 1; i < count; i++) {
    if (compare_materials(&surfaces[i - 1], &surfaces[i]) == 0) {
      return cc_fail(error, "surfaces: expected each material once, got \"%s\" twice", surfaces[i].material);
    }
  }
  return true;
}

static void *duplicate(const void *part, size_t size, cc_error *error) {
  void *copy = malloc(size);
  if (!copy) {
    cc_fail(error, "out of memory for a surface or a volume");
    return NULL;
  }
  return memcpy(copy, part, size);
}

static bool copy_parts(cc_traits *copy, cc_traits traits, cc_error *error) {
  copy->surface = traits.surface ? duplicate(traits.surface, sizeof *traits.surface, error) : NULL;
  copy->volume = traits.volume ? duplicate(traits.volume, sizeof *traits.volume, error) : NULL;
  copy->user = traits.user ? cc_value_copy(traits.user, error) : NULL;
  return !copy->surface == !traits.surface && !copy->volume == !traits.volume && !copy->user == !traits.user;
}

bool cc_traits_copy(cc_traits *copy, cc_traits traits, cc_error *error) {
  size_t name_bytes = 0;
  cc_traits made = {0};
  if (!cc_check_keys(cc_surface_keys, traits.surface, "surface.", error) ||
      !cc_check_keys(cc_volume_keys, traits.volume, "volume.", error) || !check_surfaces(traits, &name_bytes, error) ||
      !copy_parts(&made, traits, error) || !copy_surfaces(&made, traits, name_bytes, error)) {
    cc_traits_free(made);
    return false;
  }
  *copy = made;
  return true;
}

void cc_traits_free(cc_traits traits) {
  free((void *)traits.surface);
  free((void *)traits.volume);
  free((void *)traits.user);
  free((void *)traits.surfaces);
}

bool cc_traits_equal(cc_traits a, cc_traits b) {
  bool equal = a.surface_count == b.surface_count && cc_keys_equal(cc_surface_keys, a.surface, b.surface) &&
               cc_keys_equal(cc_volume_keys, a.volume, b.volume) && cc_value_equal(a.user, b.user);
  for (size_t i = 0; equal && i < a.surface_count; i++) {
    equal = compare_materials(&a.surfaces[i], &b.surfaces[i]) == 0 &&
            cc_keys_equal(cc_surface_keys, &a.surfaces[i].surface, &b.surfaces[i].surface);
  }
  return equal;
}

const cc_surface *cc_traits_find_surface(cc_traits traits, const char *material) {
  if (!material || traits.surface_count == 0) {
    return NULL;
  }
  const cc_material_surface wanted = {.material = material};
  const cc_material_surface *found =
      bsearch(&wanted, traits.surfaces, traits.surface_count, sizeof wanted, compare_materials);
  return found ? &found->surface : NULL;
}
