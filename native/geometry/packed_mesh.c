#include "geometry/packed_mesh.h"

#include "geometry/hash.h"

#include <stdlib.h>
#include <string.h>

/* A search for a point ends here, and the point counts as new. So points that hash alike cost memory, not time. */
enum { MOST_PROBES = 32 };

/* Indices that take no more are kept whole. Fewer: ordered meshes are slower to read, for little saving. More: a mesh
 * whose triangles are in no order passes 24 bytes for each. */
enum { FEW_INDEX_BITS = 14 };

/* The points that a mesh keeps, and which of them each vertex is. Without `numbers` they are its vertices. */
typedef struct points {
  const cc_vec3 *places;
  const uint32_t *numbers;
  size_t count;
} points;

/* Exporters repeat a vertex for each face or normal that it has. A surface without repeats has about one vertex to two
 * triangles, and is not searched. */
static bool may_repeat(const cc_mesh_lists *lists) {
  return 4 * (size_t)lists->vertex_count > 3 * (size_t)lists->kept_count;
}

/* Lists the distinct points in one block, for `free`, that starts with their places. None when memory ran out. */
static points find_points(const cc_vec3 *vertices, size_t count) {
  size_t slot_count = 2;
  while (slot_count < count + count / 2) {
    slot_count *= 2;
  }
  cc_vec3 *places = malloc(count * (sizeof *places + sizeof(uint32_t)) + slot_count * sizeof(uint32_t));
  if (!places) {
    return (points){0};
  }
  uint32_t *numbers = (uint32_t *)(void *)(places + count);
  uint32_t *slots = memset(numbers + count, 0, slot_count * sizeof *slots); /* A point's number from 1, or 0. */
  uint32_t found = 0;
  for (size_t i = 0; i < count; i++) {
    size_t slot = (size_t)cc_hash_mix_vector(0, vertices[i]) & (slot_count - 1);
    int probes = 0;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): -0 must not become 0. */
    while (slots[slot] != 0 && memcmp(&places[slots[slot] - 1], &vertices[i], sizeof *places) != 0) {
      slot = (slot + 1) & (slot_count - 1);
      slots[slot] = ++probes < MOST_PROBES ? slots[slot] : 0;
    }
    if (slots[slot] == 0) {
      places[found++] = vertices[i];
      slots[slot] = found;
    }
    numbers[i] = slots[slot] - 1;
  }
  return (points){places, numbers, found};
}

static bool are_floats(const double *coordinates, size_t count) {
  size_t i = 0;
  while (i < count && (float)coordinates[i] == coordinates[i]) {
    i++;
  }
  return i == count;
}

static const float *write_floats(float *floats, const double *coordinates, size_t count) {
  for (size_t i = 0; i < count; i++) {
    floats[i] = (float)coordinates[i];
  }
  return floats;
}

/* What the mesh's `indices` and `steps` are packed from. */
typedef struct corners {
  const uint32_t *indices, *steps;
  size_t index_count, step_count;
  size_t index_bytes, step_bytes;
} corners;

static corners whole_corners(const cc_mesh_lists *lists) {
  size_t count = 3 * ((size_t)lists->kept_count + lists->dropped_count);
  return (corners){
      .indices = lists->indices, .index_count = count, .index_bytes = cc_packed_list_size(lists->indices, count)};
}

/* `room` is as large as the indices. */
static corners stepped_corners(const corners *whole, uint32_t *room) {
  const size_t count = whole->index_count / 3;
  uint32_t *steps = room + count;
  for (size_t i = 0; i < count; i++) {
    const uint32_t *vertices = &whole->indices[3 * i];
    room[i] = vertices[0];
    steps[2 * i] = (vertices[1] - vertices[0] + CC_NO_STEP) & CC_STEP_MASK;
    steps[2 * i + 1] = (vertices[2] - vertices[0] + CC_NO_STEP) & CC_STEP_MASK;
  }
  return (corners){
      room, steps, count, 2 * count, cc_packed_list_size(room, count), cc_packed_list_size(steps, 2 * count)};
}

static cc_packed_mesh *write_mesh(const cc_mesh_lists *lists, points kept, corners from) {
  const double *coordinates = (const double *)kept.places;
  bool narrow = are_floats(coordinates, 3 * kept.count);
  size_t head_bytes = (sizeof(cc_packed_mesh) + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  size_t place_bytes = 3 * kept.count * (narrow ? sizeof(float) : sizeof(double));
  size_t dropped_bytes = lists->dropped_count * sizeof *lists->dropped;
  size_t number_bytes = kept.numbers ? cc_packed_list_size(kept.numbers, lists->vertex_count) : 0;
  cc_packed_mesh *mesh =
      malloc(head_bytes + place_bytes + dropped_bytes + number_bytes + from.index_bytes + from.step_bytes);
  if (!mesh) {
    return NULL;
  }
  void *places = (char *)mesh + head_bytes;
  void *dropped = (char *)places + place_bytes;
  void *numbers = (char *)dropped + dropped_bytes;
  void *indices = (char *)numbers + number_bytes;
  void *steps = (char *)indices + from.index_bytes;
  *mesh =
      (cc_packed_mesh){.vertex_count = lists->vertex_count,
                       .kept_count = lists->kept_count,
                       .dropped_count = lists->dropped_count,
                       .floats = narrow ? write_floats(places, coordinates, 3 * kept.count) : NULL,
                       .doubles = narrow ? NULL : memcpy(places, coordinates, place_bytes),
                       .points = kept.numbers ? cc_packed_list_write(numbers, kept.numbers, lists->vertex_count) : NULL,
                       .indices = cc_packed_list_write(indices, from.indices, from.index_count),
                       .steps = from.steps ? cc_packed_list_write(steps, from.steps, from.step_count) : NULL,
                       .dropped = dropped_bytes > 0 ? memcpy(dropped, lists->dropped, dropped_bytes) : NULL};
  return mesh;
}

static cc_packed_mesh *pack(const cc_mesh_lists *lists, points kept) {
  const corners whole = whole_corners(lists);
  if (8 * whole.index_bytes <= FEW_INDEX_BITS * whole.index_count) {
    return write_mesh(lists, kept, whole);
  }
  uint32_t *room = malloc(whole.index_count * sizeof *room);
  if (!room) {
    return NULL;
  }
  const corners stepped = stepped_corners(&whole, room);
  bool is_smaller = stepped.index_bytes + stepped.step_bytes < whole.index_bytes;
  cc_packed_mesh *mesh = write_mesh(lists, kept, is_smaller ? stepped : whole);
  free(room);
  return mesh;
}

cc_packed_mesh *cc_packed_mesh_new(const cc_mesh_lists *lists) {
  const points all = {lists->vertices, NULL, lists->vertex_count};
  if (!may_repeat(lists)) {
    return pack(lists, all);
  }
  points distinct = find_points(all.places, all.count);
  if (!distinct.places) {
    return NULL;
  }
  /* With fewer repeats than a quarter, the saving is not worth a second look-up for each corner. */
  cc_packed_mesh *mesh = pack(lists, 4 * distinct.count <= 3 * all.count ? distinct : all);
  free((void *)distinct.places);
  return mesh;
}

/* How many dropped triangles were given before one, which is named by its given number or by its place among the kept.
 */
static uint32_t dropped_before(const cc_packed_mesh *mesh, uint32_t number, bool among_kept) {
  uint32_t low = 0;
  for (uint32_t high = mesh->dropped_count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (among_kept ? mesh->dropped[middle] - middle <= number : mesh->dropped[middle] < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

uint32_t cc_packed_mesh_given_number(const cc_packed_mesh *mesh, uint32_t kept) {
  return kept + dropped_before(mesh, kept, true);
}

uint32_t cc_packed_mesh_place_of(const cc_packed_mesh *mesh, uint32_t given) {
  uint32_t before = dropped_before(mesh, given, false);
  bool is_dropped = before < mesh->dropped_count && mesh->dropped[before] == given;
  return is_dropped ? mesh->kept_count + before : given - before;
}
